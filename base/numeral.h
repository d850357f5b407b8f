/* A decimal number as it was written, for conversions that must be exact. */
#ifndef AK_BASE_NUMERAL_H
#define AK_BASE_NUMERAL_H

#include "base/buffer.h"
#include "base/real_bridge.h"

/* The value is the digits of `whole` and `fraction` side by side, times 10^exponent. */
typedef struct ak_numeral {
    ak_view text;
    ak_view whole;
    ak_view fraction;
    int64_t exponent;
    size_t leading_zeros;
    size_t significant; /* from the first non-zero digit to the last */
    bool negative;
} ak_numeral;

/* Why text did not become a value. */
typedef enum ak_fit {
    AK_FITS,
    AK_MALFORMED,
    AK_TOO_FINE, /* non-zero digits would be cut from the end */
    AK_TOO_LARGE,
    AK_NO_ZONE,
    AK_HAS_ZONE,
} ak_fit;

/* Reads a number in JSON's grammar from the start of `text`. Returns false if none is there. */
bool ak_numeral_scan(ak_view text, ak_numeral *numeral);
/* The same for all of a string, where a plus sign and leading zeros are allowed too. */
bool ak_numeral_parse(ak_view text, ak_numeral *numeral);

/* The power of ten of the last significant digit. */
int64_t ak_numeral_last_place(const ak_numeral *numeral);
/* `count` (up to 19) digits as a number, starting `from` the first significant one. Zeros follow
 * the last. */
uint64_t ak_numeral_digits(const ak_numeral *numeral, size_t from, unsigned count);
ak_fit ak_numeral_to_long(const ak_numeral *numeral, int64_t *value);
/* Whether the numeral, less its sign, has exactly this value. */
bool ak_numeral_equals(const ak_numeral *numeral, ak_scaled number);

#endif
