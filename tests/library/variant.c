#include "tests/library/variant.h"

#include "base/real_text.h"
#include "base/utf8.h"

static uint32_t equal(const uint8_t *in, uint8_t byte)
{
    return ak_vector_equal(ak_vector_load(in), byte);
}

static uint32_t same(const uint8_t *a, const uint8_t *b)
{
    return ak_vector_same(ak_vector_load(a), ak_vector_load(b));
}

static uint32_t high(const uint8_t *in)
{
    return ak_vector_high(ak_vector_load(in));
}

static uint32_t unsafe(const uint8_t *in)
{
    return ak_vector_unsafe(ak_vector_load(in));
}

static unsigned take_digits16(const uint8_t *in, uint64_t *value)
{
    unsigned count = (unsigned)__builtin_ctz(ak_not_digits16(in) | 1U << 16);
    *value = ak_read_digits(in, count);
    return count;
}

static unsigned digits16(uint8_t *out, uint32_t first, uint32_t second, size_t skip)
{
    ak_digits digits = ak_digits16(first, second);
    ak_digits_store(out, digits, skip);
    return ak_digits_before_zeros(digits);
}

const variant AK_VARIANT(variant) = {
#ifdef AK_KERNEL_AVX2
    .name = "avx2",
#else
    .name = "portable",
#endif
    .equal = equal,
    .same = same,
    .high = high,
    .unsafe = unsafe,
    .put_padded = ak_put_padded,
    .take_digits16 = take_digits16,
    .digits16 = digits16,
    .put_integer = ak_put_integer,
    .put_double = ak_put_double,
    .put_float = ak_put_float,
    .take_integer = ak_take_integer,
    .take_double = ak_take_double,
    .take_float = ak_take_float,
    .utf8_valid = AK_VARIANT(ak_utf8_valid),
    .utf8_valid_inline = ak_utf8_valid_inline,
};

#ifndef AK_KERNEL_AVX2
const variant *next_variant(const variant *previous)
{
#ifdef __x86_64__
    if (previous == &variant_portable && ak_cpu_has_avx2())
        return &variant_avx2;
#endif
    return previous ? NULL : &variant_portable;
}
#endif
