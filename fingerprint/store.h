/* Stores: schema files, and directories of them, searched as one.
 *
 * A file named FINGERPRINT.avsc is opened only when that fingerprint is wanted, so a store that
 * was filled by ak_store_add answers without being read. Other files are all parsed, once. */
#ifndef AK_FINGERPRINT_STORE_H
#define AK_FINGERPRINT_STORE_H

#include "fingerprint/catalog.h"
#include "schema/language.h"

/* As ak_contents_parse, for a file of any kind. The layer above, which also knows containers,
 * supplies it. */
typedef ak_status ak_schema_file_reader(const char *path, ak_strictness strictness,
                                        ak_imports *imports, const ak_limits *limits,
                                        ak_contents *contents, ak_error *error);

typedef struct ak_store {
    /* Set by the owner; the rest starts zeroed. */
    const char *const *paths;
    size_t path_count;
    const ak_limits *limits;
    ak_schema_file_reader *read_file;

    bool listed;
    uint64_t listed_at_ms;
    ak_buffer files;
    ak_arena arena;
    ak_catalog catalog;
    json_t *declarations;
    /* Files in directories that hold no valid schema, which are passed over. */
    size_t unreadable;
    ak_error first_unreadable;
} ak_store;

/* Leaves the match empty if no file has the fingerprint. Before that, it looks for new files, once
 * a second at most. */
ak_status ak_store_search(ak_store *store, uint64_t fingerprint, ak_match *match, ak_error *error);
/* Reads every file, so that `catalog` is complete. */
ak_status ak_store_read_all(ak_store *store, ak_error *error);
/* Imports from the types that the store's files declare. */
ak_imports ak_store_imports(ak_store *store);
/* As ak_resolver_add. */
ak_status ak_store_add(ak_store *store, const ak_schema *schema, ak_error *error);
void ak_store_clear(ak_store *store);

#endif
