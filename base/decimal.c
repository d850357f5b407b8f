#include "base/decimal.h"

#include "base/integer_text.h"

enum { MAX_WORDS = AK_DECIMAL_MAX_BYTES / 8, GROUP_DIGITS = 19 };

/* Least significant word first. */
typedef struct big {
    size_t count;
    uint64_t words[MAX_WORDS];
} big;

static void negate(big *number)
{
    bool carry = true;
    for (size_t i = 0; i < number->count; i++) {
        number->words[i] = ~number->words[i] + carry;
        carry = carry && number->words[i] == 0;
    }
}

static void drop_leading_zeros(big *number)
{
    while (number->count > 1 && number->words[number->count - 1] == 0)
        number->count--;
}

static uint64_t divide(big *number, uint64_t divisor)
{
    uint64_t remainder = 0;
    for (size_t i = number->count; i--;) {
        ak_uint128 part = (ak_uint128)remainder << 64 | number->words[i];
        number->words[i] = (uint64_t)(part / divisor);
        remainder = (uint64_t)part - number->words[i] * divisor;
    }
    drop_leading_zeros(number);
    return remainder;
}

static void multiply_add(big *number, uint64_t factor, uint64_t carry)
{
    for (size_t i = 0; i < number->count; i++) {
        ak_uint128 part = (ak_uint128)number->words[i] * factor + carry;
        number->words[i] = (uint64_t)part;
        carry = (uint64_t)(part >> 64);
    }
    if (carry)
        number->words[number->count++] = carry;
}

static void load_magnitude(big *number, ak_view unscaled, bool negative)
{
    number->count = 0;
    do {
        size_t size = ak_min(unscaled.size, 8);
        uint64_t word = negative ? UINT64_MAX : 0;
        unscaled.size -= size;
        for (size_t i = 0; i < size; i++)
            word = word << 8 | unscaled.bytes[unscaled.size + i];
        number->words[number->count++] = word;
    } while (unscaled.size);
    if (negative)
        negate(number);
    drop_leading_zeros(number);
}

static uint8_t *put_magnitude(uint8_t *out, big *number)
{
    uint64_t groups[MAX_WORDS + MAX_WORDS / 32];
    size_t count = 0;
    while (number->count > 1)
        groups[count++] = divide(number, ak_powers_of_ten[GROUP_DIGITS]);
    out = ak_put_digits(out, number->words[0], ak_digit_count(number->words[0]));
    while (count)
        out = ak_put_digits(out, groups[--count], GROUP_DIGITS);
    return out;
}

ak_view ak_decimal_trim(ak_view unscaled)
{
    while (unscaled.size > 1 && unscaled.bytes[0] == (unscaled.bytes[1] & 0x80 ? 0xff : 0))
        unscaled = (ak_view){unscaled.bytes + 1, unscaled.size - 1};
    return unscaled;
}

uint8_t *ak_put_decimal(uint8_t *out, ak_view unscaled, int64_t scale)
{
    bool negative = unscaled.size && unscaled.bytes[0] & 0x80;
    big number;
    load_magnitude(&number, unscaled, negative);
    uint8_t *digits = ak_put_sign(out, negative);
    out = put_magnitude(digits, &number);
    if (scale == 0)
        return out;
    if (scale < 0 || scale > AK_DECIMAL_MAX_DIGITS) {
        *out++ = 'e';
        return ak_put_integer(out, -scale);
    }
    size_t count = (size_t)(out - digits);
    size_t places = (size_t)scale;
    if (count > places) {
        memmove(out - places + 1, out - places, places);
        *(out - places) = '.';
        return out + 1;
    }
    memmove(digits + 2 + places - count, digits, count);
    memset(digits, '0', 2 + places - count);
    digits[1] = '.';
    return digits + 2 + places;
}

ak_fit ak_decimal_from_numeral(const ak_numeral *numeral, int64_t scale, uint64_t precision,
                               uint8_t storage[AK_DECIMAL_MAX_BYTES], ak_view *unscaled)
{
    int64_t zeros = numeral->significant ? ak_numeral_last_place(numeral) + scale : 0;
    if (zeros < 0)
        return AK_TOO_FINE;
    uint64_t count = numeral->significant + (uint64_t)zeros;
    if (count > ak_min(precision, AK_DECIMAL_MAX_DIGITS))
        return AK_TOO_LARGE;

    big number;
    number.count = 1;
    number.words[0] = 0;
    for (size_t at = 0; at < count; at += GROUP_DIGITS) {
        unsigned size = (unsigned)ak_min(count - at, GROUP_DIGITS);
        multiply_add(&number, ak_powers_of_ten[size], ak_numeral_digits(numeral, at, size));
    }
    if (number.words[number.count - 1] >> 63)
        number.words[number.count++] = 0;
    if (numeral->negative)
        negate(&number);
    for (size_t i = 0; i < number.count; i++)
        ak_store64(storage + 8 * i, __builtin_bswap64(number.words[number.count - 1 - i]));
    *unscaled = ak_decimal_trim((ak_view){storage, 8 * number.count});
    return AK_FITS;
}
