/* The calls that read a value and are too long for its header. */
#include "base/decimal.h"
#include "base/varint.h"
#include "convert/scalar.h"
#include <avrokit/value.h>

const ak_value *ak_get(const ak_value *value, const char *name)
{
    if (ak_count(value) == 0 || value->kind == AK_ARRAY)
        return NULL;
    ak_view sought = ak_view_of(name);
    if (value->kind == AK_RECORD && value->type) {
        uint32_t position = ak_member_named(value->type, sought);
        /* A record that the caller made may have its fields in another order. */
        if (position < value->items.count &&
            value->items.first[position].name.bytes == value->type->members[position].name.bytes)
            return &value->items.first[position];
    }
    /* Of a repeated key, other readers keep the last. */
    for (size_t i = value->items.count; i-- > 0;) {
        if (ak_view_equal(value->items.first[i].name, sought))
            return &value->items.first[i];
    }
    return NULL;
}

/* Returns false if the value has no text. */
static bool spell(const ak_value *value, ak_buffer *room, ak_view *text)
{
    if (ak_as_string(value, text))
        return text->size == 0 || !memchr(text->bytes, 0, text->size);
    const ak_type *type = value->type;
    if (!type || value->kind != type->kind || !type->logical || type->logical == AK_DURATION)
        return false;
    if (type->logical == AK_TEMPORAL) {
        uint8_t *end = ak_put_time(room->bytes, type->clock, value->integer);
        *text = ak_view_between(room->bytes, end ? end : room->bytes);
        return end != NULL;
    }
    /* A big-decimal holds varints, which need padding, and the bytes may be the caller's. */
    enum { LONGEST = AK_DECIMAL_MAX_BYTES + 2 * AK_VARINT_MAX_BYTES };
    uint8_t padded[LONGEST + AK_PADDING];
    ak_view content = value->bytes;
    if (type->logical == AK_BIG_DECIMAL) {
        if (content.size == 0 || content.size > LONGEST)
            return false;
        content.bytes = memcpy(padded, content.bytes, content.size);
        memset(padded + content.size, 0, AK_PADDING);
    }
    bool spelled = (type->kind == AK_BYTES || content.size == type->size) &&
                   ak_scalar_write_ascii(room, type, ak_form_of(type, &(ak_dialect){0}), content);
    *text = ak_buffer_view(room);
    return spelled;
}

ak_status ak_as_text(const ak_value *value, char *text, size_t room, ak_error *error)
{
    /* More than ak_decimal_room ever asks for, so this buffer does not grow. */
    enum { CAPACITY = 4 * AK_DECIMAL_MAX_BYTES + AK_DECIMAL_MAX_DIGITS };
    uint8_t storage[CAPACITY + AK_PADDING];
    ak_view spelled;
    if (!value)
        return ak_error_set(error, AK_BAD_DATA, "there is no such value");
    if (!spell(value, &(ak_buffer){storage, .capacity = CAPACITY}, &spelled))
        return ak_error_set(error, AK_BAD_DATA, "this %s has no text",
                            value->type ? ak_describe(value->type).text
                                        : ak_kind_name(value->kind));
    if (spelled.size >= room)
        return ak_error_set(error, AK_BAD_USAGE, "the text needs room for %zu bytes",
                            spelled.size + 1);
    if (spelled.size)
        memcpy(text, spelled.bytes, spelled.size);
    text[spelled.size] = '\0';
    return AK_OK;
}
