#include "base/names.h"

size_t ak_names_slots_for(size_t count)
{
    size_t slots = 2;
    while (slots < 4 * count)
        slots *= 2;
    return slots;
}

bool ak_names_init(ak_names *names, ak_arena *arena, size_t count)
{
    size_t slots = ak_names_slots_for(count);
    *names = (ak_names){ak_arena_take(arena, slots, sizeof(ak_name_slot)), slots - 1};
    return names->slots != NULL;
}

bool ak_names_init_in(ak_names *names, ak_buffer *memory, size_t count)
{
    /* Half as sparse, since clearing it is most of the cost. */
    size_t slots = ak_max(ak_names_slots_for(count) / 2, 2);
    if (!ak_buffer_reserve(memory, slots * sizeof(ak_name_slot)))
        return false;
    *names = (ak_names){memset(memory->bytes, 0, slots * sizeof(ak_name_slot)), slots - 1};
    return true;
}

bool ak_names_add(ak_names *names, ak_view name, uint32_t position)
{
    ak_name_slot *slot = ak_names_slot(names, name);
    if (slot->bytes)
        return false;
    *slot = (ak_name_slot){ak_name_head(name), name.bytes, (uint32_t)name.size, position};
    return true;
}
