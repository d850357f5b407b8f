/* A schema's text in any language: Avro's JSON, a protocol, IDL or JSON Schema. */
#ifndef AK_SCHEMA_LANGUAGE_H
#define AK_SCHEMA_LANGUAGE_H

#include "schema/imports.h"

#define AK_IDL_EXTENSION ".avdl"

typedef struct ak_schema_source {
    ak_view text;
    const char *path; /* which tells the language and where imports are; NULL if in no file */
    bool is_avro;     /* known to be Avro's JSON, as in a container */
    ak_strictness strictness;
    const ak_limits *limits;
    const char *type_name; /* NULL for the main schema */
    bool needs_type;       /* otherwise, a source that lacks that type gives its main schema */
    /* If not NULL, its message gets the keywords of a JSON Schema that are not enforced. */
    ak_error *unenforced;
} ak_schema_source;

/* All that a source holds. At least one of the two schemas is there. */
typedef struct ak_contents {
    ak_schema *main;
    ak_schema *declared; /* a union of every named type of an IDL file or a protocol */
    bool chosen;         /* `main` is the type that was asked for */
} ak_contents;

/* `imports` supply the types that the source uses and does not declare. The caller clears the
 * contents, also after a failure. */
ak_status ak_contents_parse(const ak_schema_source *source, ak_imports *imports,
                            ak_contents *contents, ak_error *error);
void ak_contents_clear(ak_contents *contents);

/* The one schema that the source stands for. */
ak_status ak_schema_of_source(const ak_schema_source *source, ak_imports *imports,
                              ak_schema **schema, ak_error *error);

/* As ak_declarations_add, for any language of Avro's. */
bool ak_declarations_add_source(json_t *declarations, const ak_schema_source *source);

#endif
