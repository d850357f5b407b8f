/* Dates, times of day and timestamps as RFC 3339 text, in the proleptic Gregorian calendar. */
#ifndef AK_BASE_TIME_TEXT_H
#define AK_BASE_TIME_TEXT_H

#include "base/numeral.h"

/* The room that a writer needs, which is more than the 30 bytes that it keeps. */
enum { AK_TIME_ROOM = 48 };

/* What a number counts. A date counts days from 1970; the others count 10^-places seconds. */
typedef struct ak_clock {
    bool has_date;
    bool has_time;
    bool has_zone;
    uint8_t places; /* 3, 6 or 9 with a time */
} ak_clock;

/* Returns NULL for a value outside years 1 to 9999, or a time of day outside the day. */
uint8_t *ak_put_time(uint8_t *out, ak_clock clock, int64_t value);

/* Takes any offset, and a space for the T. With `assume_utc`, a missing zone is Z. */
ak_fit ak_time_parse(ak_view text, ak_clock clock, bool assume_utc, int64_t *value);

#endif
