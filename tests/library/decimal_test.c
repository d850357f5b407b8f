#include "base/decimal.h"
#include "tests/library/support.h"

static uint8_t storage[AK_DECIMAL_MAX_BYTES];

static ak_fit parse(ak_view text, int64_t scale, uint64_t precision, ak_view *unscaled)
{
    ak_numeral numeral;
    CHECK(ak_numeral_parse(text, &numeral), "%s is no numeral", ak_excerpt_of(text).text);
    return ak_decimal_from_numeral(&numeral, scale, precision, storage, unscaled);
}

/* With just the promised room, so that a sanitizer sees any write past it. */
static void check_printed(ak_view unscaled, int64_t scale, ak_view expected)
{
    uint8_t *out = malloc(ak_decimal_room(unscaled, scale));
    CHECK_SAME(ak_view_between(out, ak_put_decimal(out, unscaled, scale)), expected);
    free(out);
}

static void check_both_ways(ak_view unscaled, int64_t scale, ak_view text)
{
    ak_view read;
    check_printed(unscaled, scale, text);
    assert_int_equal(parse(text, scale, AK_DECIMAL_MAX_DIGITS, &read), AK_FITS);
    CHECK_SAME(read, unscaled);
}

TEST(known_values_go_both_ways)
{
    static const struct {
        const char *text;
        int64_t scale;
        size_t size;
        uint8_t bytes[9];
    } cases[] = {
        {"0.00", 2, 1, {0}},
        {"12.30", 2, 2, {0x04, 0xce}},
        {"-0.001", 3, 1, {0xff}},
        {"127", 0, 1, {0x7f}},
        {"128", 0, 2, {0, 0x80}},
        {"-128", 0, 1, {0x80}},
        {"-129", 0, 2, {0xff, 0x7f}},
        {"-9223372036854775808", 0, 8, {0x80}},
        {"9223372036854775808", 0, 9, {0, 0x80}},
        {"-1844674407370955161.6", 1, 9, {0xff}},
        {"5e3", -3, 1, {5}},
    };
    for (size_t i = 0; i < AK_COUNT(cases); i++)
        check_both_ways((ak_view){cases[i].bytes, cases[i].size}, cases[i].scale,
                        ak_view_of(cases[i].text));
}

/* One digit at a time, on bytes. */
static void multiply_by_ten_and_add(uint8_t *bytes, size_t size, int digit)
{
    for (int carry = digit; size--; carry >>= 8) {
        carry += bytes[size] * 10;
        bytes[size] = (uint8_t)carry;
    }
}

static void check_seeded(rng *random, size_t digits)
{
    static uint8_t bytes[AK_DECIMAL_MAX_BYTES];
    size_t size = ak_min(digits / 2 + 2, sizeof bytes);
    memset(bytes, 0, size);
    size_t scale = rng_below(random, digits);
    int sign = rng_below(random, 2) ? -1 : 1;
    ak_buffer text = json_of(sign < 0 ? "-" : "");
    for (size_t i = 0; i < digits; i++) {
        int digit = (int)(i ? rng_below(random, 10) : 1 + rng_below(random, 9));
        append_format(&text, "%s%d", i == digits - scale ? "." : "", digit);
        multiply_by_ten_and_add(bytes, size, sign * digit);
    }
    check_both_ways(ak_decimal_trim((ak_view){bytes, size}), (int64_t)scale, ak_buffer_view(&text));
    ak_buffer_clear(&text);
}

TEST(seeded_values_match_long_multiplication)
{
    rng random = {1};
    for (size_t i = 0; i < 10000; i++)
        check_seeded(&random, 1 + i % 100);
    check_seeded(&random, AK_DECIMAL_MAX_DIGITS);
}

TEST(no_digit_is_lost)
{
    ak_view unscaled;
    assert_int_equal(parse(ak_view_of("1.234"), 2, 9, &unscaled), AK_TOO_FINE);
    assert_int_equal(parse(ak_view_of("1000"), 2, 5, &unscaled), AK_TOO_LARGE);
    assert_int_equal(parse(ak_view_of("1e9860"), 0, UINT64_MAX, &unscaled), AK_TOO_LARGE);
    assert_int_equal(parse(ak_view_of("+0099.99900e1"), 2, 5, &unscaled), AK_FITS);
    check_printed(unscaled, 2, ak_view_of("999.99"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_values_go_both_ways),
        cmocka_unit_test(seeded_values_match_long_multiplication),
        cmocka_unit_test(no_digit_is_lost),
    };
    return RUN_TESTS(tests);
}
