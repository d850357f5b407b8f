#include "convert/weigh/fields.h"

#include "schema/wire.h"

/* Types that are used in many places can make a small schema's tree of paths huge. */
enum { MOST_FIELDS = 10000 };

typedef struct field_walk {
    const ak_weighed_field *fields;
    ak_walk *walk;
    uint64_t *bytes;
} field_walk;

/* What a field holds inside any arrays, maps and optionals. Its path grows to match. */
static const ak_type *innermost(ak_arena *arena, const ak_type *type, const char **path)
{
    while (*path && (type->item || (type->kind == AK_UNION && ak_union_is_optional(type)))) {
        if (type->item)
            *path = ak_arena_printf(arena, "%s[]", *path);
        type = type->item ? type->item : type->members[!ak_null_branch(type)].type;
    }
    return type;
}

static bool is_inside(const ak_weighed_field *fields, size_t index, const ak_type *record)
{
    while (index) {
        index = fields[index].parent;
        if (fields[index].record == record)
            return true;
    }
    return false;
}

/* Level by level, so that it is the deepest fields which a full list leaves out. */
bool ak_fields_list(ak_buffer *fields, ak_arena *arena, const ak_type *root)
{
    ak_buffer_append(fields, &(ak_weighed_field){.path = "", .type = root},
                     sizeof(ak_weighed_field));
    for (size_t i = 0; i < AK_ITEM_COUNT(*fields, ak_weighed_field); i++) {
        ak_weighed_field *list = AK_ITEMS(*fields, ak_weighed_field);
        size_t count = AK_ITEM_COUNT(*fields, ak_weighed_field);
        const char *path = list[i].path;
        const ak_type *record = innermost(arena, list[i].type, &path);
        if (!path)
            return false;
        if (record->kind != AK_RECORD || (i && record->least_bytes == 0) ||
            (i && count + record->count > MOST_FIELDS) || is_inside(list, i, record))
            continue;
        list[i].first_child = count;
        list[i].record = record;
        for (const ak_member *it = record->members; it < record->members + record->count; it++) {
            ak_weighed_field child = {ak_arena_printf(arena, "%s.%s", path, ak_name_text(it->name)),
                                      it->type, .parent = i};
            ak_buffer_append(fields, &child, sizeof child);
        }
    }
    return !fields->failed;
}

static const uint8_t *weigh_field(const field_walk *self, size_t index, const uint8_t *in);
static const uint8_t *look_inside(const field_walk *self, size_t first_child, const ak_type *type,
                                  const uint8_t *in);

static const uint8_t *look_in_items(const field_walk *self, size_t first_child, const ak_type *type,
                                    const uint8_t *in)
{
    ak_item_group group;
    ak_view key;
    while ((in = ak_take_group(in, self->walk->end, &group)) && group.count) {
        for (uint64_t i = 0; i < group.count; i++) {
            if (type->kind == AK_MAP)
                in = ak_take_sized(in, self->walk->end, &key);
            in = look_inside(self, first_child, type->item, in);
        }
    }
    return in;
}

/* Follows the way that `innermost` took. */
static const uint8_t *look_inside(const field_walk *self, size_t first_child, const ak_type *type,
                                  const uint8_t *in)
{
    if (type->item)
        return look_in_items(self, first_child, type, in);
    if (type->kind == AK_UNION) {
        size_t branch;
        in = ak_take_position(in, type, &branch);
        return look_inside(self, first_child, type->members[branch].type, in);
    }
    for (size_t i = 0; i < type->count; i++)
        in = weigh_field(self, first_child + i, in);
    return in;
}

static const uint8_t *weigh_field(const field_walk *self, size_t index, const uint8_t *in)
{
    const ak_weighed_field *field = &self->fields[index];
    if (field->type->least_bytes == 0)
        return in;
    const uint8_t *after = field->record ? look_inside(self, field->first_child, field->type, in)
                                         : ak_walk_record(self->walk, field->type, in);
    self->bytes[index] += (uint64_t)(after - in);
    return after;
}

const uint8_t *ak_fields_weigh(const ak_buffer *fields, ak_walk *walk, const uint8_t *in,
                               uint64_t *bytes)
{
    walk->empty_items = 0;
    return weigh_field(&(field_walk){AK_ITEMS(*fields, ak_weighed_field), walk, bytes}, 0, in);
}
