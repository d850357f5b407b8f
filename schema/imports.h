/* Types that a schema uses by name and other documents declare: a store's files, or a registry's
 * references. The schema that results stands alone, with each one declared where first used. */
#ifndef AK_SCHEMA_IMPORTS_H
#define AK_SCHEMA_IMPORTS_H

#include "schema/type.h"

typedef struct ak_imports {
    /* Called when a name is unknown. Gives a JSON object that ak_declarations_add has filled, or
     * NULL if memory runs out. */
    const json_t *(*declarations)(void *context);
    void *context;
    /* Where a name has several declarations, which to take; past the last, the last. */
    size_t choice;
    /* Set by parsing: the most that any name it took had, and that name. */
    size_t choices;
    ak_excerpt contested;
} ak_imports;

/* Notes every named type that a schema's text declares. Text that is not JSON declares none.
 * Returns false if memory runs out. */
bool ak_declarations_add(json_t *declarations, ak_view text);

/* The declaration of a full name, or NULL. */
const json_t *ak_imports_find(ak_imports *imports, ak_view full_name);

/* As ak_schema_parse. `imports` may be NULL. */
ak_status ak_schema_parse_with(ak_view text, ak_strictness strictness, ak_imports *imports,
                               const ak_limits *limits, ak_schema **schema, ak_error *error);

#endif
