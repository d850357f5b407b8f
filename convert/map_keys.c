#include "convert/map_keys.h"

#include "base/names.h"

enum { FEW_KEYS = 8 };

static const ak_map_key *find_repeat_among_few(const ak_map_key *keys, size_t count)
{
    for (size_t later = 1; later < count; later++) {
        uint64_t head = ak_name_head(keys[later].text);
        for (size_t i = 0; i < later; i++) {
            if (ak_name_head(keys[i].text) == head && ak_view_equal(keys[i].text, keys[later].text))
                return &keys[later];
        }
    }
    return NULL;
}

/* A slot holds only a key's number, from 1, so that a large map's table is quick to clear. */
static const ak_map_key *find_repeat(ak_buffer *table, const ak_map_key *keys, size_t count)
{
    size_t mask = ak_names_slots_for(count) - 1;
    if (!ak_buffer_reserve(table, (mask + 1) * sizeof(uint32_t)))
        return NULL;
    uint32_t *slots = memset(table->bytes, 0, (mask + 1) * sizeof(uint32_t));
    for (uint32_t i = 0; i < count; i++) {
        uint64_t hash = ak_name_hash(slots, keys[i].text);
        for (; slots[hash & mask]; hash++) {
            if (ak_view_equal(keys[slots[hash & mask] - 1].text, keys[i].text))
                return &keys[i];
        }
        slots[hash & mask] = i + 1;
    }
    return NULL;
}

const ak_map_key *ak_map_keys_pop(ak_buffer *keys, size_t first, ak_buffer *table)
{
    size_t count = AK_ITEM_COUNT(*keys, ak_map_key) - first;
    keys->size = first * sizeof(ak_map_key);
    if (count == 0)
        return NULL;
    const ak_map_key *own = AK_ITEMS(*keys, ak_map_key) + first;
    return count <= FEW_KEYS ? find_repeat_among_few(own, count) : find_repeat(table, own, count);
}
