/* Floats and doubles to and from text. The bridge does the arithmetic; the layout is here. */
#ifndef AK_BASE_REAL_TEXT_H
#define AK_BASE_REAL_TEXT_H

#include "base/buffer.h"
#include "base/integer_text.h"
#include "base/real_bridge.h"
#include <math.h>

/* The room that a writer needs, which is more than the 24 bytes that it keeps. */
enum { AK_REAL_ROOM = 48 };

/* Lays out up to 17 digits: with a point from 0.0001 up to 1e16, as Python does, and with an
 * exponent otherwise. */
AK_INLINE uint8_t *ak_put_scaled(uint8_t *out, ak_scaled number)
{
    unsigned count = ak_digit_count(number.digits);
    int64_t point = count + number.exponent;
    uint64_t aligned = number.digits * ak_powers_of_ten[17 - count];
    uint32_t nine = (uint32_t)(aligned / 100000000);
    uint8_t first = (uint8_t)('0' + nine / 100000000);
    ak_digits rest = ak_digits16(nine % 100000000, (uint32_t)(aligned % 100000000));
    count = 1 + ak_digits_before_zeros(rest);

    if (AK_LIKELY(point >= 1 && point <= 16)) {
        out[0] = first;
        ak_digits_store(out + 1, rest, 0);
        out[point] = '.';
        ak_digits_store(out + point + 1, rest, (size_t)point - 1);
        return out + 1 + ak_max(count, (uint64_t)point + 1);
    }
    if (point <= 0 && point > -4) {
        AK_PUT_LITERAL(out, "0.000000");
        out += 2 - point;
        out[0] = first;
        ak_digits_store(out + 1, rest, 0);
        return out + count;
    }
    out[0] = first;
    out[1] = '.';
    ak_digits_store(out + 2, rest, 0);
    out += count + (count > 1);
    *out++ = 'e';
    return ak_put_short_integer(out, point - 1);
}

/* Both take finite values only. */
AK_INLINE uint8_t *ak_put_double(uint8_t *out, double value)
{
    out = ak_put_sign(out, signbit(value));
    return value == 0 ? AK_PUT_LITERAL(out, "0.0") : ak_put_scaled(out, ak_shortest_double(value));
}

AK_INLINE uint8_t *ak_put_float(uint8_t *out, float value)
{
    out = ak_put_sign(out, signbit(value));
    return value == 0 ? AK_PUT_LITERAL(out, "0.0") : ak_put_scaled(out, ak_shortest_float(value));
}

/* Turns the bits of a float into a double's, or the reverse. Returns false if the value changes. */
static inline bool ak_resize_real(uint64_t *bits, bool widening)
{
    float narrow;
    double wide;
    memcpy(&narrow, bits, sizeof narrow);
    memcpy(&wide, bits, sizeof wide);
    *bits = 0;
    if (widening) {
        memcpy(bits, &(double){narrow}, sizeof wide);
        return true;
    }
    narrow = (float)wide;
    memcpy(bits, &narrow, sizeof narrow);
    return narrow == wide || isnan(wide);
}

AK_INLINE const char *ak_nonfinite_name(double value)
{
    return isnan(value) ? "NaN" : value > 0 ? "Infinity" : "-Infinity";
}

static inline bool ak_nonfinite_named(ak_view name, double *value)
{
    static const double values[] = {NAN, INFINITY, -INFINITY};
    for (size_t i = 0; i < AK_COUNT(values); i++) {
        if (ak_view_is(name, ak_nonfinite_name(values[i]))) {
            *value = values[i];
            return true;
        }
    }
    return false;
}

/* Reads an unsigned JSON number with no exponent and up to 19 digits, whose count goes to
 * `*digits`. Returns NULL for anything else, which is then for ak_numeral_scan to judge. */
AK_INLINE const uint8_t *ak_take_scaled(const uint8_t *in, ak_scaled *number, unsigned *digits)
{
    unsigned whole = ak_take_digits(in, &number->digits);
    unsigned places = 0;
    if (AK_UNLIKELY(whole == 0 || ((*in == '0') & (whole > 1))))
        return NULL;
    in += whole;
    if (AK_LIKELY(*in == '.')) {
        uint64_t fraction;
        places = ak_take_digits(in + 1, &fraction);
        if (AK_UNLIKELY(places - 1 >= 19))
            return NULL;
        number->digits = number->digits * ak_powers_of_ten[places] + fraction;
        in += 1 + places;
    }
    number->exponent = -(int64_t)places;
    *digits = whole + places;
    return AK_LIKELY(*digits <= 19 && (*in | 0x20) != 'e') ? in : NULL;
}

/* Both take what ak_take_scaled does, with a sign. Where the digits and the power of ten are
 * exact at that width, one division rounds correctly. */
AK_INLINE const uint8_t *ak_take_double(const uint8_t *in, double *value)
{
    bool negative = *in == '-';
    ak_scaled number;
    unsigned digits;
    if (!(in = ak_take_scaled(in + negative, &number, &digits)))
        return NULL;
    double magnitude = digits <= 15 ? (double)(int64_t)number.digits /
                                          (double)(int64_t)ak_powers_of_ten[-number.exponent]
                                    : ak_nearest_double(number);
    *value = magnitude * (1 - 2 * negative);
    return magnitude >= 0 ? in : NULL;
}

AK_INLINE const uint8_t *ak_take_float(const uint8_t *in, float *value)
{
    bool negative = *in == '-';
    ak_scaled number;
    unsigned digits;
    if (!(in = ak_take_scaled(in + negative, &number, &digits)))
        return NULL;
    float magnitude = digits <= 7 ? (float)(int64_t)number.digits /
                                        (float)(int64_t)ak_powers_of_ten[-number.exponent]
                                  : ak_nearest_float(number);
    *value = magnitude * (float)(1 - 2 * negative);
    return magnitude >= 0 ? in : NULL;
}

#endif
