/* Dates and times in local spellings. Each is rewritten as RFC 3339, which then has to be valid. */
#include "base/real_text.h"
#include "convert/csv/cell.h"
#include <stdio.h>
#include <strings.h>

enum {
    LONGEST = 64,
    DAY_MS = 86400000,
    EXCEL_DAY_OF_1970 = 25569,
    /* Excel has a 29 February 1900, so its days are right only from the next. */
    FIRST_RIGHT_EXCEL_DAY = 61,
    EXCEL_DAYS = 2958466,
};

typedef struct rewriting {
    const char *in;
    char *out;
    const char *refusal;
} rewriting;

static size_t take_number(rewriting *self, unsigned *value)
{
    size_t digits = 0;
    for (*value = 0; digits < 5 && ak_is_digit((uint8_t)*self->in); digits++)
        *value = 10 * *value + (unsigned)(*self->in++ - '0');
    return digits;
}

/* An English month, whole or in three letters. */
static bool take_month(rewriting *self, unsigned *month)
{
    static const char *const names[] = {"january",   "february", "march",    "april",
                                        "may",       "june",     "july",     "august",
                                        "september", "october",  "november", "december"};
    for (unsigned i = 0; i < AK_COUNT(names); i++) {
        size_t whole = strlen(names[i]);
        if (strncasecmp(self->in, names[i], 3) == 0) {
            self->in += strncasecmp(self->in, names[i], whole) == 0 ? whole : 3;
            *month = i + 1;
            return true;
        }
    }
    return false;
}

static bool rewrite_date(rewriting *self, ak_date_format format)
{
    unsigned parts[3];
    size_t digits[3] = {0};
    for (size_t i = 0; i < 3; i++) {
        size_t gap = i ? strspn(self->in, "/.-, ") : 0;
        self->in += gap;
        if (i && !gap)
            return false;
        if (i < 2 && take_month(self, &parts[i]))
            format = i == 0 ? AK_DATES_MONTH_FIRST : AK_DATES_DAY_FIRST;
        else if (!(digits[i] = take_number(self, &parts[i])))
            return false;
    }
    if (!digits[0] && !digits[1])
        return false;
    unsigned year = parts[2];
    unsigned month = parts[1];
    unsigned day = parts[0];
    bool order_known = format == AK_DATES_DAY_FIRST || format == AK_DATES_MONTH_FIRST;
    if (digits[0] == 4) {
        year = parts[0];
        day = parts[2];
    } else if (digits[2] != 4) {
        self->refusal = "is ambiguous, since its year needs four digits";
    } else if (!order_known && day <= 12 && month <= 12 && day != month) {
        self->refusal = "is ambiguous; say which comes first with --date-format dmy or mdy";
    } else if (order_known ? format == AK_DATES_MONTH_FIRST : month > 12) {
        month = parts[0];
        day = parts[1];
    }
    self->out += sprintf(self->out, "%04u-%02u-%02u", year, month, day);
    return true;
}

/* Such as 9:05, 21:05:30,5 or 9:05:30 PM, and then perhaps a zone. */
static bool rewrite_time(rewriting *self)
{
    unsigned hour;
    if (!take_number(self, &hour) || *self->in != ':')
        return false;
    const char *rest = self->in;
    size_t size = strspn(rest, "0123456789:.,");
    self->in += size + strspn(rest + size, " ");
    bool afternoon = strncasecmp(self->in, "PM", 2) == 0;
    if (afternoon || strncasecmp(self->in, "AM", 2) == 0) {
        if (hour < 1 || hour > 12)
            return false;
        hour = hour % 12 + 12 * afternoon;
        self->in += 2 + strspn(self->in + 2, " ");
    }
    char *start = self->out;
    self->out += sprintf(start, "%02u%.*s%s", hour, (int)size, rest,
                         strcmp(self->in, "UTC") == 0 ? "Z" : self->in);
    char *comma = strchr(start, ',');
    if (comma)
        *comma = '.';
    return true;
}

static bool rewrite(rewriting *self, ak_clock clock, ak_date_format format)
{
    if (clock.has_date && !rewrite_date(self, format))
        return false;
    self->in += clock.has_date ? strspn(self->in, "T, ") : 0;
    /* Spreadsheets add midnight to a date, and leave it off a timestamp. */
    if (!clock.has_time)
        return strspn(self->in, "0:.") == strlen(self->in);
    if (clock.has_date)
        self->out = stpcpy(self->out, *self->in ? "T" : "T00:00");
    return (clock.has_date && !*self->in) || rewrite_time(self);
}

static bool rewrite_excel_days(rewriting *self, ak_clock clock, const ak_numeral *number)
{
    double days = ak_read_double(number->text.bytes, number->text.bytes + number->text.size);
    if (clock.has_date ? days < FIRST_RIGHT_EXCEL_DAY || days >= EXCEL_DAYS : days < 0 || days >= 1)
        return false;
    int64_t ms = (int64_t)(days * DAY_MS + 0.5);
    if (!clock.has_time && ms % DAY_MS)
        return false;
    ms -= clock.has_date ? (int64_t)EXCEL_DAY_OF_1970 * DAY_MS : 0;
    uint8_t *end =
        ak_put_time((uint8_t *)self->out, (ak_clock){clock.has_date, clock.has_time, false, 3},
                    clock.has_time ? ms : ms / DAY_MS);
    self->out = end ? (char *)end : self->out;
    return end;
}

uint8_t *ak_cell_read_time(uint8_t *out, const ak_type *type, ak_view text,
                           const ak_cell_rules *rules, ak_error *error)
{
    char local[LONGEST + 1] = "";
    char standard[2 * LONGEST + AK_PADDING];
    uint8_t room[AK_LOCAL_NUMBER_BYTES + AK_PADDING];
    rewriting self = {local, standard, NULL};
    ak_view plain = text;
    ak_numeral number;
    bool rewritten = false;
    if (ak_cell_plain_number(&plain, rules, false, room) == AK_NUMBER_PLAIN &&
        ak_numeral_parse(plain, &number)) {
        if (rules->dates == AK_DATES_EPOCH)
            return ak_scalar_read_number(out, type, AK_FORM_TIME, &number, error);
        if (rules->dates != AK_DATES_EXCEL)
            self.refusal = "is ambiguous as a date or time; use --date-format excel for days from "
                           "1900, or --date-format epoch for the type's own count";
        else
            rewritten = rewrite_excel_days(&self, type->clock, &number);
    } else if (text.size <= LONGEST && !memchr(text.bytes, 0, text.size)) {
        memcpy(local, text.bytes, text.size);
        rewritten = rewrite(&self, type->clock, rules->dates);
    }
    if (self.refusal) {
        ak_error_set(error, AK_BAD_DATA, "\"%s\" %s", ak_excerpt_of(text).text, self.refusal);
        return NULL;
    }
    return ak_scalar_read_text(
        out, type, AK_FORM_TIME,
        rewritten ? (ak_view){(uint8_t *)standard, (size_t)(self.out - standard)} : text,
        rules->scalar, error);
}
