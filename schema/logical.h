/* Logical types: what the attributes of a declaration say that its values mean. */
#ifndef AK_SCHEMA_LOGICAL_H
#define AK_SCHEMA_LOGICAL_H

#include "schema/type.h"

/* An unknown or invalid logical type is ignored, as the specification says. Only a strict reading
 * of a faulty decimal fails, since its digits would otherwise be taken for base64. */
ak_status ak_logical_attach(ak_type *type, ak_strictness strictness, ak_error *error);

/* What would change the meaning of the writer's values, such as "scale", or NULL. Only logical
 * types that both declare count. */
const char *ak_logical_conflict(const ak_type *writer, const ak_type *reader);

/* A big-decimal's bytes hold its unscaled value as Avro bytes, and then its scale as an int.
 * Returns false if they do not. */
bool ak_big_decimal_split(ak_view value, ak_view *unscaled, int64_t *scale);

#endif
