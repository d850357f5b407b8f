/* JSON Schema, of any draft from 4 on, as the Avro schema that holds the same values. */
#ifndef AK_SCHEMA_JSON_SCHEMA_CONVERT_H
#define AK_SCHEMA_JSON_SCHEMA_CONVERT_H

#include "schema/type.h"

/* True only for a document that cannot be meant as an Avro schema. */
bool ak_is_json_schema(const json_t *document);

/* The entry of $defs or definitions with that name, or NULL. `name` may be NULL. */
const json_t *ak_json_schema_definition(const json_t *document, const char *name);

/* Converts the definition that has this name, or if there is none, the whole document. The keywords
 * that Avro does not enforce are appended as "minimum, pattern" to the message of `unenforced`,
 * unless that is NULL. */
ak_status ak_json_schema_convert(const json_t *document, const char *definition,
                                 const ak_limits *limits, ak_error *unenforced, ak_schema **schema,
                                 ak_error *error);

#endif
