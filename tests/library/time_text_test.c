#include "base/time_text.h"
#include "base/vector.h"
#include "tests/library/support.h"
#include <time.h>

enum { FIRST_DAY = -719162, LAST_DAY = 2932896, DAY_SECONDS = 86400 };

static const ak_clock date = {.has_date = true};
static const ak_clock time_of_day = {.has_time = true, .places = 3};
static const ak_clock instant = {true, true, true, 3};
static const ak_clock local = {true, true, false, 3};
static const ak_clock nanos = {true, true, true, 9};

static void check_both_ways(ak_clock clock, int64_t value, ak_view text)
{
    uint8_t out[AK_TIME_ROOM];
    const uint8_t *end = ak_put_time(out, clock, value);
    CHECK(end, "%s was not written", text.bytes);
    CHECK_SAME(ak_view_between(out, end), text);
    int64_t read;
    CHECK(ak_time_parse(text, clock, false, &read) == AK_FITS && read == value, "misread %s",
          text.bytes);
}

TEST(dates_match_gmtime)
{
    /* Every day of one 400-year cycle, and a stride through the rest. */
    for (int64_t day = FIRST_DAY; day <= LAST_DAY; day += day > -73100 && day < 73100 ? 1 : 97) {
        struct tm t;
        char text[64];
        gmtime_r(&(time_t){day * DAY_SECONDS}, &t);
        check_both_ways(date, day,
                        FORMAT(text, "%04d-%02d-%02d", t.tm_year + 1900, t.tm_mon + 1, t.tm_mday));
    }
}

TEST(timestamps_and_offsets_match_timegm)
{
    rng random = {1};
    for (unsigned i = 0; i < 60000; i++) {
        ak_clock clock = {true, true, true, (uint8_t)(3 + i % 3 * 3)};
        int64_t unit = (int64_t)ak_powers_of_ten[clock.places];
        struct tm t = {0};
        /* Nanoseconds reach from 1677 to 2262. */
        t.tm_year = clock.places == 9 ? (int)rng_below(&random, 580) - 220
                                      : (int)rng_below(&random, 9997) - 1898;
        t.tm_sec = (int)rng_below(&random, (size_t)365 * DAY_SECONDS);
        int64_t fraction = (int64_t)rng_below(&random, (size_t)unit);
        int64_t value = timegm(&t) * unit + fraction;

        char bare[64];
        char text[80];
        FORMAT(bare, "%04d-%02d-%02dT%02d:%02d:%02d.%0*" PRId64, t.tm_year + 1900, t.tm_mon + 1,
               t.tm_mday, t.tm_hour, t.tm_min, t.tm_sec, clock.places, fraction);
        check_both_ways(clock, value, FORMAT(text, "%sZ", bare));

        int east = (int)rng_below(&random, 2 * 1439 + 1) - 1439;
        int64_t read;
        FORMAT(text, "%s%c%02d:%02d", bare, east < 0 ? '-' : '+', abs(east) / 60, abs(east) % 60);
        assert_int_equal(ak_time_parse(ak_view_of(text), clock, false, &read), AK_FITS);
        CHECK(read == value - unit * 60 * east, "misread %s", text);

        clock.has_zone = false;
        check_both_ways(clock, value, ak_view_of(bare));
    }
}

TEST(each_range_ends_where_it_should)
{
    check_both_ways(date, FIRST_DAY, ak_view_of("0001-01-01"));
    check_both_ways(date, LAST_DAY, ak_view_of("9999-12-31"));
    check_both_ways(time_of_day, 0, ak_view_of("00:00:00.000"));
    check_both_ways(time_of_day, 86399999, ak_view_of("23:59:59.999"));
    check_both_ways(nanos, INT64_MIN, ak_view_of("1677-09-21T00:12:43.145224192Z"));
    check_both_ways(nanos, INT64_MAX, ak_view_of("2262-04-11T23:47:16.854775807Z"));
    uint8_t out[AK_TIME_ROOM];
    assert_null(ak_put_time(out, date, FIRST_DAY - 1));
    assert_null(ak_put_time(out, date, LAST_DAY + 1));
    assert_null(ak_put_time(out, time_of_day, -1));
    assert_null(ak_put_time(out, time_of_day, 86400000));
    assert_null(ak_put_time(out, instant, INT64_MIN));
}

TEST(refusals_say_why)
{
    const struct {
        const char *text;
        ak_clock clock;
        ak_fit fit;
    } cases[] = {
        {"", date, AK_MALFORMED},
        {"1900-02-29", date, AK_MALFORMED},
        {"2024-04-31", date, AK_MALFORMED},
        {"2024-13-01", date, AK_MALFORMED},
        {"0000-01-01", date, AK_MALFORMED},
        {"2024-01-01T", date, AK_MALFORMED},
        {"24:00:00", time_of_day, AK_MALFORMED},
        {"12:00:00.", time_of_day, AK_MALFORMED},
        {"12:00:00.0001", time_of_day, AK_TOO_FINE},
        {"2024-01-01T00:00:00", instant, AK_NO_ZONE},
        {"2024-01-01T00:00:00Z", local, AK_HAS_ZONE},
        {"2262-04-11T23:47:16.854775808Z", nanos, AK_TOO_LARGE},
    };
    for (size_t i = 0; i < AK_COUNT(cases); i++) {
        int64_t value;
        ak_fit fit = ak_time_parse(ak_view_of(cases[i].text), cases[i].clock, false, &value);
        CHECK(fit == cases[i].fit, "\"%s\" gave %d", cases[i].text, fit);
    }
}

TEST(other_spellings_mean_the_same)
{
    static const char *const spellings[] = {"1970-01-01 00:01:00Z",        "1970-01-01t00:01z",
                                            "1970-01-01T00:01:00.000000Z", "1970-01-01T01:01:00+01",
                                            "1969-12-31T22:31-0130",       "1970-01-01T00:01:00"};
    for (size_t i = 0; i < AK_COUNT(spellings); i++) {
        int64_t value;
        ak_fit fit = ak_time_parse(ak_view_of(spellings[i]), instant, true, &value);
        CHECK(fit == AK_FITS && value == 60000, "%s", spellings[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dates_match_gmtime),
        cmocka_unit_test(timestamps_and_offsets_match_timegm),
        cmocka_unit_test(each_range_ends_where_it_should),
        cmocka_unit_test(refusals_say_why),
        cmocka_unit_test(other_spellings_mean_the_same),
    };
    return RUN_TESTS(tests);
}
