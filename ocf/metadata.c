#include "ocf/metadata.h"

#include "base/utf8.h"

enum { MOST_LOST_KEYS = 32 };

/* Among the first `count` entries. */
static const ak_meta *find(const ak_metadata *metadata, size_t count, ak_view key)
{
    const json_t *found = json_object_getn(metadata->positions, (const char *)key.bytes, key.size);
    size_t position = (size_t)json_integer_value(found);
    return found && position < count ? &AK_ITEMS(metadata->entries, ak_meta)[position] : NULL;
}

static ak_status add(ak_metadata *metadata, ak_buffer *list, const ak_meta *entry, ak_error *error)
{
    ak_meta copy = {ak_arena_copy(&metadata->arena, entry->key),
                    ak_arena_copy(&metadata->arena, entry->value)};
    if (!copy.key.bytes || !copy.value.bytes)
        return ak_error_no_memory(error);
    ak_buffer_append(list, &copy, sizeof copy);
    return ak_buffer_status(list, error);
}

static ak_status add_entry(ak_metadata *metadata, const ak_meta *entry, ak_error *error)
{
    size_t position = AK_ITEM_COUNT(metadata->entries, ak_meta);
    if (!metadata->positions)
        metadata->positions = json_object();
    return json_object_setn_new_nocheck(metadata->positions, (const char *)entry->key.bytes,
                                        entry->key.size, json_integer((json_int_t)position))
               ? ak_error_no_memory(error)
               : add(metadata, &metadata->entries, entry, error);
}

ak_status ak_metadata_choose(ak_metadata *metadata, const ak_meta *meta, size_t count,
                             ak_error *error)
{
    for (size_t i = 0; i < count; i++) {
        ak_view key = meta[i].key;
        if (ak_meta_is_reserved(key) || ak_utf8_valid_size(key) < key.size)
            return ak_error_set(
                error, AK_BAD_USAGE, "the metadata key \"%s\" is %s", ak_excerpt_of(key).text,
                ak_meta_is_reserved(key) ? "reserved, as is all of avro.*" : "not UTF-8");
        if (ak_meta_find(meta, count, key) == &meta[i] && add_entry(metadata, &meta[i], error))
            return error->status;
    }
    metadata->chosen = AK_ITEM_COUNT(metadata->entries, ak_meta);
    return AK_OK;
}

static bool is_passed_on(const ak_metadata *metadata, const ak_meta *entry)
{
    return !ak_meta_is_reserved(entry->key) && !find(metadata, metadata->chosen, entry->key);
}

ak_status ak_metadata_inherit(ak_metadata *metadata, const ak_preamble *input, ak_error *error)
{
    size_t count = AK_ITEM_COUNT(metadata->entries, ak_meta);
    for (size_t i = 0; i < input->meta_count; i++) {
        const ak_meta *entry = &input->meta[i];
        if (is_passed_on(metadata, entry) && !find(metadata, count, entry->key) &&
            add_entry(metadata, entry, error))
            return error->status;
    }
    return AK_OK;
}

const ak_meta *ak_metadata_next_lost(ak_metadata *metadata, const ak_preamble *input)
{
    size_t count = AK_ITEM_COUNT(metadata->entries, ak_meta);
    size_t named = AK_ITEM_COUNT(metadata->lost, ak_meta);
    for (size_t i = 0; named < MOST_LOST_KEYS && i < input->meta_count; i++) {
        const ak_meta *entry = &input->meta[i];
        if (!is_passed_on(metadata, entry))
            continue;
        const ak_meta *kept = find(metadata, count, entry->key);
        if ((kept && ak_view_equal(kept->value, entry->value)) ||
            ak_meta_find(AK_ITEMS(metadata->lost, ak_meta), named, entry->key))
            continue;
        ak_error ignored;
        return add(metadata, &metadata->lost, entry, &ignored) ? NULL : entry;
    }
    return NULL;
}

void ak_metadata_clear(ak_metadata *metadata)
{
    ak_buffer_clear(&metadata->entries);
    json_decref(metadata->positions);
    ak_buffer_clear(&metadata->lost);
    ak_arena_clear(&metadata->arena);
}
