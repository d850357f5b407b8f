/* A walk has passed every record, so the only failure here is a lack of room. */
#include "convert/values/unpack.h"

#include "base/limits.h"
#include "base/utf8.h"
#include "convert/values/pack.h"
#include "schema/wire.h"

static const uint8_t *unpack_nested(ak_unpacker *self, const ak_type *type, const uint8_t *in,
                                    ak_value *to);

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
    if (ak_utf8_valid(*text))
        return true;
    self->repaired.size = 0;
    self->replaced += ak_utf8_repair(&self->repaired, *text);
    void *home = take(self, self->repaired.size / sizeof(ak_value) + 1);
    if (!home || self->repaired.failed)
        return false;
    *text = (ak_view){memcpy(home, self->repaired.bytes, self->repaired.size), self->repaired.size};
    return true;
}

AK_INLINE const uint8_t *unpack_string(ak_unpacker *self, const uint8_t *in, ak_view *text)
{
    in = ak_take_sized(in, self->end, text);
    return AK_LIKELY(self->reading->checks.strings) || repair(self, text) ? in : NULL;
}

AK_INLINE const uint8_t *unpack_value(ak_unpacker *self, const ak_type *type, const uint8_t *in,
                                      ak_value *to)
{
    size_t position;
    if (type->kind == AK_UNION) {
        if (!(in = ak_take_position(in, type, &position)))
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
        return in + 1;
    case AK_INT:
    case AK_LONG:
        return ak_take_long(in, &to->integer);
    case AK_FLOAT:
    case AK_DOUBLE:
        memcpy(&to->real, in, sizeof to->real);
        return in + type->least_bytes;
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
    default:
        return unpack_nested(self, type, in, to);
    }
}

static const uint8_t *unpack_collection(ak_unpacker *self, const ak_type *type, const uint8_t *in,
                                        ak_value *to)
{
    ak_value *items = NULL;
    size_t count = 0;
    size_t room = 0;
    for (ak_item_group group; in && (in = ak_take_group(in, self->end, &group)) && group.count;) {
        /* Items lie side by side, so a later group may move those before it. */
        if (!items || count + group.count > room) {
            const ak_value *earlier = items;
            room = ak_max(2 * room, count + group.count);
            if (!(items = take(self, room)))
                return NULL;
            if (earlier)
                memcpy(items, earlier, count * sizeof *items);
        }
        for (; in && group.count; group.count--, count++) {
            items[count].name = (ak_view){0};
            if (type->kind == AK_ARRAY || (in = unpack_string(self, in, &items[count].name)))
                in = unpack_value(self, type->item, in, &items[count]);
        }
    }
    to->items = (ak_items){items, count};
    return in;
}

static const uint8_t *unpack_nested(ak_unpacker *self, const ak_type *type, const uint8_t *in,
                                    ak_value *to)
{
    if (type->kind != AK_RECORD)
        return unpack_collection(self, type, in, to);
    /* Records of no bytes can multiply, so they are weighed before they are made. */
    if (AK_UNLIKELY(type->least_bytes == 0) && !has_room(self, type->empty_values))
        return NULL;
    ak_value *fields = take(self, type->count);
    to->items = (ak_items){fields, type->count};
    for (size_t i = 0; fields && in && i < type->count; i++) {
        fields[i].name = type->members[i].name;
        in = unpack_value(self, type->members[i].type, in, &fields[i]);
    }
    return fields ? in : NULL;
}

/* The record's bytes must say what its repaired values do. */
static AK_COLD ak_status encode_again(ak_unpacker *self, ak_error *error)
{
    ak_record *record = &self->record;
    ak_packer packer = {record->schema, &self->reading->options.limits, &self->repaired,
                        .as_read = true};
    self->repaired.size = 0;
    if (!ak_pack(&packer, &record->value))
        return (*error = packer.fault.error).status;
    ak_packer_clear(&packer);
    record->bytes = ak_buffer_view(&self->repaired);
    return AK_OK;
}

ak_status ak_unpack(ak_unpacker *unpacker, const ak_schema *schema, ak_view bytes, ak_error *error)
{
    const ak_limits *limits = &unpacker->reading->options.limits;
    ak_buffer *values = &unpacker->values;
    unpacker->record = (ak_record){schema, .bytes = bytes};
    if (!schema)
        return AK_OK;
    unpacker->end = bytes.bytes + bytes.size;
    for (size_t more = 0, replaced = unpacker->replaced;; unpacker->replaced = replaced) {
        values->size = 0;
        if (!ak_buffer_reserve(values, more) || unpacker->repaired.failed)
            break;
        if (unpack_value(unpacker, schema->root, bytes.bytes, &unpacker->record.value))
            return unpacker->replaced == replaced ? AK_OK : encode_again(unpacker, error);
        if (unpacker->wanted > limits->block_bytes)
            return ak_refuse_size(error, limits, "the memory for the record's values");
        more = unpacker->wanted;
    }
    ak_unpacker_clear(unpacker);
    return ak_error_no_memory(error);
}

void ak_unpacker_clear(ak_unpacker *unpacker)
{
    ak_buffer_clear(&unpacker->values);
    ak_buffer_clear(&unpacker->repaired);
}
