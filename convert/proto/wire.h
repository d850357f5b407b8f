/* Protobuf's wire format. Buffers are padded, as for Avro's. */
#ifndef AK_CONVERT_PROTO_WIRE_H
#define AK_CONVERT_PROTO_WIRE_H

#include "base/varint.h"
#include "convert/proto/model.h"

typedef enum ak_wire_type {
    AK_WIRE_VARINT,
    AK_WIRE_FIXED64,
    AK_WIRE_SIZED,
    AK_WIRE_GROUP_START,
    AK_WIRE_GROUP_END,
    AK_WIRE_FIXED32,
} ak_wire_type;

AK_INLINE ak_wire_type ak_wire_type_of(ak_proto_type type)
{
    static const uint8_t wires[AK_PROTO_TYPE_END] = {
        [AK_PROTO_DOUBLE] = AK_WIRE_FIXED64,   [AK_PROTO_FIXED64] = AK_WIRE_FIXED64,
        [AK_PROTO_SFIXED64] = AK_WIRE_FIXED64, [AK_PROTO_FLOAT] = AK_WIRE_FIXED32,
        [AK_PROTO_FIXED32] = AK_WIRE_FIXED32,  [AK_PROTO_SFIXED32] = AK_WIRE_FIXED32,
        [AK_PROTO_STRING] = AK_WIRE_SIZED,     [AK_PROTO_BYTES] = AK_WIRE_SIZED,
        [AK_PROTO_MESSAGE] = AK_WIRE_SIZED,    [AK_PROTO_GROUP] = AK_WIRE_GROUP_START,
    };
    return wires[type];
}

AK_INLINE const uint8_t *ak_take_small_varint(const uint8_t *in, uint64_t *value)
{
    *value = *in;
    return AK_LIKELY(*in < 0x80) ? in + 1 : ak_take_varint(in, value);
}

/* A field's tag, and where its value lies: after any length, and empty for a group's tags. */
typedef struct ak_wire_field {
    uint64_t tag; /* eight times its number, plus its wire type */
    const uint8_t *begin;
    const uint8_t *end;
} ak_wire_field;

/* Returns false unless a whole field with a valid tag lies before `end`. */
AK_INLINE bool ak_wire_take(const uint8_t *in, const uint8_t *end, ak_wire_field *field)
{
    if (AK_UNLIKELY(!(in = ak_take_small_varint(in, &field->tag)) ||
                    (field->tag >> 3) - 1 >= AK_PROTO_MOST_NUMBER))
        return false;
    ak_wire_type wire = field->tag & 7;
    uint64_t size = wire == AK_WIRE_FIXED64 ? 8 : wire == AK_WIRE_FIXED32 ? 4 : 0;
    field->begin = in;
    if (wire == AK_WIRE_SIZED) {
        field->begin = in = ak_take_small_varint(in, &size);
    } else if (wire == AK_WIRE_VARINT) {
        uint64_t ignored;
        in = ak_take_varint(in, &ignored);
    }
    if (AK_UNLIKELY(!in || in > end || size > (uint64_t)(end - in) || wire > AK_WIRE_FIXED32))
        return false;
    field->end = in + size;
    return true;
}

/* Whether padded bytes are whole fields, whatever those hold. Any others would run on into the
 * fields that are written after them. */
static inline bool ak_wire_are_fields(ak_view bytes)
{
    const uint8_t *end = bytes.bytes + bytes.size;
    ptrdiff_t open_groups = 0;
    for (ak_wire_field field = {.end = bytes.bytes}; field.end < end && open_groups >= 0;) {
        if (!ak_wire_take(field.end, end, &field))
            return false;
        ak_wire_type wire = field.tag & 7;
        open_groups += (wire == AK_WIRE_GROUP_START) - (wire == AK_WIRE_GROUP_END);
    }
    return open_groups == 0;
}

#endif
