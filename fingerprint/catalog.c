#include "fingerprint/catalog.h"

ak_status ak_catalog_add_text(ak_catalog *catalog, uint64_t fingerprint, ak_view text,
                              const char *origin, ak_error *error)
{
    ak_catalog_entry entry = {fingerprint, ak_arena_copy(&catalog->arena, text),
                              ak_arena_printf(&catalog->arena, "%s", origin)};
    if (!entry.text.bytes || !entry.origin)
        return ak_error_no_memory(error);
    ak_buffer_append(&catalog->entries, &entry, sizeof entry);
    return ak_buffer_status(&catalog->entries, error);
}

ak_status ak_catalog_add(ak_catalog *catalog, const ak_schema *schema, const char *origin,
                         ak_error *error)
{
    uint64_t fingerprint;
    ak_status status = ak_schema_fingerprint(schema, &fingerprint, error);
    return status ? status : ak_catalog_add_text(catalog, fingerprint, schema->text, origin, error);
}

void ak_catalog_clear(ak_catalog *catalog)
{
    ak_buffer_clear(&catalog->entries);
    ak_arena_clear(&catalog->arena);
}

static ak_status consider(const ak_catalog_entry *entry, const ak_limits *limits, ak_match *match,
                          ak_error *error)
{
    ak_schema *schema;
    if (ak_schema_parse(entry->text, AK_LENIENT, limits, &schema, error))
        return ak_error_prefix(error, "%s: ", entry->origin);
    if (!match->schema) {
        *match = (ak_match){schema, entry->origin};
        return AK_OK;
    }
    ak_status status = ak_schema_check_alike(match->schema, schema, error);
    ak_schema_free(schema);
    if (status != AK_BAD_DATA)
        return status;
    ak_error_prefix(error, "fingerprint %s is ambiguous: %s and %s share it, but ",
                    ak_fingerprint_format(entry->fingerprint).text, match->origin, entry->origin);
    return ak_error_append(error, "; keep them in separate stores, and name only the right one");
}

ak_status ak_catalog_search(const ak_catalog *catalog, uint64_t fingerprint,
                            const ak_limits *limits, ak_match *match, ak_error *error)
{
    for (size_t i = 0; i < AK_ITEM_COUNT(catalog->entries, ak_catalog_entry); i++) {
        const ak_catalog_entry *entry = &AK_ITEMS(catalog->entries, ak_catalog_entry)[i];
        if (entry->fingerprint != fingerprint ||
            (match->schema && ak_view_equal(match->schema->text, entry->text)))
            continue;
        if (consider(entry, limits, match, error))
            return error->status;
    }
    return AK_OK;
}
