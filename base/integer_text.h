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

/* Exactly `count` digits, from 1 to 20, with leading zeros. */
AK_INLINE uint8_t *ak_put_digits(uint8_t *out, uint64_t value, unsigned count)
{
    if (AK_UNLIKELY(count > 16)) {
        out = ak_put_digits8(out, (uint32_t)(value / (uint64_t)1e16), count - 16);
        value %= (uint64_t)1e16;
        count = 16;
    }
    ak_digits_store(out, ak_digits16((uint32_t)(value / 100000000), (uint32_t)(value % 100000000)),
                    16 - count);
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

/* The same text, and quicker where values mostly have eight digits or fewer. */
AK_INLINE uint8_t *ak_put_short_integer(uint8_t *out, int64_t value)
{
    uint64_t magnitude = ak_magnitude(value);
    if (AK_UNLIKELY(magnitude >= 100000000))
        return ak_put_integer(out, value);
    return ak_put_digits8(ak_put_sign(out, value < 0), (uint32_t)magnitude,
                          ak_digit_count(magnitude));
}

/* Reads a run of digits and returns its length. The value is right for up to 19 of them; past
 * that the count stops early, somewhere above 19. */
AK_INLINE unsigned ak_take_digits(const uint8_t *in, uint64_t *value)
{
    unsigned count = ak_take_digits16(in, value);
    if (AK_UNLIKELY(count == 16)) {
        uint64_t rest;
        unsigned more = ak_take_digits16(in + 16, &rest);
        *value = *value * ak_powers_of_ten[more] + rest;
        count += more;
    }
    return count;
}

/* Reads a plain JSON integer that fits a long. Returns NULL for anything else, which is then for
 * ak_numeral_scan to judge. */
AK_INLINE const uint8_t *ak_take_integer(const uint8_t *in, int64_t *value)
{
    bool negative = *in == '-';
    in += negative;
    uint64_t magnitude;
    unsigned count = ak_take_digits(in, &magnitude);
    uint8_t next = in[count];
    if (AK_UNLIKELY(count - 1 >= 19 || magnitude > INT64_MAX || ((*in == '0') & (count > 1)) ||
                    next == '.' || (next | 0x20) == 'e'))
        return NULL;
    *value = negative ? -(int64_t)magnitude : (int64_t)magnitude;
    return in + count;
}

#endif
