/* The inline code that differs between instruction sets, behind pointers. variant.c is compiled
 * once for each, as the kernels are. */
#ifndef TESTS_VARIANT_H
#define TESTS_VARIANT_H

#include "base/buffer.h"

typedef struct variant {
    const char *name;
    uint32_t (*equal)(const uint8_t *in, uint8_t byte);
    uint32_t (*same)(const uint8_t *a, const uint8_t *b);
    uint32_t (*high)(const uint8_t *in);
    uint32_t (*unsafe)(const uint8_t *in);
    uint8_t *(*put_padded)(uint8_t *to, const uint8_t *from, size_t size);
    unsigned (*take_digits16)(const uint8_t *in, uint64_t *value);
    /* Stores the digits, and returns how many come before the closing zeros. */
    unsigned (*digits16)(uint8_t *out, uint32_t first, uint32_t second, size_t skip);

    uint8_t *(*put_integer)(uint8_t *out, int64_t value);
    uint8_t *(*put_double)(uint8_t *out, double value);
    uint8_t *(*put_float)(uint8_t *out, float value);
    const uint8_t *(*take_integer)(const uint8_t *in, int64_t *value);
    const uint8_t *(*take_double)(const uint8_t *in, double *value);
    const uint8_t *(*take_float)(const uint8_t *in, float *value);

    bool (*utf8_valid)(ak_view text);
    bool (*utf8_valid_inline)(ak_view text);
} variant;

extern const variant variant_portable;
extern const variant variant_avx2;

/* The one after `previous` that this machine can run: the first for NULL, NULL after the last. */
const variant *next_variant(const variant *previous);

#define EACH_VARIANT(it) for (const variant *(it) = next_variant(NULL); it; (it) = next_variant(it))

#endif
