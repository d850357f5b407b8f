/* Reading JSON: a sequence of values in any spacing, or one big array of them. */
#ifndef AK_CONVERT_JSON_READER_H
#define AK_CONVERT_JSON_READER_H

#include "schema/reader.h"

ak_status ak_json_reader_new(const ak_reading *reading, bool avro_json, ak_reader **reader,
                             ak_error *error);

#endif
