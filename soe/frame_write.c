/* Writing frames. */
#include "base/binary_text.h"
#include "base/varint.h"
#include "soe/frame.h"

static uint8_t *put_message(uint8_t *out, ak_view head, ak_view body)
{
    return ak_put_bytes(head.size ? ak_put_bytes(out, head.bytes, head.size) : out, body.bytes,
                        body.size);
}

static ak_status write_text(ak_buffer *out, ak_framing_kind kind, ak_view head, ak_view body,
                            ak_buffer *scratch, ak_error *error)
{
    size_t size = head.size + body.size;
    if (!ak_buffer_reserve(scratch, size) || !ak_buffer_reserve(out, 2 * size + 16))
        return ak_error_no_memory(error);
    ak_view message = ak_view_between(scratch->bytes, put_message(scratch->bytes, head, body));
    uint8_t *end = ak_buffer_end(out);
    if (kind == AK_FRAMING_SSE)
        end = AK_PUT_LITERAL(ak_put_base64(AK_PUT_LITERAL(end, "data: "), message), "\n");
    else
        end = kind == AK_FRAMING_HEX ? ak_put_hex(end, message) : ak_put_base64(end, message);
    ak_buffer_end_at(out, AK_PUT_LITERAL(end, "\n"));
    return AK_OK;
}

ak_status ak_frame_write(ak_buffer *out, const ak_framing *framing, ak_view head, ak_view body,
                         ak_buffer *scratch, ak_error *error)
{
    if (ak_framing_is_text(framing))
        return write_text(out, framing->kind, head, body, scratch, error);
    size_t size = head.size + body.size;
    if (!ak_buffer_reserve(out, AK_VARINT_MAX_BYTES + size + framing->delimiter_size))
        return ak_error_no_memory(error);
    uint8_t *start = ak_buffer_end(out);
    if (framing->kind == AK_FRAMING_LEN32) {
        if (size > INT32_MAX)
            return ak_error_set(
                error, AK_OVER_LIMIT,
                "the message passes len32's limit of 2 GiB; use --out-framing varint");
        start =
            ak_put_bytes(start, &(uint32_t){__builtin_bswap32((uint32_t)size)}, sizeof(uint32_t));
    } else if (framing->kind == AK_FRAMING_VARINT) {
        start = ak_put_varint(start, size);
    }
    uint8_t *end = put_message(start, head, body);
    if (framing->kind == AK_FRAMING_DELIMITER) {
        end = ak_put_bytes(end, framing->delimiter, framing->delimiter_size);
        /* The search takes in the delimiter, which the message's last bytes could begin early. */
        if (memmem(start, (size_t)(end - start), framing->delimiter, framing->delimiter_size) !=
            start + size)
            return ak_error_set(error, AK_BAD_DATA,
                                "the message holds the delimiter, or ends in part of it; choose a "
                                "longer one, or use --out-framing len32");
    }
    ak_buffer_end_at(out, end);
    return AK_OK;
}

void ak_frame_write_tombstone(ak_buffer *out)
{
    ak_buffer_append_text(out, "\xff\xff\xff\xff");
}
