/* Whole numbers to and from digits, with no branch on how many there are. */
#ifndef AK_BASE_INTEGER_TEXT_H
#define AK_BASE_INTEGER_TEXT_H

#include "base/vector.h"

/* The room that a writer needs, which is more than the 20 bytes that it keeps. */
enum { AK_INTEGER_ROOM = 32 };

AK_INLINE bool ak_is_digit(uint8_t byte)
{
    return (uint8_t)(byte - '0') < 10;
}

AK_INLINE unsigned ak_digit_count(uint64_t value)
{
    /* 1233/4096 is just under log10(2), so the guess is right or one too low. */
    unsigned guess = (unsigned)(64 - __builtin_clzll(value | 1)) * 1233 >> 12;
    return guess + ((value | 1) >= ak_powers_of_ten[guess]);
}

/* Exactly `count` digits, from 1 to 8, with leading zeros. */
AK_INLINE uint8_t *ak_put_digits8(uint8_t *out, uint32_t value, unsigned count)
{
    ak_store64(out, (ak_digits8(value) | AK_ASCII_ZEROS) >> (64 - 8 * count));
    return out + count;
}

AK_INLINE ak_digits ak_digits_of(uint64_t value)
{
    return ak_digits16((uint32_t)(value / 100000000), (uint32_t)(value % 100000000));
}

/* Exactly `count` digits, from 1 to 20, with leading zeros. */
AK_INLINE uint8_t *ak_put_digits(uint8_t *out, uint64_t value, unsigned count)
{
    if (AK_UNLIKELY(count > 16)) {
        out = ak_put_digits8(out, (uint32_t)(value / (uint64_t)1e16), count - 16);
        value %= (uint64_t)1e16;
        count = 16;
    }
    ak_digits_store(out, ak_digits_of(value), 16 - count);
    return out + count;
}

AK_INLINE uint8_t *ak_put_sign(uint8_t *out, bool negative)
{
    *out = '-';
    return out + negative;
}

AK_INLINE uint64_t ak_magnitude(int64_t value)
{
    return value < 0 ? -(uint64_t)value : (uint64_t)value;
}

AK_INLINE uint8_t *ak_put_integer(uint8_t *out, int64_t value)
{
    uint64_t magnitude = ak_magnitude(value);
    return ak_put_digits(ak_put_sign(out, value < 0), magnitude, ak_digit_count(magnitude));
}

/* The same as ak_read_digits, for up to 19. */
AK_INLINE uint64_t ak_read_many_digits(const uint8_t *in, size_t count)
{
    if (AK_LIKELY(count <= 16))
        return ak_read_digits(in, count);
    return ak_read_digits(in, 16) * ak_powers_of_ten[count - 16] +
           ak_read_digits(in + 16, count - 16);
}

/* A bit for each of 32 bytes that is neither a digit nor a leading minus, and bit 32. Where a
 * number ends comes from this alone, so that the next value need not wait for this one's digits. */
AK_INLINE uint64_t ak_number_stops(const uint8_t *in)
{
    return (ak_not_digits16(in) | (uint64_t)ak_not_digits16(in + 16) << 16 | UINT64_C(1) << 32) ^
           (*in == '-');
}

/* JSON wants a digit, and no needless zero. */
AK_INLINE bool ak_is_whole_part(const uint8_t *digits, size_t count, size_t most)
{
    return count - 1 < most && !((*digits == '0') & (count > 1));
}

/* Reads a plain JSON integer that fits a long. Returns NULL for anything else, which is then for
 * ak_numeral_scan to judge. */
AK_INLINE const uint8_t *ak_take_integer(const uint8_t *in, int64_t *value)
{
    bool negative = *in == '-';
    uint32_t stops = ak_not_digits16(in) ^ negative;
    size_t size = AK_LIKELY(stops) ? (unsigned)__builtin_ctz(stops)
                                   : (unsigned)__builtin_ctzll(ak_number_stops(in));
    size_t count = size - negative;
    if (AK_UNLIKELY(!ak_is_whole_part(in + negative, count, 19) || in[size] == '.' ||
                    (in[size] | 0x20) == 'e'))
        return NULL;
    uint64_t magnitude = ak_read_many_digits(in + negative, count);
    *value = (int64_t)((magnitude ^ -(uint64_t)negative) + negative);
    return AK_LIKELY(magnitude <= INT64_MAX) ? in + size : NULL;
}

#endif
