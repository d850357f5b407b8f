#include "base/names.h"
#include "tests/library/support.h"

/* Copies the name, and leaves other bytes than the stored name has after it. */
static uint32_t find(const ak_names *names, ak_view name)
{
    uint8_t copy[64];
    memset(copy, '#', sizeof copy);
    memcpy(copy, name.bytes, name.size);
    return ak_names_find(names, (ak_view){copy, name.size});
}

TEST(tables_of_any_size_find_their_names_and_no_others)
{
    for (uint32_t count = 0; count < 3000; count = 2 * count + 1) {
        ak_arena arena = {0};
        ak_names names;
        char text[48];
        assert_true(ak_names_init(&names, &arena, count));
        for (uint32_t i = 0; i < count; i++) {
            ak_view name = ak_arena_copy(&arena, FORMAT(text, "%0*u", (int)(i % 40), i));
            assert_true(ak_names_add(&names, name, i));
        }
        for (uint32_t i = 0; i < 2 * count + 1; i++)
            assert_int_equal(find(&names, FORMAT(text, "%0*u", (int)(i % 40), i)),
                             i < count ? i : AK_NOT_FOUND);
        ak_arena_clear(&arena);
    }
}

/* Zero bytes are the hard case, since the first word of a short name is filled with them. */
TEST(every_byte_and_the_length_count)
{
    enum { LONGEST = 40 };
    uint8_t zeros[LONGEST] = {0};
    ak_arena arena = {0};
    ak_names names;
    assert_true(ak_names_init(&names, &arena, LONGEST));
    for (uint32_t size = 0; size < LONGEST; size++)
        assert_true(ak_names_add(&names, ak_arena_copy(&arena, (ak_view){zeros, size}), size));
    for (uint32_t size = 0; size < LONGEST; size++) {
        assert_int_equal(find(&names, (ak_view){zeros, size}), size);
        for (size_t at = 0; at < size; at++) {
            zeros[at] = 1;
            assert_int_equal(find(&names, (ak_view){zeros, size}), AK_NOT_FOUND);
            zeros[at] = 0;
        }
    }
    ak_arena_clear(&arena);
}

TEST(a_repeated_name_keeps_its_first_position)
{
    ak_arena arena = {0};
    ak_names names;
    assert_true(ak_names_init(&names, &arena, 2));
    assert_true(ak_names_add(&names, ak_arena_copy(&arena, ak_view_of("id")), 0));
    assert_false(ak_names_add(&names, ak_arena_copy(&arena, ak_view_of("id")), 1));
    assert_int_equal(find(&names, ak_view_of("id")), 0);
    ak_arena_clear(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tables_of_any_size_find_their_names_and_no_others),
        cmocka_unit_test(every_byte_and_the_length_count),
        cmocka_unit_test(a_repeated_name_keeps_its_first_position),
    };
    return RUN_TESTS(tests);
}
