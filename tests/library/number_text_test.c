/* Integers and reals to and from text, against libc, in every instruction set. */
#include "base/numeral.h"
#include "base/real_text.h"
#include "tests/library/support.h"
#include "tests/library/variant.h"
#include <float.h>

static void check_integer(int64_t value)
{
    char text[AK_PADDING] = "";
    ak_view expected = FORMAT(text, "%" PRId64, value);
    EACH_VARIANT (it) {
        uint8_t out[AK_INTEGER_ROOM];
        CHECK_SAME(ak_view_between(out, it->put_integer(out, value)), expected);
        int64_t read;
        const uint8_t *end = it->take_integer(expected.bytes, &read);
        CHECK(end ? end == expected.bytes + expected.size && read == value : value == INT64_MIN,
              "%s misread %s", it->name, text);
    }
    ak_numeral numeral;
    int64_t read;
    assert_true(ak_numeral_scan(expected, &numeral));
    assert_int_equal(ak_numeral_to_long(&numeral, &read), AK_FITS);
    assert_int_equal(read, value);
}

TEST(integers_match_printf)
{
    check_integer(INT64_MIN);
    check_integer(INT64_MAX);
    for (size_t power = 0; power < 19; power++) {
        for (int64_t near = -1; near <= 1; near++) {
            check_integer((int64_t)ak_powers_of_ten[power] + near);
            check_integer(near - (int64_t)ak_powers_of_ten[power]);
        }
    }
    rng random = {1};
    for (int i = 0; i < 100000; i++)
        check_integer(rng_long(&random));
}

TEST(the_quick_readers_decline_what_is_not_plain)
{
    static const char never[][AK_PADDING] = {"",
                                             "-",
                                             "+1",
                                             "01",
                                             "-01",
                                             "1.",
                                             ".5",
                                             "1e3",
                                             "1.5E3",
                                             "x",
                                             "18446744073709551617",
                                             "1234567890123456789012345678901234567890"};
    static const char not_integers[][AK_PADDING] = {"1.0", "9223372036854775808",
                                                    "-9223372036854775809"};
    int64_t whole;
    double wide;
    float narrow;
    EACH_VARIANT (it) {
        for (size_t i = 0; i < AK_COUNT(never); i++) {
            const uint8_t *in = (const uint8_t *)never[i];
            CHECK(!it->take_integer(in, &whole) && !it->take_double(in, &wide) &&
                      !it->take_float(in, &narrow),
                  "%s took \"%s\"", it->name, never[i]);
        }
        for (size_t i = 0; i < AK_COUNT(not_integers); i++)
            assert_null(it->take_integer((const uint8_t *)not_integers[i], &whole));
    }
}

TEST(a_numeral_becomes_a_long_only_exactly)
{
    static const struct {
        const char *text;
        ak_fit fit;
        int64_t value;
    } cases[] = {
        {"1e3", AK_FITS, 1000},
        {"-7.000", AK_FITS, -7},
        {"1200e-2", AK_FITS, 12},
        {"0e99999999999999999999", AK_FITS, 0},
        {"-9.223372036854775808e18", AK_FITS, INT64_MIN},
        {"9223372036854775808", AK_TOO_LARGE, 0},
        {"1e19", AK_TOO_LARGE, 0},
        {"1e99999999999999999999", AK_TOO_LARGE, 0},
        {"1.5", AK_TOO_FINE, 0},
        {"1e-1", AK_TOO_FINE, 0},
    };
    for (size_t i = 0; i < AK_COUNT(cases); i++) {
        ak_numeral numeral;
        int64_t value;
        assert_true(ak_numeral_scan(ak_view_of(cases[i].text), &numeral));
        ak_fit fit = ak_numeral_to_long(&numeral, &value);
        CHECK(fit == cases[i].fit && (fit != AK_FITS || value == cases[i].value), "%s",
              cases[i].text);
    }
}

TEST(reals_have_a_point_or_an_exponent)
{
    static const struct {
        double value;
        const char *text;
    } cases[] = {
        {0.0, "0.0"},
        {-0.0, "-0.0"},
        {1, "1.0"},
        {0.1, "0.1"},
        {-12.5, "-12.5"},
        {0.0001, "0.0001"},
        {0.00001, "1e-5"},
        {1e15, "1000000000000000.0"},
        {1e16, "1e16"},
        {DBL_TRUE_MIN, "5e-324"},
        {-DBL_MAX, "-1.7976931348623157e308"},
    };
    EACH_VARIANT (it) {
        uint8_t out[AK_REAL_ROOM];
        for (size_t i = 0; i < AK_COUNT(cases); i++)
            CHECK_SAME(ak_view_between(out, it->put_double(out, cases[i].value)),
                       ak_view_of(cases[i].text));
        CHECK_SAME(ak_view_between(out, it->put_float(out, 0.1F)), ak_view_of("0.1"));
        CHECK_SAME(ak_view_between(out, it->put_float(out, FLT_MAX)), ak_view_of("3.4028235e38"));
    }
}

static double libc_read(const char *text, bool narrow)
{
    return narrow ? strtof(text, NULL) : strtod(text, NULL);
}

static void check_shortest(double value, bool narrow)
{
    if (!isfinite(value))
        return;
    EACH_VARIANT (it) {
        uint8_t out[AK_REAL_ROOM];
        *(narrow ? it->put_float(out, (float)value) : it->put_double(out, value)) = '\0';
        const char *text = (const char *)out;
        CHECK(libc_read(text, narrow) == value, "%s wrote %a as %s", it->name, value, text);
        ak_numeral numeral;
        CHECK(ak_numeral_scan(ak_view_of(text), &numeral) && numeral.text.size == strlen(text),
              "%s is not JSON", text);
        if (numeral.significant > 1) {
            char shorter[64];
            FORMAT(shorter, "%.*e", (int)numeral.significant - 2, value);
            CHECK(libc_read(shorter, narrow) != value, "%s would do for %s", shorter, text);
        }
    }
}

TEST(reals_are_the_shortest_text_that_libc_reads_back)
{
    rng random = {2};
    for (int i = 0; i < 30000; i++) {
        double wide;
        float narrow;
        rng_fill(&random, (uint8_t *)&wide, sizeof wide);
        rng_fill(&random, (uint8_t *)&narrow, sizeof narrow);
        check_shortest(wide, false);
        check_shortest(narrow, true);
        /* Random bits seldom give the sizes that are written with a point. */
        double usual = (double)rng_long(&random) / (double)ak_powers_of_ten[i % 20];
        check_shortest(usual, false);
        check_shortest((float)usual, true);
    }
}

static void check_against_dragonbox(double value)
{
    if (!isfinite(value) || value == 0)
        return;
    uint8_t expected[AK_REAL_ROOM];
    uint8_t *end = ak_put_scaled(ak_put_sign(expected, value < 0), ak_shortest_double(value));
    EACH_VARIANT (it) {
        uint8_t out[AK_REAL_ROOM];
        CHECK_SAME(ak_view_between(out, it->put_double(out, value)),
                   ak_view_between(expected, end));
    }
}

TEST(the_shortcuts_print_what_dragonbox_does)
{
    rng random = {5};
    for (int i = 0; i < 100000; i++) {
        double any;
        rng_fill(&random, (uint8_t *)&any, sizeof any);
        /* Short decimals and whole numbers are where the calls are close. */
        double digits = (double)rng_below(&random, ak_powers_of_ten[1 + i % 19]);
        double near[] = {any, digits / (double)ak_powers_of_ten[i % 11], ldexp(digits, i % 97 - 48),
                         pow(10, i % 631 - 323)};
        for (size_t j = 0; j < AK_COUNT(near); j++) {
            check_against_dragonbox(near[j]);
            check_against_dragonbox(nextafter(near[j], i % 2 ? INFINITY : 0));
        }
    }
}

TEST(reals_are_read_as_libc_reads_them)
{
    enum { ROUNDS = 100000 };
    rng random = {3};
    int declined = 0;
    for (int i = 0; i < ROUNDS; i++) {
        char text[AK_PADDING] = "";
        int places = 1 + i % 18;
        uint64_t whole = rng_below(&random, ak_powers_of_ten[rng_below(&random, 20 - places)]);
        ak_view view = FORMAT(text, "%s%" PRIu64 ".%0*zu", rng_below(&random, 2) ? "-" : "", whole,
                              places, rng_below(&random, ak_powers_of_ten[places]));
        EACH_VARIANT (it) {
            double wide;
            float narrow;
            const uint8_t *end = view.bytes + view.size;
            const uint8_t *wide_end = it->take_double(view.bytes, &wide);
            const uint8_t *narrow_end = it->take_float(view.bytes, &narrow);
            CHECK(!wide_end || (wide_end == end && wide == strtod(text, NULL)), "%s", text);
            CHECK(!narrow_end || (narrow_end == end && narrow == strtof(text, NULL)), "%s", text);
            declined += whole < ak_powers_of_ten[16] ? !wide_end + !narrow_end : 0;
        }
        char scaled[AK_PADDING];
        view = FORMAT(scaled, "%se%d", text, (int)rng_below(&random, 700) - 350);
        CHECK(ak_read_double(view.bytes, view.bytes + view.size) == strtod(scaled, NULL), "%s",
              scaled);
        CHECK(ak_read_float(view.bytes, view.bytes + view.size) == strtof(scaled, NULL), "%s",
              scaled);
    }
    assert_in_range(declined, 0, ROUNDS / 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_match_printf),
        cmocka_unit_test(the_quick_readers_decline_what_is_not_plain),
        cmocka_unit_test(a_numeral_becomes_a_long_only_exactly),
        cmocka_unit_test(reals_have_a_point_or_an_exponent),
        cmocka_unit_test(reals_are_the_shortest_text_that_libc_reads_back),
        cmocka_unit_test(the_shortcuts_print_what_dragonbox_does),
        cmocka_unit_test(reals_are_read_as_libc_reads_them),
    };
    return RUN_TESTS(tests);
}
