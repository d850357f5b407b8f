/* The operations of vector.h in the compiler's generic vectors, for any machine. */
#ifndef AK_BASE_VECTOR_PORTABLE_H
#define AK_BASE_VECTOR_PORTABLE_H

typedef uint8_t ak_half_vector __attribute__((vector_size(16)));
typedef int8_t ak_half_flags __attribute__((vector_size(16)));

typedef struct ak_vector {
    ak_half_vector low, high;
} ak_vector;

AK_INLINE ak_vector ak_vector_load(const uint8_t *from)
{
    ak_vector vector;
    memcpy(&vector.low, from, 16);
    memcpy(&vector.high, from + 16, 16);
    return vector;
}

AK_INLINE void ak_vector_store(uint8_t *to, ak_vector vector)
{
    memcpy(to, &vector.low, 16);
    memcpy(to + 16, &vector.high, 16);
}

/* The top bit of each byte. One multiplication gathers those of a word in its top byte. */
AK_INLINE uint32_t ak_half_bits(ak_half_flags flags)
{
    uint64_t words[2];
    memcpy(words, &flags, sizeof words);
    return (uint32_t)((words[0] & 0x8080808080808080U) * 0x0002040810204081U >> 56 |
                      (words[1] & 0x8080808080808080U) * 0x0002040810204081U >> 56 << 8);
}

AK_INLINE uint32_t ak_vector_bits(ak_half_flags low, ak_half_flags high)
{
    return ak_half_bits(low) | ak_half_bits(high) << 16;
}

AK_INLINE uint32_t ak_vector_equal(ak_vector vector, uint8_t byte)
{
    return ak_vector_bits((ak_half_flags)(vector.low == byte),
                          (ak_half_flags)(vector.high == byte));
}

AK_INLINE uint32_t ak_vector_same(ak_vector a, ak_vector b)
{
    return ak_vector_bits((ak_half_flags)(a.low == b.low), (ak_half_flags)(a.high == b.high));
}

AK_INLINE uint32_t ak_vector_high(ak_vector vector)
{
    return ak_vector_bits((ak_half_flags)vector.low, (ak_half_flags)vector.high);
}

AK_INLINE ak_half_flags ak_half_unsafe(ak_half_vector half)
{
    return (ak_half_flags)((half < ' ') | (half == '"') | (half == '\\'));
}

AK_INLINE uint32_t ak_vector_unsafe(ak_vector vector)
{
    return ak_vector_bits(ak_half_unsafe(vector.low), ak_half_unsafe(vector.high));
}

AK_INLINE unsigned ak_take_digits8(const uint8_t *in, uint64_t *value)
{
    uint64_t word = ak_load64(in) ^ AK_ASCII_ZEROS;
    uint64_t others = (word | (word + 0x7676767676767676U)) & 0x8080808080808080U;
    unsigned count = others ? (unsigned)__builtin_ctzll(others) >> 3 : 8;
    /* In two steps, because the shift may be by all 64 bits. */
    word = word << (32 - 4 * count) << (32 - 4 * count);
    word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ffU;
    word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffffU;
    *value = (uint32_t)(word * 10000 + (word >> 32));
    return count;
}

AK_INLINE unsigned ak_take_digits16(const uint8_t *in, uint64_t *value)
{
    unsigned count = ak_take_digits8(in, value);
    if (count < 8)
        return count;
    uint64_t rest;
    count = ak_take_digits8(in + 8, &rest);
    *value = *value * ak_powers_of_ten[count] + rest;
    return 8 + count;
}

typedef ak_uint128 ak_digits;

AK_INLINE ak_digits ak_digits16(uint32_t first, uint32_t second)
{
    return ak_digits8(first) | (ak_uint128)ak_digits8(second) << 64;
}

AK_INLINE void ak_digits_store(uint8_t *out, ak_digits digits, size_t skip)
{
    digits >>= 8 * skip;
    ak_store64(out, (uint64_t)digits | AK_ASCII_ZEROS);
    ak_store64(out + 8, (uint64_t)(digits >> 64) | AK_ASCII_ZEROS);
}

AK_INLINE unsigned ak_digits_before_zeros(ak_digits digits)
{
    uint64_t low = (uint64_t)digits;
    uint64_t high = (uint64_t)(digits >> 64);
    unsigned in_low = (unsigned)(71 - __builtin_clzll(low | 1)) / 8 - (low == 0);
    return high ? (unsigned)(135 - __builtin_clzll(high)) / 8 : in_low;
}

#endif
