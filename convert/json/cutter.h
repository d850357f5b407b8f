/* Reading JSON: a sequence of values in any spacing, or one big array of them. */
#ifndef AK_CONVERT_JSON_CUTTER_H
#define AK_CONVERT_JSON_CUTTER_H

#include "schema/cutter.h"

ak_status ak_json_cutter_new(const ak_reading *reading, bool avro_json, ak_cutter **cutter,
                             ak_error *error);

#endif
