#include "convert/infer/sketch.h"

enum {
    /* Fewer keys are data too if there are this many, and an object has under one in twenty. */
    SPARSE_TOP_KEYS = 2048,
    SPARSE_INNER_KEYS = 128,
    SPARSE = 20,
    /* Data keys inside data keys multiply. Past this weight, sparseness is not left to the end. */
    HEAVY = 1 << 16,
};

ak_sketch *ak_sketch_part(ak_arena *arena, ak_sketch **part)
{
    return *part ? *part : (*part = ak_arena_take(arena, 1, sizeof **part));
}

static bool grow_fields(ak_arena *arena, ak_sketch *sketch)
{
    size_t room = ak_max(4, 4 * sketch->field_room);
    ak_sketch_field **fields =
        (ak_sketch_field **)ak_arena_take(arena, room, sizeof(ak_sketch_field *));
    if (!fields || !ak_names_init(&sketch->positions, arena, room / 2))
        return false;
    for (uint32_t i = 0; i < sketch->field_count; i++) {
        fields[i] = sketch->fields[i];
        ak_names_add(&sketch->positions, fields[i]->key, i);
    }
    sketch->fields = fields;
    sketch->field_room = room;
    return true;
}

ak_sketch_field *ak_sketch_field_for(ak_arena *arena, ak_sketch *sketch, ak_view key,
                                     uint64_t seen_at)
{
    uint32_t position = sketch->field_count ? ak_names_find(&sketch->positions, key) : AK_NOT_FOUND;
    if (position != AK_NOT_FOUND) {
        sketch->fields[position]->first_seen =
            ak_min(sketch->fields[position]->first_seen, seen_at);
        return sketch->fields[position];
    }
    ak_sketch_field *field = ak_arena_take(arena, 1, sizeof *field);
    if (!field || !(field->key = ak_arena_copy(arena, key)).bytes ||
        (sketch->field_count == sketch->field_room && !grow_fields(arena, sketch)))
        return NULL;
    field->first_seen = seen_at;
    ak_names_add(&sketch->positions, field->key, (uint32_t)sketch->field_count);
    return sketch->fields[sketch->field_count++] = field;
}

bool ak_sketch_is_sparse(const ak_sketch *sketch, bool top)
{
    uint64_t keys = 0;
    for (size_t i = 0; i < sketch->field_count; i++)
        keys += sketch->fields[i]->objects;
    return sketch->field_count >= (top ? SPARSE_TOP_KEYS : SPARSE_INNER_KEYS) &&
           keys * SPARSE < sketch->objects * sketch->field_count;
}

static bool merge_part(ak_arena *arena, ak_sketch *whole, ak_sketch *part, const ak_sketch *from)
{
    uint64_t before = part->weight;
    bool merged = ak_sketch_merge(arena, part, from, false);
    whole->weight += part->weight - before;
    return merged;
}

static bool merge_fields_as_values(ak_arena *arena, ak_sketch *map, const ak_sketch *from)
{
    for (size_t i = 0; i < from->field_count; i++) {
        if (!merge_part(arena, map, map->values, &from->fields[i]->value))
            return false;
    }
    return true;
}

bool ak_sketch_make_map(ak_arena *arena, ak_sketch *sketch)
{
    bool made =
        ak_sketch_part(arena, &sketch->values) && merge_fields_as_values(arena, sketch, sketch);
    sketch->field_count = 0;
    return made;
}

static bool merge_objects(ak_arena *arena, ak_sketch *into, const ak_sketch *from, bool top)
{
    into->objects += from->objects;
    if (from->values || into->values)
        return ak_sketch_make_map(arena, into) && merge_fields_as_values(arena, into, from) &&
               (!from->values || merge_part(arena, into, into->values, from->values));
    size_t known = into->field_count;
    for (size_t i = 0; i < from->field_count; i++) {
        const ak_sketch_field *more = from->fields[i];
        ak_sketch_field *field = ak_sketch_field_for(arena, into, more->key, more->first_seen);
        if (!field || !merge_part(arena, into, &field->value, &more->value))
            return false;
        field->objects += more->objects;
    }
    into->weight += into->field_count - known;
    bool keyed_by_data = into->field_count > (top ? AK_MOST_TOP_KEYS : AK_MOST_INNER_KEYS) ||
                         (into->weight > HEAVY && ak_sketch_is_sparse(into, top));
    return !keyed_by_data || ak_sketch_make_map(arena, into);
}

bool ak_sketch_merge(ak_arena *arena, ak_sketch *into, const ak_sketch *from, bool top)
{
    into->saw |= from->saw;
    into->whole_digits = (uint32_t)ak_max(into->whole_digits, from->whole_digits);
    into->places = (uint32_t)ak_max(into->places, from->places);
    return (!from->items || (ak_sketch_part(arena, &into->items) &&
                             merge_part(arena, into, into->items, from->items))) &&
           merge_objects(arena, into, from, top);
}
