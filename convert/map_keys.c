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

static const ak_map_key *find_repeat(ak_buffer *table, const ak_map_key *keys, size_t count)
{
    ak_names seen;
    if (!ak_names_init_in(&seen, table, count))
        return NULL;
    for (size_t i = 0; i < count; i++) {
        if (!ak_names_add(&seen, keys[i].text, 0))
            return &keys[i];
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
