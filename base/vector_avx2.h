/* The operations of vector.h in AVX2. */
#ifndef AK_BASE_VECTOR_AVX2_H
#define AK_BASE_VECTOR_AVX2_H

#include <immintrin.h>

typedef __m256i ak_vector;

AK_INLINE ak_vector ak_vector_load(const uint8_t *from)
{
    return _mm256_loadu_si256((const __m256i_u *)from);
}

AK_INLINE void ak_vector_store(uint8_t *to, ak_vector vector)
{
    _mm256_storeu_si256((__m256i_u *)to, vector);
}

AK_INLINE uint32_t ak_vector_high(ak_vector vector)
{
    return (uint32_t)_mm256_movemask_epi8(vector);
}

AK_INLINE uint32_t ak_vector_same(ak_vector a, ak_vector b)
{
    return ak_vector_high(_mm256_cmpeq_epi8(a, b));
}

AK_INLINE uint32_t ak_vector_equal(ak_vector vector, uint8_t byte)
{
    return ak_vector_same(vector, _mm256_set1_epi8((char)byte));
}

AK_INLINE uint32_t ak_vector_unsafe(ak_vector vector)
{
    /* Flipping bit 1 moves the quote to 0x20, next to the controls, so one test finds both. */
    __m256i flipped = _mm256_xor_si256(vector, _mm256_set1_epi8(2));
    __m256i low = _mm256_cmpeq_epi8(_mm256_min_epu8(flipped, _mm256_set1_epi8(0x20)), flipped);
    return ak_vector_high(_mm256_or_si256(low, _mm256_cmpeq_epi8(vector, _mm256_set1_epi8('\\'))));
}

AK_INLINE unsigned ak_take_digits16(const uint8_t *in, uint64_t *value)
{
    /* Sixteen bytes of this, from `count` on, move the digits to the end and zero the rest. */
    static const int8_t slide[32] = {-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1,
                                     -1, -1, -1, -1, -1, 0,  1,  2,  3,  4,  5,
                                     6,  7,  8,  9,  10, 11, 12, 13, 14, 15};
    __m128i digits = _mm_xor_si128(_mm_loadu_si128((const __m128i_u *)in), _mm_set1_epi8('0'));
    int others = _mm_movemask_epi8(_mm_adds_epu8(digits, _mm_set1_epi8(0x76)));
    unsigned count = (unsigned)__builtin_ctz((unsigned)others | 0x10000U);
    digits = _mm_shuffle_epi8(digits, _mm_loadu_si128((const __m128i_u *)(slide + count)));
    __m128i pairs = _mm_maddubs_epi16(digits, _mm_set1_epi16(1 << 8 | 10));
    __m128i fours = _mm_madd_epi16(pairs, _mm_set1_epi32(1 << 16 | 100));
    __m128i eights =
        _mm_madd_epi16(_mm_packus_epi32(fours, fours), _mm_set1_epi32(1 << 16 | 10000));
    uint64_t both = (uint64_t)_mm_cvtsi128_si64(eights);
    *value = (both & UINT32_MAX) * 100000000 + (both >> 32);
    return count;
}

AK_INLINE ak_uint128 ak_digits16(uint64_t value)
{
    return ak_digits8((uint32_t)(value / 100000000)) |
           (ak_uint128)ak_digits8((uint32_t)(value % 100000000)) << 64;
}

#endif
