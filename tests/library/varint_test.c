#include "base/varint.h"
#include "tests/library/support.h"

static void check_varint(uint64_t value)
{
    uint8_t expected[AK_VARINT_MAX_BYTES];
    size_t size = 0;
    uint64_t rest = value;
    for (; rest > 127; rest /= 128)
        expected[size++] = (uint8_t)(128 + rest % 128);
    expected[size++] = (uint8_t)rest;

    uint8_t bytes[AK_VARINT_MAX_BYTES];
    CHECK_SAME(ak_view_between(bytes, ak_put_varint(bytes, value)), ((ak_view){expected, size}));
    assert_int_equal(ak_varint_size(value), size);
    /* What follows must not leak into the value. */
    memset(bytes + size, 0xff, sizeof bytes - size);
    uint64_t read;
    assert_ptr_equal(ak_take_varint(bytes, &read), bytes + size);
    assert_int_equal(read, value);
    int64_t small;
    assert_ptr_equal(ak_take_small_long(bytes, &small), bytes + size);
    assert_int_equal(ak_zigzag(small), value);
}

TEST(zigzag_is_as_the_specification_lists_it)
{
    static const struct {
        int64_t value;
        uint64_t code;
    } cases[] = {{0, 0},
                 {-1, 1},
                 {1, 2},
                 {-2, 3},
                 {-64, 127},
                 {64, 128},
                 {INT64_MAX, UINT64_MAX - 1},
                 {INT64_MIN, UINT64_MAX}};
    for (size_t i = 0; i < AK_COUNT(cases); i++) {
        assert_int_equal(ak_zigzag(cases[i].value), cases[i].code);
        assert_int_equal(ak_unzigzag(cases[i].code), cases[i].value);
    }
}

TEST(every_width_matches_a_plain_loop)
{
    for (unsigned bit = 0; bit < 64; bit++) {
        check_varint(UINT64_C(1) << bit);
        check_varint(UINT64_MAX >> bit);
    }
    rng random = {1};
    for (unsigned i = 0; i < 100000; i++)
        check_varint(rng_next(&random) >> i % 64);
}

TEST(more_than_64_bits_is_refused)
{
    uint8_t bytes[AK_VARINT_MAX_BYTES];
    uint64_t value;
    memset(bytes, 0x80, sizeof bytes);
    for (unsigned last = 0; last < 256; last++) {
        bytes[9] = (uint8_t)last;
        assert_ptr_equal(ak_take_varint(bytes, &value), last <= 1 ? bytes + 10 : NULL);
    }
}

TEST(a_length_must_lie_within_the_input)
{
    uint8_t bytes[16] = {6, 'a', 'b', 'c'};
    ak_view view = {0};
    assert_ptr_equal(ak_take_sized(bytes, bytes + 4, &view), bytes + 4);
    CHECK_SAME(view, ak_view_of("abc"));
    assert_null(ak_take_sized(bytes, bytes + 3, &view));
    ak_put_long(bytes, -1);
    assert_null(ak_take_sized(bytes, bytes + 16, &view));
    ak_put_long(bytes, INT64_MAX);
    assert_null(ak_take_sized(bytes, bytes + 16, &view));
    ak_put_long(bytes, 0);
    assert_null(ak_take_sized(bytes, bytes, &view));
}

TEST(a_gap_grows_or_shrinks_to_fit_its_length)
{
    static const size_t sizes[] = {0, 1, 63, 64, 8191, 8192};
    static uint8_t content[8192];
    static uint8_t bytes[sizeof content + 16];
    rng_fill(&(rng){2}, content, sizeof content);
    for (size_t gap = 1; gap <= 3; gap++) {
        for (size_t i = 0; i < AK_COUNT(sizes); i++) {
            uint8_t *end = ak_put_bytes(bytes + gap, content, sizes[i]);
            end = ak_fill_gap_with_size(bytes, gap, end);
            ak_view view = {0};
            assert_ptr_equal(ak_take_sized(bytes, end, &view), end);
            CHECK_SAME(view, ((ak_view){content, sizes[i]}));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(zigzag_is_as_the_specification_lists_it),
        cmocka_unit_test(every_width_matches_a_plain_loop),
        cmocka_unit_test(more_than_64_bits_is_refused),
        cmocka_unit_test(a_length_must_lie_within_the_input),
        cmocka_unit_test(a_gap_grows_or_shrinks_to_fit_its_length),
    };
    return RUN_TESTS(tests);
}
