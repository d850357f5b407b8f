/* Choosing one of a schema's named types. */
#ifndef AK_SCHEMA_CHOOSE_H
#define AK_SCHEMA_CHOOSE_H

#include "schema/type.h"

/* Whether any named type has `name` as its full name, or as whole parts at the end of it. */
bool ak_schema_has_type(const ak_schema *schema, const char *name);

/* A schema of the one type that has that name. If there are none or several, it is AK_BAD_USAGE,
 * and the error lists the choices. */
ak_status ak_schema_take_named(const ak_schema *schema, const char *name, const ak_limits *limits,
                               ak_schema **taken, ak_error *error);

/* The same for the one record that no other type uses, from a union of named types. */
ak_status ak_schema_take_unused(const ak_schema *all, const ak_limits *limits, ak_schema **taken,
                                ak_error *error);

#endif
