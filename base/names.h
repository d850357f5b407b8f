/* A fixed-size hash table from names to their positions: fields, symbols, union tags.
 * Every name, stored or sought, needs eight readable bytes after it. */
#ifndef AK_BASE_NAMES_H
#define AK_BASE_NAMES_H

#include "base/arena.h"
#include "base/vector.h"

#define AK_NOT_FOUND UINT32_MAX

typedef struct ak_name_slot {
    uint64_t head;        /* the first eight bytes, which settle most comparisons */
    const uint8_t *bytes; /* NULL in a free slot */
    uint32_t size;
    uint32_t position;
} ak_name_slot;

typedef struct ak_names {
    ak_name_slot *slots;
    size_t mask;
} ak_names;

/* How many slots `count` names need: a power of two, at most a quarter full. */
size_t ak_names_slots_for(size_t count);
bool ak_names_init(ak_names *names, ak_arena *arena, size_t count);
/* The same in a buffer that is reused, for a table that is needed only briefly. */
bool ak_names_init_in(ak_names *names, ak_buffer *memory, size_t count);
/* Borrows the name. Returns false, and keeps the earlier position, if it is already there. */
bool ak_names_add(ak_names *names, ak_view name, uint32_t position);

AK_INLINE uint64_t ak_hash_mix(uint64_t state, uint64_t word)
{
    ak_uint128 product = (ak_uint128)(state ^ word) * 0x9e3779b97f4a7c15U;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

AK_INLINE uint64_t ak_name_head(ak_view name)
{
    return ak_load64(name.bytes) & ak_load64(ak_leading_bytes + 16 - ak_min(name.size, 8));
}

/* The seed is a table's address, which varies from run to run, so input cannot be built to collide.
 * No branch depends on a size of up to 16. */
AK_INLINE uint64_t ak_name_hash(const void *seed, ak_view name)
{
    uint64_t hash = ak_hash_mix((uintptr_t)seed + name.size, ak_name_head(name));
    for (size_t at = 8; at + 8 < name.size; at += 8)
        hash = ak_hash_mix(hash, ak_load64(name.bytes + at));
    return ak_hash_mix(hash, ak_load64(name.bytes + ak_max(name.size, 8) - 8) &
                                 -(uint64_t)(name.size > 8));
}

/* The slot that holds the name, or else the free one where it belongs. */
AK_INLINE ak_name_slot *ak_names_slot(const ak_names *names, ak_view name)
{
    uint64_t head = ak_name_head(name);
    for (uint64_t hash = ak_name_hash(names->slots, name);; hash++) {
        ak_name_slot *slot = &names->slots[hash & names->mask];
        if (!slot->bytes)
            return slot;
        if (slot->head == head && slot->size == name.size &&
            (name.size <= 8 || memcmp(slot->bytes + 8, name.bytes + 8, name.size - 8) == 0))
            return slot;
    }
}

AK_INLINE uint32_t ak_names_find(const ak_names *names, ak_view name)
{
    const ak_name_slot *slot = ak_names_slot(names, name);
    return slot->bytes ? slot->position : AK_NOT_FOUND;
}

#endif
