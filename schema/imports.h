/* Types that a schema uses by name and other documents declare: a store's files, or a registry's
 * references. The schema that results stands alone, with each one declared where first used. */
#ifndef AK_SCHEMA_IMPORTS_H
#define AK_SCHEMA_IMPORTS_H

#include "schema/type.h"

typedef struct ak_imports {
    /* Declarations that belong to the schema's own source, and so come first. It may be NULL. */
    const json_t *own;
    /* Called when a name is still unknown, unless it is NULL. Gives a JSON object that
     * ak_declarations_add has filled, or NULL if memory runs out. */
    const json_t *(*declarations)(void *context);
    void *context;
    /* Where names have several declarations, each mix of them has a number. Parsing takes this one,
     * and raises `choices` to the number of mixes that it has come to know of. */
    size_t choice;
    size_t choices;
    size_t place_value; /* of the next name's digit in `choice` */
    ak_excerpt contested;
    bool contested_is_own;
    /* If it is an array, a failure lists there the JSON at fault, from the inside out. */
    json_t *suspects;
} ak_imports;

/* Notes every named type that a schema's text declares. Text that is not JSON declares none.
 * Returns false if memory runs out. */
bool ak_declarations_add(json_t *declarations, ak_view text);
/* The same for a type or an array of them, which stand in the namespace `space`. */
bool ak_declarations_collect(json_t *declarations, const json_t *json, ak_view space);

/* Moves on to the next mix. Returns false after the last, or with `*status` set if there are too
 * many to try. */
bool ak_imports_advance(ak_imports *imports, ak_status *status, ak_error *error);

/* The declaration of a full name, or NULL. */
const json_t *ak_imports_find(ak_imports *imports, ak_view full_name);

/* As ak_schema_parse. `imports` may be NULL. */
ak_status ak_schema_parse_with(ak_view text, ak_strictness strictness, ak_imports *imports,
                               const ak_limits *limits, ak_schema **schema, ak_error *error);
/* As ak_schema_from_json. */
ak_status ak_schema_from_json_with(json_t *json, ak_strictness strictness, ak_imports *imports,
                                   const ak_limits *limits, ak_schema **schema, ak_error *error);

#endif
