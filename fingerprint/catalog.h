/* Schemas by fingerprint, kept as text until one is wanted. A zeroed catalog is empty. */
#ifndef AK_FINGERPRINT_CATALOG_H
#define AK_FINGERPRINT_CATALOG_H

#include "schema/imports.h"
#include <avrokit/fingerprint.h>

typedef struct ak_catalog_entry {
    uint64_t fingerprint;
    ak_view text; /* which stands alone */
    const char *origin;
} ak_catalog_entry;

typedef struct ak_catalog {
    ak_buffer entries;
    ak_arena arena;
} ak_catalog;

/* Both copy what they are given. */
ak_status ak_catalog_add_text(ak_catalog *catalog, uint64_t fingerprint, ak_view text,
                              const char *origin, ak_error *error);
ak_status ak_catalog_add(ak_catalog *catalog, const ak_schema *schema, const char *origin,
                         ak_error *error);
void ak_catalog_clear(ak_catalog *catalog);

/* What a search has found so far, perhaps in several catalogs. Its owner frees the schema. */
typedef struct ak_match {
    ak_schema *schema;
    const char *origin;
} ak_match;

/* Fills an empty match, and fails if any schema with the fingerprint differs from it in meaning. */
ak_status ak_catalog_search(const ak_catalog *catalog, uint64_t fingerprint,
                            const ak_limits *limits, ak_match *match, ak_error *error);

#endif
