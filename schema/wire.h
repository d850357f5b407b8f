/* Pieces of Avro's binary encoding that every plan reads. Each returns the byte after what it
 * took, or NULL if that is invalid. Unless it is given `end`, the caller checks for overrun. */
#ifndef AK_SCHEMA_WIRE_H
#define AK_SCHEMA_WIRE_H

#include "base/varint.h"
#include "schema/type.h"

/* Whether a take succeeded and stayed inside its input. NULL wraps round to the highest address,
 * so one comparison finds both failures. */
AK_INLINE bool ak_is_within(const uint8_t *in, const uint8_t *end)
{
    return (uintptr_t)in - 1 < (uintptr_t)end;
}

/* An int or a long, as the type says. */
AK_INLINE const uint8_t *ak_take_whole(const uint8_t *in, ak_kind kind, int64_t *value)
{
    in = ak_take_long(in, value);
    return kind == AK_LONG || *value == (int32_t)*value ? in : NULL;
}

/* The position of an enum's symbol or a union's branch. */
AK_INLINE const uint8_t *ak_take_position(const uint8_t *in, const ak_type *type, size_t *position)
{
    int64_t value;
    in = ak_take_small_long(in, &value);
    *position = (size_t)value;
    return *position < type->count ? in : NULL;
}

/* The content of a string, bytes or fixed. */
AK_INLINE const uint8_t *ak_take_content(const uint8_t *in, const uint8_t *end, const ak_type *type,
                                         ak_view *content)
{
    if (type->kind != AK_FIXED)
        return ak_take_sized(in, end, content);
    *content = (ak_view){in, type->size};
    return (ptrdiff_t)type->size <= end - in ? in + type->size : NULL;
}

/* A group of an array's or map's items. A count of zero ends the collection. */
typedef struct ak_item_group {
    uint64_t count;
    const uint8_t *end; /* where the writer says that the items end, or NULL */
} ak_item_group;

AK_INLINE const uint8_t *ak_take_group(const uint8_t *in, const uint8_t *end, ak_item_group *group)
{
    int64_t count;
    in = ak_take_small_long(in, &count);
    *group = (ak_item_group){(uint64_t)count, NULL};
    if (AK_UNLIKELY(!in || in > end))
        return NULL;
    if (AK_LIKELY(count >= 0))
        return in;
    ak_view items;
    *group = (ak_item_group){-(uint64_t)count, ak_take_sized(in, end, &items)};
    return group->end ? items.bytes : NULL;
}

/* Adds zero-byte items to a block's tally. Returns false if that passes the limit. */
AK_INLINE bool ak_tally_empty_items(uint64_t *tally, uint64_t count, const ak_limits *limits)
{
    *tally += ak_min(count, limits->empty_items + 1);
    return *tally <= limits->empty_items;
}

#endif
