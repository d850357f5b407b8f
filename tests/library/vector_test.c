/* Every operation of base/vector.h, in every instruction set, against a loop over bytes. */
#include "base/vector.h"
#include "tests/library/support.h"
#include "tests/library/variant.h"

static void check_comparisons(const uint8_t *a, const uint8_t *b, uint8_t byte)
{
    uint32_t equal = 0;
    uint32_t same = 0;
    uint32_t high = 0;
    uint32_t unsafe = 0;
    for (unsigned i = 0; i < AK_VECTOR_BYTES; i++) {
        equal |= (uint32_t)(a[i] == byte) << i;
        same |= (uint32_t)(a[i] == b[i]) << i;
        high |= (uint32_t)(a[i] > 127) << i;
        unsafe |= (uint32_t)(a[i] < ' ' || a[i] == '"' || a[i] == '\\') << i;
    }
    EACH_VARIANT (it) {
        assert_int_equal(it->equal(a, byte), equal);
        assert_int_equal(it->same(a, b), same);
        assert_int_equal(it->high(a), high);
        assert_int_equal(it->unsafe(a), unsafe);
    }
}

TEST(comparisons_see_every_byte_in_every_place)
{
    rng random = {1};
    for (unsigned byte = 0; byte < 256; byte++) {
        for (size_t at = 0; at < AK_VECTOR_BYTES; at++) {
            uint8_t a[AK_VECTOR_BYTES];
            uint8_t b[AK_VECTOR_BYTES];
            rng_fill(&random, a, sizeof a);
            memset(b, (int)byte, sizeof b);
            a[at] = (uint8_t)byte;
            check_comparisons(a, b, (uint8_t)byte);
            check_comparisons(b, b, a[0]);
        }
    }
}

TEST(padded_copies_overrun_by_a_vector_at_most)
{
    uint8_t from[200];
    rng_fill(&(rng){2}, from, sizeof from);
    EACH_VARIANT (it) {
        for (size_t size = 0; size < 130; size++) {
            uint8_t to[sizeof from] = {0};
            assert_ptr_equal(it->put_padded(to + 1, from + 3, size), to + 1 + size);
            assert_memory_equal(to + 1, from + 3, size);
            assert_int_equal(to[0] | to[1 + size + AK_VECTOR_BYTES], 0);
        }
    }
}

TEST(first_bits_counts_from_the_lowest)
{
    uint32_t expected = 0;
    for (size_t count = 0; count <= AK_VECTOR_BYTES; count++, expected = expected << 1 | 1)
        assert_int_equal(ak_first_bits(count), expected);
}

TEST(a_run_of_digits_ends_at_any_other_byte)
{
    rng random = {3};
    for (unsigned stop = 0; stop < 256; stop++) {
        for (size_t at = 0; at <= 16; at++) {
            uint8_t text[17];
            for (size_t i = 0; i < sizeof text; i++)
                text[i] = (uint8_t)('0' + rng_below(&random, 10));
            text[at] = (uint8_t)stop;
            unsigned count = 0;
            uint64_t expected = 0;
            while (count < 16 && text[count] >= '0' && text[count] <= '9')
                expected = expected * 10 + (text[count++] - '0');
            EACH_VARIANT (it) {
                uint64_t value;
                assert_int_equal(it->take_digits16(text, &value), count);
                assert_int_equal(value, expected);
            }
        }
    }
}

static void check_digits(uint32_t first, uint32_t second, size_t skip)
{
    char text[40];
    FORMAT(text, "%08u%08u%016d", first, second, 0);
    unsigned before_zeros = 16;
    while (before_zeros && text[before_zeros - 1] == '0')
        before_zeros--;
    EACH_VARIANT (it) {
        uint8_t out[16];
        CHECK(it->digits16(out, first, second, skip) == before_zeros, "%s: %s", it->name, text);
        CHECK_SAME(((ak_view){out, 16}), ((ak_view){(const uint8_t *)text + skip, 16}));
    }
    assert_int_equal(ak_digits8(first) | AK_ASCII_ZEROS, ak_load64((const uint8_t *)text));
}

TEST(digits_match_printf)
{
    /* A reciprocal that is too coarse fails first on either side of a multiple. */
    for (uint32_t four = 0; four < 10000; four++) {
        check_digits(four * 10000, four * 10000 + 9999, four % 16);
        check_digits(four * 10000 + 9999, four * 10000, four % 16);
        check_digits(four, 0, 0);
        check_digits(four * 10001, four, 0);
    }
    rng random = {4};
    for (size_t i = 0; i < 50000; i++) {
        uint64_t unit = ak_powers_of_ten[rng_below(&random, 16)];
        uint64_t value = rng_below(&random, ak_powers_of_ten[16]) / unit * unit;
        check_digits((uint32_t)(value / 100000000), (uint32_t)(value % 100000000), i % 16);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(comparisons_see_every_byte_in_every_place),
        cmocka_unit_test(padded_copies_overrun_by_a_vector_at_most),
        cmocka_unit_test(first_bits_counts_from_the_lowest),
        cmocka_unit_test(a_run_of_digits_ends_at_any_other_byte),
        cmocka_unit_test(digits_match_printf),
    };
    return RUN_TESTS(tests);
}
