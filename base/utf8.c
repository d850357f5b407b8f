#include "base/utf8.h"

#include "base/varint.h"

/* How many bytes at `in` begin a character that needs `*needed`. It is at least one. */
AK_INLINE size_t measure(const uint8_t *in, const uint8_t *end, size_t *needed)
{
    uint8_t lead = in[0];
    *needed = lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    if (lead < 0xc2 || lead > 0xf4)
        return 1;
    /* The second byte's range is what rules out overlong forms, surrogates and high planes. */
    uint8_t least = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    uint8_t most = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    size_t size = 1;
    while (size < *needed && in + size < end && in[size] >= least && in[size] <= most) {
        size++;
        least = 0x80;
        most = 0xbf;
    }
    return size;
}

size_t ak_utf8_character_size(const uint8_t *in, const uint8_t *end)
{
    size_t needed;
    return measure(in, end, &needed) == needed ? needed : 0;
}

size_t ak_utf8_valid_size(ak_view text)
{
    size_t at = 0;
    while (at < text.size) {
        size_t size = 8;
        if (text.size - at < 8 || ak_load64(text.bytes + at) & AK_HIGH_BITS)
            size = ak_utf8_character_size(text.bytes + at, text.bytes + text.size);
        if (size == 0)
            break;
        at += size;
    }
    return at;
}

bool ak_utf8_valid_portable(ak_view text)
{
    return ak_utf8_valid_size(text) == text.size;
}

size_t ak_utf8_repair(ak_buffer *to, ak_view text)
{
    const uint8_t *in = text.bytes;
    const uint8_t *end = in + text.size;
    for (size_t replaced = 0;; replaced++) {
        size_t size = ak_utf8_valid_size(ak_view_between(in, end));
        ak_buffer_append(to, in, size);
        in += size;
        if (in == end)
            return replaced;
        ak_buffer_append_text(to, "\xef\xbf\xbd");
        in += measure(in, end, &size);
    }
}

uint8_t *ak_utf8_put(uint8_t *out, uint32_t code_point)
{
    static const uint8_t leads[] = {0x00, 0xc0, 0xe0, 0xf0};
    int following = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
    *out++ = (uint8_t)(leads[following] | code_point >> (6 * following));
    while (following--)
        *out++ = (uint8_t)(0x80 | ((code_point >> (6 * following)) & 0x3f));
    return out;
}

uint8_t *ak_utf8_to_latin1(uint8_t *out, ak_view text)
{
    for (size_t at = 0; at < text.size; at++) {
        uint8_t byte = text.bytes[at];
        if (byte > 0xc3)
            return NULL;
        *out++ = (uint8_t)(byte < 0x80 ? byte : byte << 6 | (text.bytes[++at] & 0x3f));
    }
    return out;
}

bool ak_is_wide_text(ak_view start)
{
    if (ak_view_starts_with(start, ak_view_of("\xff\xfe")) ||
        ak_view_starts_with(start, ak_view_of("\xfe\xff")))
        return true;
    const uint8_t *at = start.bytes;
    return start.size >= 4 && ((at[0] && !at[1] && !at[3]) || (!at[0] && !at[2] && at[3] >= ' '));
}
