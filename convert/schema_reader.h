/* Reading a schema file as an input that has a preamble and no records. */
#ifndef AK_CONVERT_SCHEMA_READER_H
#define AK_CONVERT_SCHEMA_READER_H

#include "schema/reader.h"

ak_status ak_schema_reader_new(ak_input *input, const ak_reading *reading, ak_reader **reader,
                               ak_error *error);

#endif
