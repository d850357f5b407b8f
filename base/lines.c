#include "base/lines.h"

uint64_t AK_VARIANT(ak_count_lines)(ak_view text)
{
    uint64_t count = 0;
    size_t at = 0;
    for (; text.size - at > AK_VECTOR_BYTES; at += AK_VECTOR_BYTES)
        count +=
            (uint64_t)__builtin_popcount(ak_vector_equal(ak_vector_load(text.bytes + at), '\n'));
    uint32_t last = ak_vector_equal(ak_vector_load(text.bytes + at), '\n');
    return count + (uint64_t)__builtin_popcount(last & ak_first_bits(text.size - at));
}

const uint8_t *AK_VARIANT(ak_find_line_end)(const uint8_t *in, const uint8_t *end)
{
    for (; in < end; in += AK_VECTOR_BYTES) {
        ak_vector bytes = ak_vector_load(in);
        uint32_t ends = ak_vector_equal(bytes, '\n') | ak_vector_equal(bytes, '\r');
        if (ends)
            return in + ak_min((uint64_t)__builtin_ctz(ends), (uint64_t)(end - in));
    }
    return end;
}
