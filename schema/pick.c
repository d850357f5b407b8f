#include "schema/pick.h"

#include "base/nearest.h"

enum { MOST_STEPS = 1000, LISTED_FIELDS = 12 };

typedef struct search {
    ak_arena *arena;
    bool failed;
    /* The furthest that the path led. */
    const ak_type *dead_end;
    ak_view rest;
} search;

/* A key may itself hold dots, so the longest that starts the path is taken. */
static uint32_t find_field(const ak_type *record, ak_view path, size_t *size)
{
    for (*size = path.size; *size > 0; --*size) {
        if (*size < path.size && path.bytes[*size] != '.')
            continue;
        uint32_t position = ak_names_find(&record->keys, (ak_view){path.bytes, *size});
        if (position == AK_NOT_FOUND)
            position = ak_member_named(record, (ak_view){path.bytes, *size});
        if (position != AK_NOT_FOUND)
            return position;
    }
    return AK_NOT_FOUND;
}

static bool follow(search *self, ak_pick *pick, const ak_type *type, ak_view path, size_t steps);

/* An empty `rest` with no bytes picks the whole part. */
static bool follow_part(search *self, ak_pick *pick, uint32_t position, const ak_type *type,
                        ak_view rest, size_t steps)
{
    ak_pick **link = &pick->parts;
    while (*link && (*link)->position != position)
        link = &(*link)->next;
    ak_pick *part = *link ? *link : ak_arena_take(self->arena, 1, sizeof *part);
    self->failed |= !part;
    if (!part || (rest.bytes && !follow(self, part, type, rest, steps + 1)))
        return false;
    part->position = position;
    part->whole |= !rest.bytes;
    *link = part;
    return true;
}

static bool follow(search *self, ak_pick *pick, const ak_type *type, ak_view path, size_t steps)
{
    if (!self->dead_end || path.size < self->rest.size ||
        (path.size == self->rest.size && type->kind == AK_RECORD)) {
        self->dead_end = type;
        self->rest = path;
    }
    if (steps > MOST_STEPS)
        return false;
    if (type->item)
        return follow_part(self, pick, 0, type->item, path, steps);
    bool found = false;
    for (uint32_t i = 0; type->kind == AK_UNION && i < type->count; i++)
        found |= follow_part(self, pick, i, type->members[i].type, path, steps);
    size_t size;
    uint32_t position = type->kind == AK_RECORD ? find_field(type, path, &size) : AK_NOT_FOUND;
    if (position == AK_NOT_FOUND)
        return found;
    ak_view rest =
        size < path.size ? (ak_view){path.bytes + size + 1, path.size - size - 1} : (ak_view){0};
    return follow_part(self, pick, position, type->members[position].type, rest, steps);
}

static ak_status refuse(const search *self, ak_view path, ak_error *error)
{
    const ak_type *type = self->dead_end;
    const uint8_t *dot = memchr(self->rest.bytes, '.', self->rest.size);
    ak_nearest nearest = {.sought = dot ? ak_view_between(self->rest.bytes, dot) : self->rest};
    ak_error_set(error, AK_BAD_USAGE, "there is no field \"%s\" in %s",
                 ak_excerpt_of(nearest.sought).text, ak_describe(type).text);
    if (nearest.sought.size < path.size)
        ak_error_prefix(error, "%s: ", ak_excerpt_of(path).text);
    size_t count = type->kind == AK_RECORD ? type->count : 0;
    for (size_t i = 0; i < count; i++)
        ak_nearest_offer(&nearest, type->members[i].key);
    for (size_t i = 0; !nearest.name.bytes && i < count && i <= LISTED_FIELDS; i++)
        ak_error_append(error, "%s%s", i ? ", " : "; it has ",
                        i < LISTED_FIELDS ? ak_excerpt_of(type->members[i].key).text : "...");
    return ak_nearest_suggest(&nearest, error);
}

const ak_pick *ak_pick_part(const ak_pick *pick, uint32_t position)
{
    const ak_pick *part = pick->parts;
    while (part && part->position != position)
        part = part->next;
    return pick->whole ? pick : part;
}

ak_status ak_pick_add(ak_arena *arena, ak_pick *pick, const ak_type *type, ak_view path,
                      ak_error *error)
{
    search self = {.arena = arena};
    /* Looking a name up needs padding. */
    if (!(path = ak_arena_copy(arena, ak_view_trim(path))).bytes)
        return ak_error_no_memory(error);
    bool found = follow(&self, pick, type, path, 0);
    return self.failed ? ak_error_no_memory(error) : found ? AK_OK : refuse(&self, path, error);
}
