/* The C face of dragonbox and fast_float, which are C++. */
#ifndef AK_BASE_REAL_BRIDGE_H
#define AK_BASE_REAL_BRIDGE_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* digits * 10^exponent. The digits may end in zeros. */
typedef struct ak_scaled {
    uint64_t digits;
    int64_t exponent;
} ak_scaled;

/* The first 128 bits of 10^n, as two words at 2n with the high one first, from n = -342 on. */
extern const uint64_t *const ak_power_digits;
enum { AK_GREATEST_POWER = 308 };

/* The shortest decimal that reads back as this finite, non-zero value, less its sign. */
ak_scaled ak_shortest_double(double value);
ak_scaled ak_shortest_float(float value);

/* The nearest value, or a negative one in the rare case that needs the whole text. */
double ak_nearest_double(ak_scaled number);
float ak_nearest_float(ak_scaled number);

/* The nearest value to a well-formed numeral. Overflow gives an infinity. */
double ak_read_double(const uint8_t *begin, const uint8_t *end);
float ak_read_float(const uint8_t *begin, const uint8_t *end);

#ifdef __cplusplus
}
#endif
#endif
