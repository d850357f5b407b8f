/* The defaults of fields, turned once into the binary encoding, which also checks them. */
#ifndef AK_SCHEMA_DEFAULT_H
#define AK_SCHEMA_DEFAULT_H

#include "schema/type.h"

/* Fills every field's `default_value`. In a lenient schema a wrong default counts as none. */
ak_status ak_defaults_encode(ak_schema *schema, const ak_limits *limits, ak_error *error);

#endif
