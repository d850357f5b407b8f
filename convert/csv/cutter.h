/* Reading CSV and TSV. */
#ifndef AK_CONVERT_CSV_CUTTER_H
#define AK_CONVERT_CSV_CUTTER_H

#include "schema/cutter.h"

ak_status ak_csv_cutter_new(const ak_reading *reading, ak_format format, ak_cutter **cutter,
                            ak_error *error);

#endif
