/* The bulk of base64 and hexadecimal text, 32 characters at a time. Base64 follows Muła and
 * Lemire ("Faster Base64 encoding and decoding using AVX2 instructions"): multiplications move the
 * six-bit groups, and a small table gives each range of digits its offset. */
#include "base/binary_text.h"
#include "base/vector.h"

AK_INLINE __m256i both_lanes(__m128i half)
{
    return _mm256_broadcastsi128_si256(half);
}

/* All ones in each byte that lies from `first` to `last`. */
AK_INLINE __m256i within(__m256i bytes, char first, char last)
{
    __m256i above = _mm256_sub_epi8(bytes, _mm256_set1_epi8(first));
    return _mm256_cmpeq_epi8(_mm256_min_epu8(above, _mm256_set1_epi8((char)(last - first))), above);
}

size_t ak_put_base64_bulk(uint8_t *out, ak_view bytes)
{
    const __m256i order =
        both_lanes(_mm_setr_epi8(1, 0, 2, 1, 4, 3, 5, 4, 7, 6, 8, 7, 10, 9, 11, 10));
    const char digit = '0' - 52;
    const __m256i offsets =
        both_lanes(_mm_setr_epi8('A', 'a' - 26, digit, digit, digit, digit, digit, digit, digit,
                                 digit, digit, digit, '+' - 62, '/' - 63, 0, 0));
    size_t at = 0;
    for (; bytes.size - at >= 28; at += 24, out += AK_VECTOR_BYTES) {
        __m256i in = _mm256_loadu2_m128i((const __m128i_u *)(bytes.bytes + at + 12),
                                         (const __m128i_u *)(bytes.bytes + at));
        in = _mm256_shuffle_epi8(in, order);
        __m256i values =
            _mm256_mulhi_epu16(in & _mm256_set1_epi32(0x0fc0fc00), _mm256_set1_epi32(0x04000040)) |
            _mm256_mullo_epi16(in & _mm256_set1_epi32(0x003f03f0), _mm256_set1_epi32(0x01000010));
        __m256i range = _mm256_sub_epi8(_mm256_subs_epu8(values, _mm256_set1_epi8(51)),
                                        _mm256_cmpgt_epi8(values, _mm256_set1_epi8(25)));
        ak_vector_store(out, _mm256_add_epi8(values, _mm256_shuffle_epi8(offsets, range)));
    }
    return at;
}

/* Stores 24 bytes and 8 more of no meaning, unless a digit is wrong. */
AK_INLINE bool decode_base64_vector(uint8_t *out, __m256i in)
{
    /* By a digit's high nibble. The slash shares one with the plus, and is moved down to 1. */
    const __m256i offsets = both_lanes(_mm_setr_epi8(0, 63 - '/', 62 - '+', 52 - '0', -'A', -'A',
                                                     26 - 'a', 26 - 'a', 0, 0, 0, 0, 0, 0, 0, 0));
    const __m256i order =
        both_lanes(_mm_setr_epi8(2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, -1, -1, -1, -1));
    __m256i valid =
        within(in | _mm256_set1_epi8(0x20), 'a', 'z') | within(in, '/', '9') | within(in, '+', '+');
    if (~ak_vector_high(valid))
        return false;
    __m256i range =
        _mm256_add_epi8(_mm256_srli_epi16(in, 4) & _mm256_set1_epi8(0x0f), within(in, '/', '/'));
    __m256i values = _mm256_add_epi8(in, _mm256_shuffle_epi8(offsets, range));
    __m256i pairs = _mm256_maddubs_epi16(values, _mm256_set1_epi16(1 << 8 | 64));
    __m256i packed =
        _mm256_shuffle_epi8(_mm256_madd_epi16(pairs, _mm256_set1_epi32(1 << 16 | 4096)), order);
    ak_vector_store(out,
                    _mm256_permutevar8x32_epi32(packed, _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 3, 7)));
    return true;
}

size_t ak_decode_base64_bulk(uint8_t *out, ak_view text)
{
    /* The last vector overlaps the one before. It is loaded first, since decoding may be in place.
     */
    size_t last_at = text.size - AK_VECTOR_BYTES;
    __m256i last = ak_vector_load(text.bytes + last_at);
    size_t at = 0;
    for (; at < last_at; at += AK_VECTOR_BYTES) {
        if (!decode_base64_vector(out + at / 4 * 3, ak_vector_load(text.bytes + at)))
            return at;
    }
    return decode_base64_vector(out + last_at / 4 * 3, last) ? text.size : at;
}

size_t ak_put_hex_bulk(uint8_t *out, ak_view bytes)
{
    const __m256i digits = both_lanes(_mm_loadu_si128((const __m128i_u *)"0123456789abcdef"));
    size_t at = 0;
    for (; bytes.size - at >= 16; at += 16, out += AK_VECTOR_BYTES) {
        __m256i wide = _mm256_cvtepu8_epi16(_mm_loadu_si128((const __m128i_u *)(bytes.bytes + at)));
        __m256i nibbles =
            (_mm256_srli_epi16(wide, 4) | _mm256_slli_epi16(wide, 8)) & _mm256_set1_epi8(0x0f);
        ak_vector_store(out, _mm256_shuffle_epi8(digits, nibbles));
    }
    return at;
}

size_t ak_decode_hex_bulk(uint8_t *out, ak_view text)
{
    size_t at = 0;
    for (; text.size - at >= AK_VECTOR_BYTES; at += AK_VECTOR_BYTES, out += 16) {
        __m256i in = ak_vector_load(text.bytes + at);
        __m256i letters = within(in | _mm256_set1_epi8(0x20), 'a', 'f');
        if (~ak_vector_high(letters | within(in, '0', '9')))
            break;
        __m256i values =
            _mm256_add_epi8(in & _mm256_set1_epi8(0x0f), letters & _mm256_set1_epi8(9));
        __m256i wide = _mm256_maddubs_epi16(values, _mm256_set1_epi16(1 << 8 | 16));
        _mm_storeu_si128((__m128i_u *)out, _mm_packus_epi16(_mm256_castsi256_si128(wide),
                                                            _mm256_extracti128_si256(wide, 1)));
    }
    return at;
}
