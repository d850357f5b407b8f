/* Decimals to and from text. The unscaled value is a big-endian two's-complement integer. */
#ifndef AK_BASE_DECIMAL_H
#define AK_BASE_DECIMAL_H

#include "base/numeral.h"

enum {
    /* Changing base takes time by the square of the size, so the size has a bound. */
    AK_DECIMAL_MAX_BYTES = 4096,
    /* Every number of this many digits fits those bytes. */
    AK_DECIMAL_MAX_DIGITS = 9860,
};

/* Drops leading bytes that only repeat the sign. */
ak_view ak_decimal_trim(ak_view unscaled);

/* The room that ak_put_decimal needs. */
AK_INLINE size_t ak_decimal_room(ak_view unscaled, int64_t scale)
{
    return 3 * unscaled.size + ak_min((uint64_t)scale, AK_DECIMAL_MAX_DIGITS) + 96;
}

/* Writes every place, as in 12.30. A scale that is negative or past AK_DECIMAL_MAX_DIGITS shows as
 * an exponent. The value is trimmed, and of AK_DECIMAL_MAX_BYTES at most. */
uint8_t *ak_put_decimal(uint8_t *out, ak_view unscaled, int64_t scale);

/* The shortest unscaled value of a numeral at `scale`, which `storage` holds. */
ak_fit ak_decimal_from_numeral(const ak_numeral *numeral, int64_t scale, uint64_t precision,
                               uint8_t storage[AK_DECIMAL_MAX_BYTES], ak_view *unscaled);

#endif
