/* The operations of vector.h in AVX2. */
#ifndef AK_BASE_VECTOR_AVX2_H
#define AK_BASE_VECTOR_AVX2_H

#include <immintrin.h>

typedef __m256i ak_vector;

/* Constants for every lane. Where GCC can see them, it builds each anew in three instructions, and
 * turns a product into slower shifts. */
extern AK_HIDDEN const struct ak_splats {
    _Alignas(ak_vector) uint8_t two[32];
    uint8_t space[32];
    uint8_t backslash[32];
    uint8_t zero[16];
    uint8_t past_nine[16];
    uint16_t tenth[8];
    uint16_t unmix[8];
} ak_splats;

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
    __m256i flipped = _mm256_xor_si256(vector, ak_vector_load(ak_splats.two));
    __m256i low =
        _mm256_cmpeq_epi8(_mm256_min_epu8(flipped, ak_vector_load(ak_splats.space)), flipped);
    return ak_vector_high(
        _mm256_or_si256(low, _mm256_cmpeq_epi8(vector, ak_vector_load(ak_splats.backslash))));
}

/* Sixteen bytes from this make a shuffle that shifts by whole bytes and fills with zeros. */
static const int8_t ak_slide[48] = {-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1,
                                    0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
                                    -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1};

AK_INLINE __m128i ak_load128(const void *from)
{
    return _mm_loadu_si128((const __m128i_u *)from);
}

AK_INLINE uint32_t ak_not_digits16(const uint8_t *in)
{
    return (uint32_t)_mm_movemask_epi8(_mm_adds_epu8(ak_load128(in) ^ ak_load128(ak_splats.zero),
                                                     ak_load128(ak_splats.past_nine)));
}

AK_INLINE uint64_t ak_value_of_digits(__m128i digits)
{
    __m128i pairs = _mm_maddubs_epi16(digits, _mm_set1_epi16(1 << 8 | 10));
    __m128i fours = _mm_madd_epi16(pairs, _mm_set1_epi32(1 << 16 | 100));
    __m128i eights =
        _mm_madd_epi16(_mm_packus_epi32(fours, fours), _mm_set1_epi32(1 << 16 | 10000));
    uint64_t both = (uint64_t)_mm_cvtsi128_si64(eights);
    return (both & UINT32_MAX) * 100000000 + (both >> 32);
}

AK_INLINE uint64_t ak_read_digits(const uint8_t *in, size_t count)
{
    return ak_value_of_digits(_mm_shuffle_epi8(ak_load128(in) ^ ak_load128(ak_splats.zero),
                                               ak_load128(ak_slide + count)));
}

AK_INLINE uint64_t ak_read_aligned(const uint8_t *in, size_t whole, size_t count)
{
    __m128i text = _mm_blendv_epi8(ak_load128(in + 1), ak_load128(in),
                                   ak_load128(ak_leading_bytes + 16 - whole));
    return ak_value_of_digits((text ^ ak_load128(ak_splats.zero)) &
                              ak_load128(ak_leading_bytes + 16 - count));
}

typedef __m128i ak_digits;

/* As ak_digits8, on both halves at once. */
AK_INLINE ak_digits ak_digits16(uint32_t first, uint32_t second)
{
    __m128i eights = _mm_set_epi64x(second, first);
    __m128i upper = _mm_srli_epi64(_mm_mul_epu32(eights, _mm_set1_epi64x(109951163)), 40);
    __m128i lower = _mm_sub_epi32(eights, _mm_mul_epu32(upper, _mm_set1_epi64x(10000)));
    __m128i fours = upper | _mm_slli_epi64(lower, 32);
    upper = _mm_srli_epi16(_mm_mulhi_epu16(fours, _mm_set1_epi32(5243)), 3);
    lower = _mm_sub_epi16(fours, _mm_madd_epi16(upper, _mm_set1_epi32(100)));
    __m128i pairs = upper | _mm_slli_epi32(lower, 16);
    upper = _mm_mulhi_epu16(pairs, ak_load128(ak_splats.tenth));
    /* tens + 256 * (pair - 10 * tens) */
    return _mm_sub_epi16(_mm_slli_epi16(pairs, 8),
                         _mm_mullo_epi16(upper, ak_load128(ak_splats.unmix)));
}

AK_INLINE void ak_digits_store(uint8_t *out, ak_digits digits, size_t skip)
{
    digits = _mm_shuffle_epi8(digits, ak_load128(ak_slide + 16 + skip));
    _mm_storeu_si128((__m128i_u *)out, digits | ak_load128(ak_splats.zero));
}

AK_INLINE uint32_t ak_digits_nonzero(ak_digits digits)
{
    return (uint32_t)_mm_movemask_epi8(_mm_cmpgt_epi8(digits, _mm_setzero_si128()));
}

#endif
