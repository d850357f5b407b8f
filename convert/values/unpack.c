/* Each value may read one number past the input's end, into the padding, before the check after it
 * notices. */
#include "convert/values/unpack.h"

#include "base/utf8.h"
#include "schema/wire.h"

static const uint8_t *unpack_record(ak_unpacker *self, const ak_type *type, const uint8_t *in,
                                    ak_value *to, uint64_t depth);
static const uint8_t *unpack_collection(ak_unpacker *self, const ak_type *type, const uint8_t *in,
                                        ak_value *to, uint64_t depth);

AK_INLINE bool has_room(ak_unpacker *self, uint64_t count)
{
    /* No limit allows as many values as this, and the product cannot overflow. */
    self->wanted = self->values.size + ak_min(count, UINT32_MAX) * sizeof(ak_value);
    return AK_LIKELY(self->wanted <= self->values.capacity);
}

AK_INLINE ak_value *take(ak_unpacker *self, uint64_t count)
{
    if (!has_room(self, count))
        return NULL;
    ak_value *first = (ak_value *)(void *)ak_buffer_end(&self->values);
    self->values.size = self->wanted;
    return first;
}

static AK_COLD bool repair(ak_unpacker *self, ak_view *text)
{
    if (self->reading->checks.strings)
        return false;
    self->repaired.size = 0;
    self->replaced += ak_utf8_repair(&self->repaired, *text);
    void *home = take(self, self->repaired.size / sizeof(ak_value) + 1);
    if (!home || self->repaired.failed)
        return false;
    *text = (ak_view){memcpy(home, self->repaired.bytes, self->repaired.size), self->repaired.size};
    return true;
}

AK_INLINE const uint8_t *unpack_string(ak_unpacker *self, const uint8_t *in, ak_view *to)
{
    ak_view text;
    if (AK_UNLIKELY(!(in = ak_take_sized(in, self->end, &text))))
        return NULL;
    *to = text;
    if (AK_LIKELY(ak_utf8_valid_inline(text)))
        return in;
    return repair(self, to) ? in : NULL;
}

AK_INLINE const uint8_t *unpack_value(ak_unpacker *self, const ak_type *type, const uint8_t *in,
                                      ak_value *to, uint64_t depth)
{
    size_t position;
    if (type->kind == AK_UNION) {
        if (AK_UNLIKELY(!ak_is_within(in = ak_take_position(in, type, &position), self->end)))
            return NULL;
        type = type->members[position].type;
    }
    to->kind = type->kind;
    to->position = 0;
    to->type = type;
    switch (type->kind) {
    case AK_NULL:
        to->bytes = (ak_view){0};
        return in;
    case AK_BOOLEAN:
        to->boolean = *in;
        return *in <= 1 ? in + 1 : NULL;
    case AK_INT:
        return ak_take_whole(in, AK_INT, &to->integer);
    case AK_LONG:
        return ak_take_long(in, &to->integer);
    case AK_FLOAT:
        memcpy(&to->single, in, sizeof to->single);
        return in + sizeof to->single;
    case AK_DOUBLE:
        memcpy(&to->real, in, sizeof to->real);
        return in + sizeof to->real;
    case AK_STRING:
        return unpack_string(self, in, &to->bytes);
    case AK_BYTES:
    case AK_FIXED:
        return ak_take_content(in, self->end, type, &to->bytes);
    case AK_ENUM:
        if ((in = ak_take_position(in, type, &position))) {
            to->position = (uint32_t)position;
            to->bytes = type->members[position].name;
        }
        return in;
    case AK_RECORD:
        return unpack_record(self, type, in, to, depth + 1);
    default:
        return unpack_collection(self, type, in, to, depth + 1);
    }
}

static const uint8_t *unpack_collection(ak_unpacker *self, const ak_type *type, const uint8_t *in,
                                        ak_value *to, uint64_t depth)
{
    const ak_limits *limits = &self->reading->options.limits;
    ak_value *items = NULL;
    size_t count = 0;
    size_t room = 0;
    if (AK_UNLIKELY(depth > limits->depth))
        return NULL;
    for (ak_item_group group; (in = ak_take_group(in, self->end, &group)) && group.count;) {
        if (AK_UNLIKELY(type->item->least_bytes == 0) && type->kind == AK_ARRAY &&
            !ak_tally_empty_items(&self->empty_items, group.count, limits))
            return NULL;
        /* Items lie side by side, so a later group may move those before it. */
        if (!items || count + group.count > room) {
            const ak_value *earlier = items;
            room = ak_max(2 * room, count + group.count);
            if (!(items = take(self, room)))
                return NULL;
            if (earlier)
                memcpy(items, earlier, count * sizeof *items);
        }
        for (; group.count; group.count--, count++) {
            items[count].name = (ak_view){0};
            if (AK_UNLIKELY(
                    (type->kind == AK_MAP && !(in = unpack_string(self, in, &items[count].name))) ||
                    !ak_is_within(in = unpack_value(self, type->item, in, &items[count], depth),
                                  self->end)))
                return NULL;
        }
        if (AK_UNLIKELY(group.end && group.end != in))
            return NULL;
    }
    to->items = (ak_items){items, count};
    return in;
}

static const uint8_t *unpack_record(ak_unpacker *self, const ak_type *type, const uint8_t *in,
                                    ak_value *to, uint64_t depth)
{
    /* Records of no bytes can multiply, so they are weighed before they are made. */
    if (AK_UNLIKELY(depth > self->reading->options.limits.depth ||
                    (type->least_bytes == 0 && !has_room(self, type->empty_values))))
        return NULL;
    const uint8_t *end = self->end;
    ak_value *field = take(self, type->count);
    if (AK_UNLIKELY(!field))
        return NULL;
    to->items = (ak_items){field, type->count};
    for (const ak_member *member = type->members, *last = member + type->count; member < last;
         member++, field++) {
        field->name = member->name;
        if (AK_UNLIKELY(
                !ak_is_within(in = unpack_value(self, member->type, in, field, depth), end)))
            return NULL;
    }
    return in;
}

const uint8_t *AK_VARIANT(ak_unpack_value)(ak_unpacker *unpacker, const ak_type *type,
                                           const uint8_t *in, ak_value *to)
{
    in = unpack_value(unpacker, type, in, to, 0);
    return ak_is_within(in, unpacker->end) ? in : NULL;
}
