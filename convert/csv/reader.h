/* Reading CSV and TSV. */
#ifndef AK_CONVERT_CSV_READER_H
#define AK_CONVERT_CSV_READER_H

#include "schema/reader.h"

ak_status ak_csv_reader_new(const ak_reading *reading, ak_format format, ak_reader **reader,
                            ak_error *error);

#endif
