/* Finding a key that a map has twice. The keys of the maps under way stand on one stack. */
#ifndef AK_CONVERT_MAP_KEYS_H
#define AK_CONVERT_MAP_KEYS_H

#include "base/buffer.h"

#define AK_REPEATED_KEY "the key \"%s\" is repeated, and readers of a map keep only one"

typedef struct ak_map_key {
    ak_view text; /* padded */
    union {
        const uint8_t *source; /* in the input */
        size_t offset;         /* or in an output that may yet move */
    };
} ak_map_key;

/* Takes the keys from the `first` on off the stack. Returns one that is repeated, which lasts until
 * the next is added, or NULL. If memory runs out, `table` has failed. */
const ak_map_key *ak_map_keys_pop(ak_buffer *keys, size_t first, ak_buffer *table);

#endif
