/* Shortcuts to the bridge, for doubles. Each multiplies once by a power of ten, and leaves every
 * close call to the library. */
#ifndef AK_BASE_REAL_SHORTCUTS_H
#define AK_BASE_REAL_SHORTCUTS_H

#include "base/compiler.h"
#include "base/real_bridge.h"

/* Of 10^power, rounded down. */
AK_INLINE int32_t ak_log2_of_power(int32_t power)
{
    return power * 217706 >> 16;
}

/* Whether two numbers are within the error of the arithmetic below, which is under 2. */
AK_INLINE bool ak_is_close_call(uint64_t a, uint64_t b)
{
    return a - b + 4 <= 8;
}

/* Gives 16 or 17 digits, or returns false. Unlike dragonbox it does not branch on which, since no
 * processor can predict that.
 *
 * The value is scaled by a power of ten so that its neighbours lie from 1 to 10 away. Whatever is
 * less than half as far reads back as the value. So at most one multiple of ten does, and is then
 * the shortest; failing that, the nearest whole number is. */
AK_INLINE bool ak_try_shortest_double(double value, ak_scaled *number)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    uint64_t fraction = bits & ((UINT64_C(1) << 52) - 1);
    int32_t binary = (int32_t)(bits >> 52 & 0x7ff) - 1075;
    /* The fraction is near enough to log10(2) for any double. */
    int32_t power = -(binary * 315653 >> 20);
    int32_t shift = binary + ak_log2_of_power(power) + 1;
    /* A power of two has a nearer neighbour below than above. */
    if (AK_UNLIKELY(fraction == 0 || power > AK_GREATEST_POWER))
        return false;
    const uint64_t *ten = ak_power_digits + 2 * (ptrdiff_t)power;
    uint64_t significand = (fraction | UINT64_C(1) << 52) << shift;
    ak_uint128 scaled =
        (ak_uint128)significand * ten[0] + (uint64_t)((ak_uint128)significand * ten[1] >> 64);
    uint64_t whole = (uint64_t)(scaled >> 64);
    uint64_t tens = whole / 10 * 10;

    /* These have 60 binary places. */
    const uint64_t one = UINT64_C(1) << 60;
    uint64_t past_whole = (uint64_t)scaled >> 4;
    uint64_t past_tens = (whole - tens) * one + past_whole;
    uint64_t reach = ten[0] >> (5 - shift);
    uint64_t up = past_tens + reach > 10 * one;
    uint64_t is_round = -((past_tens < reach) | up);
    number->digits =
        ((tens + 10 * up) & is_round) | ((whole + ((uint64_t)scaled >> 63)) & ~is_round);
    number->exponent = -power;
    return AK_LIKELY(!ak_is_close_call(past_tens, reach) &&
                     !ak_is_close_call(past_tens + reach, 10 * one) &&
                     !ak_is_close_call(past_whole, one / 2));
}

/* As ak_nearest_double, for an exponent from -19 to 0. */
AK_INLINE double ak_quick_nearest_double(ak_scaled number)
{
    int32_t zeros = __builtin_clzll(number.digits | 1);
    uint64_t product =
        (uint64_t)((ak_uint128)(number.digits << zeros) * ak_power_digits[2 * number.exponent] >>
                   64);
    /* Its last bit may be off by one. That matters only beside a multiple of 2^9, where the bits
     * that decide the rounding end. Zero is one too. */
    if (AK_UNLIKELY(((product + 1) & 0x1ff) <= 1))
        return ak_nearest_double(number);
    int32_t top = (int32_t)(product >> 63);
    uint64_t rounded = ((product >> (9 + top)) + 1) >> 1;
    /* The leading bit of `rounded` adds one more to the exponent, or two if rounding carried. */
    int32_t exponent = ak_log2_of_power((int32_t)number.exponent) + 63 + top - zeros + 1022;
    uint64_t bits = ((uint64_t)exponent << 52) + rounded;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

#endif
