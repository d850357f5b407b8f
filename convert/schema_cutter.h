/* Reading a schema file as an input that has a preamble and no records. */
#ifndef AK_CONVERT_SCHEMA_CUTTER_H
#define AK_CONVERT_SCHEMA_CUTTER_H

#include "schema/cutter.h"

ak_status ak_schema_cutter_new(ak_input *input, const ak_reading *reading, ak_cutter **cutter,
                               ak_error *error);

#endif
