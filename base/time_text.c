#include "base/time_text.h"

#include "base/integer_text.h"

enum {
    DAY_SECONDS = 86400,
    FIRST_DAY = -719162, /* 0001-01-01 */
    LAST_DAY = 2932896,  /* 9999-12-31 */
    /* Counting from March puts the leap day last, so months follow a straight line. */
    DAYS_FROM_MARCH_OF_YEAR_0 = 719468,
    DAYS_IN_400_YEARS = 146097,
    DAYS_IN_4_YEARS = 1461,
};

/* Three numbers under 100 as "AA-BB-CC", all at once. 103/1024 is a tenth in that range. */
AK_INLINE uint8_t *put_pairs(uint8_t *out, uint64_t first, uint64_t second, uint64_t third,
                             const char zeros[8])
{
    uint64_t pairs = first | second << 24 | third << 48;
    uint64_t tens = (pairs * 103 >> 10) & 0x000f00000f00000fU;
    ak_store64(out, tens | (pairs - tens * 10) << 8 | ak_load64((const uint8_t *)zeros));
    return out + 8;
}

static uint8_t *put_date(uint8_t *out, int64_t days)
{
    uint32_t quarters = 4 * (uint32_t)(days + DAYS_FROM_MARCH_OF_YEAR_0) + 3;
    uint32_t in_century = (quarters % DAYS_IN_400_YEARS) | 3;
    uint32_t year = quarters / DAYS_IN_400_YEARS * 100 + in_century / DAYS_IN_4_YEARS;
    uint32_t fifths = in_century % DAYS_IN_4_YEARS / 4 * 5 + 2;
    uint32_t month = fifths / 153 + 3;
    year += month > 12;
    out[0] = (uint8_t)('0' + year / 1000);
    out[1] = (uint8_t)('0' + year / 100 % 10);
    return put_pairs(out + 2, year % 100, month > 12 ? month - 12 : month, fifths % 153 / 5 + 1,
                     "00-00-00");
}

static uint8_t *put_time_of_day(uint8_t *out, uint32_t seconds, uint64_t fraction, unsigned places)
{
    out = put_pairs(out, seconds / 3600, seconds / 60 % 60, seconds % 60, "00:00:00");
    *out++ = '.';
    return places <= 8 ? ak_put_digits8(out, (uint32_t)fraction, places)
                       : ak_put_digits(out, fraction, places);
}

AK_INLINE int64_t divide_down(int64_t value, int64_t divisor, uint64_t *remainder)
{
    int64_t rest = value % divisor;
    *remainder = (uint64_t)(rest < 0 ? rest + divisor : rest);
    return value / divisor - (rest < 0);
}

uint8_t *ak_put_time(uint8_t *out, ak_clock clock, int64_t value)
{
    uint64_t fraction = 0;
    uint64_t seconds = 0;
    if (clock.has_time) {
        /* A constant divisor needs only a multiplication. */
        value = clock.places == 3   ? divide_down(value, 1000, &fraction)
                : clock.places == 6 ? divide_down(value, 1000000, &fraction)
                                    : divide_down(value, 1000000000, &fraction);
        value = divide_down(value, DAY_SECONDS, &seconds);
    }
    if (clock.has_date ? value < FIRST_DAY || value > LAST_DAY : value != 0)
        return NULL;
    if (clock.has_date)
        out = put_date(out, value);
    if (clock.has_date && clock.has_time)
        *out++ = 'T';
    if (clock.has_time)
        out = put_time_of_day(out, (uint32_t)seconds, fraction, clock.places);
    *out = 'Z';
    return out + clock.has_zone;
}

/* `bad` stays set, so that the grammar reads straight down and is checked once. */
typedef struct scanner {
    const uint8_t *in;
    const uint8_t *end;
    bool bad;
} scanner;

AK_INLINE bool accept(scanner *text, uint8_t byte)
{
    bool found = text->in < text->end && *text->in == byte;
    text->in += found;
    return found;
}

AK_INLINE void expect(scanner *text, uint8_t byte)
{
    text->bad |= !accept(text, byte);
}

AK_INLINE int take_pair(scanner *text, int most)
{
    if (text->end - text->in < 2 || !ak_is_digit(text->in[0]) || !ak_is_digit(text->in[1])) {
        text->bad = true;
        return 0;
    }
    int value = (text->in[0] - '0') * 10 + text->in[1] - '0';
    text->in += 2;
    text->bad |= value > most;
    return value;
}

AK_INLINE int days_in_month(int year, int month)
{
    if (month == 2)
        return 28 + (year % 4 == 0 && (year % 100 != 0 || year % 400 == 0));
    return 30 + ((month + month / 8) & 1);
}

AK_INLINE int64_t take_date(scanner *text)
{
    int year = 100 * take_pair(text, 99);
    year += take_pair(text, 99);
    expect(text, '-');
    int month = take_pair(text, 12);
    expect(text, '-');
    int day = take_pair(text, days_in_month(year, month));
    text->bad |= year == 0 || month == 0 || day == 0;
    year -= month < 3;
    month += month < 3 ? 9 : -3;
    return year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day - 1 -
           DAYS_FROM_MARCH_OF_YEAR_0;
}

AK_INLINE int64_t take_fraction(scanner *text, unsigned places, bool *too_fine)
{
    uint64_t fraction = 0;
    size_t count = 0;
    for (; text->in < text->end && ak_is_digit(*text->in); text->in++, count++) {
        if (count < places)
            fraction = fraction * 10 + (*text->in - '0');
        else
            *too_fine |= *text->in != '0';
    }
    text->bad |= count == 0;
    return (int64_t)(fraction * ak_powers_of_ten[places - ak_min(count, places)]);
}

/* Z, +01, +0100 or +01:00, as seconds east of UTC. */
AK_INLINE int64_t take_zone(scanner *text)
{
    if (accept(text, 'Z') || accept(text, 'z'))
        return 0;
    bool west = accept(text, '-');
    if (!west)
        expect(text, '+');
    int64_t minutes = 60 * (int64_t)take_pair(text, 23);
    if (accept(text, ':') || text->in < text->end)
        minutes += take_pair(text, 59);
    return (west ? -60 : 60) * minutes;
}

ak_fit ak_time_parse(ak_view text, ak_clock clock, bool assume_utc, int64_t *value)
{
    scanner scan = {text.bytes, text.bytes + text.size, false};
    *value = clock.has_date ? take_date(&scan) : 0;
    if (!clock.has_time)
        return scan.bad || scan.in < scan.end ? AK_MALFORMED : AK_FITS;
    if (clock.has_date && !accept(&scan, 'T') && !accept(&scan, ' '))
        expect(&scan, 't');

    int64_t seconds = *value * DAY_SECONDS + 3600 * (int64_t)take_pair(&scan, 23);
    int64_t fraction = 0;
    bool too_fine = false;
    expect(&scan, ':');
    seconds += 60 * (int64_t)take_pair(&scan, 59);
    if (accept(&scan, ':')) {
        seconds += take_pair(&scan, 59);
        if (accept(&scan, '.'))
            fraction = take_fraction(&scan, clock.places, &too_fine);
    }
    bool zoned = scan.in < scan.end;
    if (zoned)
        seconds -= take_zone(&scan);

    if (scan.bad || scan.in < scan.end)
        return AK_MALFORMED;
    if (too_fine)
        return AK_TOO_FINE;
    if (zoned != clock.has_zone && (zoned || !assume_utc))
        return zoned ? AK_HAS_ZONE : AK_NO_ZONE;
    ak_int128 ticks = (ak_int128)seconds * (int64_t)ak_powers_of_ten[clock.places] + fraction;
    *value = (int64_t)ticks;
    return *value == ticks ? AK_FITS : AK_TOO_LARGE;
}
