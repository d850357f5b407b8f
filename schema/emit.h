/* From types back to JSON, with every attribute of their declarations. */
#ifndef AK_SCHEMA_EMIT_H
#define AK_SCHEMA_EMIT_H

#include "schema/type.h"

/* A schema of one of `schema`'s types alone, with all that it uses. */
ak_status ak_schema_of_type(const ak_schema *schema, const ak_type *type, const ak_limits *limits,
                            ak_schema **alone, ak_error *error);

/* For building JSON with one check at the end. Each takes both references, and gives back the
 * first, or NULL if either is NULL or memory runs out. */
json_t *ak_json_with(json_t *object, const char *key, json_t *value);
json_t *ak_json_appended(json_t *array, json_t *value);
/* Adds nothing if `text` is NULL. json_pack's "s*" does the same if memory runs out. */
json_t *ak_json_with_text(json_t *object, const char *key, const char *text);

/* Parses a schema from JSON that was built in memory, and takes the caller's reference. NULL
 * stands for an allocation that failed. */
ak_status ak_schema_from_json(json_t *json, ak_strictness strictness, const ak_limits *limits,
                              ak_schema **schema, ak_error *error);

#endif
