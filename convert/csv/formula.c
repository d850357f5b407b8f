#include "convert/csv/formula.h"

#include "base/integer_text.h"
#include "base/numeral.h"

static bool is_one_of(uint8_t byte, const char *set)
{
    return byte && strchr(set, byte);
}

/* Such as -1.5e3 or +1 (555) 010-0199, which call no function and name no cell. */
static bool is_number_or_phone(ak_view text)
{
    size_t at = 1;
    while (at < text.size && (ak_is_digit(text.bytes[at]) || is_one_of(text.bytes[at], " ().,-")))
        at++;
    return at == text.size || ak_numeral_parse(text, &(ak_numeral){0});
}

bool ak_csv_is_formula(ak_view text)
{
    const uint8_t *in = text.bytes;
    const uint8_t *end = in + text.size;
    while (in < end && *in == '\'')
        in++;
    if (in < end && (*in == '\t' || *in == '\r'))
        return true;
    /* Some spreadsheets trim a cell before they look at it. */
    while (in < end && is_one_of(*in, " \t\r\n"))
        in++;
    return in < end && is_one_of(*in, "=@+-") &&
           (*in == '=' || *in == '@' || !is_number_or_phone(ak_view_between(in, end)));
}
