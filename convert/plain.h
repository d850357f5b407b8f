/* Booleans, numbers and times to and from their usual text, which JSON and CSV share. Each may read
 * into the padding, and writes a few dozen bytes at most; the caller checks both. */
#ifndef AK_CONVERT_PLAIN_H
#define AK_CONVERT_PLAIN_H

#include "base/real_text.h"
#include "convert/cursor.h"
#include "schema/wire.h"

AK_INLINE ak_cursor ak_print_boolean(ak_cursor at)
{
    static const uint8_t words[2][8] = {"false", "true"};
    uint8_t value = *at.in;
    memcpy(at.out, words[value & 1], sizeof words[0]);
    return (ak_cursor){value <= 1 ? at.in + 1 : NULL, at.out + strlen("false") - (value & 1)};
}

AK_INLINE ak_cursor ak_print_whole(ak_cursor at, ak_kind kind)
{
    int64_t value;
    at.in = ak_take_whole(at.in, kind, &value);
    return (ak_cursor){at.in, ak_put_integer(at.out, value)};
}

AK_INLINE uint8_t *ak_put_quote(uint8_t *out, bool quotes)
{
    *out = '"';
    return out + quotes;
}

/* In these two, `quotes` is for text that is no number. */
AK_INLINE ak_cursor ak_print_real(ak_cursor at, ak_kind kind, bool quotes)
{
    float narrow;
    double wide;
    memcpy(&narrow, at.in, sizeof narrow);
    memcpy(&wide, at.in, sizeof wide);
    wide = kind == AK_FLOAT ? narrow : wide;
    at.in += kind == AK_FLOAT ? sizeof narrow : sizeof wide;
    if (AK_UNLIKELY(!isfinite(wide)))
        at.out = ak_put_quote(
            (uint8_t *)stpcpy((char *)ak_put_quote(at.out, quotes), ak_nonfinite_name(wide)),
            quotes);
    else
        at.out = kind == AK_FLOAT ? ak_put_float(at.out, narrow) : ak_put_double(at.out, wide);
    return at;
}

/* A time that has no text prints as its number. */
AK_INLINE ak_cursor ak_print_time(ak_cursor at, const ak_type *type, bool quotes)
{
    int64_t value;
    at.in = ak_take_whole(at.in, type->kind, &value);
    uint8_t *end = ak_put_time(ak_put_quote(at.out, quotes), type->clock, value);
    return (ak_cursor){at.in, end ? ak_put_quote(end, quotes) : ak_put_integer(at.out, value)};
}

/* The rest give a NULL `in` for any other spelling. What follows the value is not looked at. */
AK_INLINE ak_cursor ak_try_boolean(ak_cursor at)
{
    bool truth = *at.in == 't';
    *at.out = truth;
    /* Both words end in four bytes that differ only by a choice, so there is no branch. */
    uint32_t tail = ak_load32((const uint8_t *)(truth ? "true" : "alse"));
    bool valid = (truth | (*at.in == 'f')) & (ak_load32(at.in + !truth) == tail);
    return (ak_cursor){valid ? at.in + strlen("false") - truth : NULL, at.out + 1};
}

AK_INLINE ak_cursor ak_try_whole(ak_cursor at, ak_kind kind)
{
    int64_t value = 0;
    at.in = ak_take_integer(at.in, &value);
    if (kind == AK_INT && value != (int32_t)value)
        at.in = NULL;
    return (ak_cursor){at.in, ak_put_long(at.out, value)};
}

AK_INLINE ak_cursor ak_try_real(ak_cursor at, ak_kind kind)
{
    float narrow = 0;
    double wide = 0;
    at.in = kind == AK_FLOAT ? ak_take_float(at.in, &narrow) : ak_take_double(at.in, &wide);
    at.out = kind == AK_FLOAT ? ak_put_bytes(at.out, &narrow, sizeof narrow)
                              : ak_put_bytes(at.out, &wide, sizeof wide);
    return at;
}

#endif
