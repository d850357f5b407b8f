/* UTF-8 as RFC 3629 has it: no overlong forms, no surrogates, nothing past U+10FFFF. */
#ifndef AK_BASE_UTF8_H
#define AK_BASE_UTF8_H

#include "base/buffer.h"
#include "base/vector.h"

#define AK_UTF8_BOM "\xef\xbb\xbf"

/* The text needs padding after it. */
typedef bool ak_utf8_check(ak_view text);
AK_DECLARE_VARIANTS(ak_utf8_check, ak_utf8_valid);

AK_INLINE bool ak_utf8_valid(ak_view text)
{
    return AK_BEST_VARIANT(ak_utf8_valid)(text);
}

/* For kernels, where most text is short and ASCII. */
AK_INLINE bool ak_utf8_valid_inline(ak_view text)
{
    uint32_t high = 0;
    size_t at = 0;
    for (; text.size - at > AK_VECTOR_BYTES; at += AK_VECTOR_BYTES)
        high |= ak_vector_high(ak_vector_load(text.bytes + at));
    high |= ak_vector_high(ak_vector_load(text.bytes + at)) & ak_first_bits(text.size - at);
    return !high || AK_VARIANT(ak_utf8_valid)(text);
}

/* The size of the character at `in`, or 0 if it is invalid or passes `end`. */
size_t ak_utf8_character_size(const uint8_t *in, const uint8_t *end);
/* How many leading bytes are valid. */
size_t ak_utf8_valid_size(ak_view text);
/* Appends the text with U+FFFD for each invalid sequence, and returns how many there were. */
size_t ak_utf8_repair(ak_buffer *to, ak_view text);
/* Writes up to four bytes. */
uint8_t *ak_utf8_put(uint8_t *out, uint32_t code_point);
/* Writes one byte for each character of valid text. Returns NULL if one is past U+00FF. */
uint8_t *ak_utf8_to_latin1(uint8_t *out, ak_view text);
/* True if the text starts as UTF-16 or UTF-32 does, with or without a byte order mark. */
bool ak_is_wide_text(ak_view start);

#endif
