/* Avro schemas. A schema never changes once parsed, so threads may share it. */
#ifndef AVROKIT_SCHEMA_H
#define AVROKIT_SCHEMA_H

#include <avrokit/io.h>
#include <avrokit/limits.h>

AK_BEGIN_API

typedef struct ak_schema ak_schema;

typedef enum ak_strictness {
    /* For a schema to write with: it must follow the specification. */
    AK_STRICT,
    /* For one that someone else has written with. It may have odd names, a record with no name,
     * wrong defaults, a precision and scale in quotes, or a type defined twice alike. */
    AK_LENIENT
} ak_strictness;

/* Parses a schema's JSON text, which may have a byte order mark and comments. `limits` may be
 * NULL. The caller frees the schema. */
ak_status ak_schema_parse(ak_view text, ak_strictness strictness, const ak_limits *limits,
                          ak_schema **schema, ak_error *error);

/* Loads a schema from what a user would name it by: inline JSON, or the path of a schema file
 * (both strict), or of a container file (lenient). A schema file holds Avro's JSON, a protocol, IDL
 * or JSON Schema. */
ak_status ak_schema_load(const char *source, const ak_limits *limits, ak_schema **schema,
                         ak_error *error);

/* Whether ak_schema_load takes this for JSON and not for a path. */
bool ak_schema_is_inline(const char *source);

/* The schema as JSON on one line, with every attribute. It lasts as long as the schema. */
ak_view ak_schema_text(const ak_schema *schema);

/* Succeeds if the same bytes mean the same records under both: the same structure, names and
 * logical types. Otherwise the error names the first difference. */
ak_status ak_schema_check_alike(const ak_schema *a, const ak_schema *b, ak_error *error);

/* A reader schema of some fields alone, in the order given. Each list is paths such as
 * "id,user.name". The caller frees the schema. */
ak_status ak_schema_pick_fields(const ak_schema *schema, const char *const *lists, size_t count,
                                const ak_limits *limits, ak_schema **picked, ak_error *error);

/* Adds an owner, who must free it too. */
ak_schema *ak_schema_share(const ak_schema *schema);
void ak_schema_free(ak_schema *schema);

AK_END_API
#endif
