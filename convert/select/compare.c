#include "convert/select/compare.h"

#include "base/decimal.h"
#include "base/real_text.h"
#include "schema/wire.h"
#include <strings.h>

#define ORDER_OF(a, b) ((a) < (b) ? AK_LESS : (a) > (b) ? AK_GREATER : AK_EQUAL)

enum { DAY_SECONDS = 24 * 60 * 60 };

static bool is_exact_number(ak_form form)
{
    return form == AK_FORM_INT || form == AK_FORM_LONG || form == AK_FORM_DECIMAL ||
           form == AK_FORM_BIG_DECIMAL;
}

static uint8_t *encode(uint8_t *out, ak_literal *literal, ak_view text, ak_error *error)
{
    const ak_type *type = literal->type;
    if (literal->form == AK_FORM_BOOLEAN) {
        *out = ak_view_is(text, "true");
        if (*out || ak_view_is(text, "false"))
            return out + 1;
        ak_error_set(error, AK_BAD_DATA, "\"%s\" is not true or false", ak_excerpt_of(text).text);
        return NULL;
    }
    /* A year alone would otherwise be taken for a count of days or ticks. */
    if (literal->is_number && ak_form_takes_numbers(literal->form) && literal->form != AK_FORM_TIME)
        return ak_scalar_read_number(out, type, literal->form, &literal->number, error);
    uint8_t midnight[AK_PADDING] = "YYYY-MM-DDT00:00";
    if (type->clock.has_date && type->clock.has_time && text.size == strlen("YYYY-MM-DD")) {
        text = ak_view_of(memcpy(midnight, text.bytes, text.size));
        literal->later_ticks = DAY_SECONDS * ak_powers_of_ten[type->clock.places] - 1;
    }
    return ak_scalar_read_text(out, type, literal->form, text, (ak_scalar_rules){true, true},
                               error);
}

static ak_status read_part(ak_arena *arena, ak_literal *literal, ak_view text, ak_error *error)
{
    static const ak_type bytes = {.kind = AK_BYTES, .name = {(const uint8_t *)"bytes", 5}};
    ak_form form = literal->form;
    literal->content = text;
    if (form == AK_FORM_STRING || form == AK_FORM_ENUM || form == AK_FORM_UUID_STRING)
        return AK_OK;
    if (form < AK_FORM_BASE64 || form > AK_FORM_LATIN1)
        return ak_error_set(error, AK_BAD_USAGE, "~ looks in text, bytes, arrays and maps, not %s",
                            ak_describe(literal->type).text);
    uint8_t *out = ak_arena_take(arena, 1, text.size + AK_SCALAR_ROOM);
    if (!out)
        return ak_error_no_memory(error);
    const uint8_t *end = ak_scalar_read_text(out, &bytes, form, text, (ak_scalar_rules){0}, error);
    return end && ak_take_sized(out, end, &literal->content) ? AK_OK : error->status;
}

ak_status ak_literal_read(ak_arena *arena, ak_literal *literal, const ak_type *type,
                          const ak_dialect *dialect, ak_view text, bool contains, ak_error *error)
{
    *literal = (ak_literal){type, ak_form_of(type, dialect), .contains = contains};
    if (literal->form >= AK_FORM_DURATION)
        return ak_error_set(error, AK_BAD_USAGE, "%s has several parts; name one, or use jq",
                            ak_describe(type).text);
    uint8_t *out = ak_arena_take(arena, 1, text.size + type->size + AK_SCALAR_ROOM);
    if (!out || !(text = ak_arena_copy(arena, text)).bytes)
        return ak_error_no_memory(error);
    if (contains)
        return read_part(arena, literal, text, error);
    literal->is_number = ak_numeral_parse(text, &literal->number);
    const uint8_t *end = encode(out, literal, text, error);
    literal->by_digits = literal->is_number && is_exact_number(literal->form) &&
                         (!end || type->logical == AK_BIG_DECIMAL);
    if (!end)
        return literal->by_digits ? AK_OK : error->status;
    literal->encoded = ak_view_between(out, end);
    if (type->kind == AK_INT || type->kind == AK_LONG || type->kind == AK_ENUM)
        ak_take_long(out, &literal->whole);
    else if (type->kind >= AK_BYTES)
        ak_take_content(out, end, type, &literal->content);
    return AK_OK;
}

static int sign_of(const ak_numeral *number)
{
    return number->significant == 0 ? 0 : number->negative ? -1 : 1;
}

static ak_order compare_digits(ak_view text, const ak_numeral *b)
{
    ak_numeral a;
    if (!ak_numeral_parse(text, &a))
        return AK_UNREADABLE;
    int sign = sign_of(&a);
    if (sign == 0 || sign != sign_of(b))
        return ORDER_OF(sign, sign_of(b));
    int64_t longer = ak_numeral_last_place(&a) + (int64_t)a.significant -
                     (ak_numeral_last_place(b) + (int64_t)b->significant);
    for (size_t at = 0; !longer && at < ak_max(a.significant, b->significant); at += 18)
        longer = (int64_t)ak_numeral_digits(&a, at, 18) - (int64_t)ak_numeral_digits(b, at, 18);
    return ORDER_OF(sign * longer, 0);
}

static ak_order compare_bytes(ak_view a, ak_view b)
{
    int difference = memcmp(a.bytes, b.bytes, ak_min(a.size, b.size));
    return difference ? ORDER_OF(difference, 0) : ORDER_OF(a.size, b.size);
}

/* Both are big-endian two's complement, where no bytes are zero. */
static ak_order compare_unscaled(ak_view a, ak_view b)
{
    size_t size = ak_max(a.size, b.size);
    uint8_t a_sign = a.size && a.bytes[0] & 0x80 ? 0xff : 0;
    uint8_t b_sign = b.size && b.bytes[0] & 0x80 ? 0xff : 0;
    if (a_sign != b_sign)
        return a_sign ? AK_LESS : AK_GREATER;
    for (size_t left = size; left; left--) {
        uint8_t a_byte = left > a.size ? a_sign : a.bytes[a.size - left];
        uint8_t b_byte = left > b.size ? b_sign : b.bytes[b.size - left];
        if (a_byte != b_byte)
            return ORDER_OF(a_byte, b_byte);
    }
    return AK_EQUAL;
}

static ak_order find_in(ak_view text, ak_view part)
{
    return memmem(text.bytes, text.size, part.bytes, part.size) ? AK_EQUAL : AK_UNLIKE;
}

static ak_order compare_content(const ak_literal *literal, ak_view content, ak_buffer *scratch)
{
    if (literal->contains)
        return find_in(content, literal->content);
    if (literal->by_digits) {
        scratch->size = 0;
        return ak_scalar_write_ascii(scratch, literal->type, literal->form, content)
                   ? compare_digits(ak_buffer_view(scratch), &literal->number)
                   : AK_UNREADABLE;
    }
    if (literal->form == AK_FORM_DECIMAL)
        return compare_unscaled(content, literal->content);
    if (literal->form == AK_FORM_UUID_STRING && content.size == literal->content.size) {
        int difference = strncasecmp((const char *)content.bytes,
                                     (const char *)literal->content.bytes, content.size);
        return ORDER_OF(difference, 0);
    }
    return compare_bytes(content, literal->content);
}

static double real_at(const uint8_t *in, ak_kind kind)
{
    float narrow;
    double wide;
    memcpy(&narrow, in, sizeof narrow);
    memcpy(&wide, in, sizeof wide);
    return kind == AK_FLOAT ? narrow : wide;
}

ak_order ak_literal_compare(const ak_literal *literal, const uint8_t *in, const uint8_t *end,
                            ak_buffer *scratch)
{
    const ak_type *type = literal->type;
    int64_t whole;
    size_t symbol;
    ak_view content;
    uint8_t digits[AK_INTEGER_ROOM + AK_PADDING];
    switch (type->kind) {
    case AK_BOOLEAN:
        return *in <= 1 ? ORDER_OF(*in, *literal->encoded.bytes) : AK_UNREADABLE;
    case AK_INT:
    case AK_LONG:
        if (!ak_take_whole(in, type->kind, &whole))
            return AK_UNREADABLE;
        if (literal->by_digits)
            return compare_digits(ak_view_between(digits, ak_put_integer(digits, whole)),
                                  &literal->number);
        return whole < literal->whole                                              ? AK_LESS
               : (uint64_t)whole - (uint64_t)literal->whole > literal->later_ticks ? AK_GREATER
                                                                                   : AK_EQUAL;
    case AK_FLOAT:
    case AK_DOUBLE: {
        double a = real_at(in, type->kind);
        double b = real_at(literal->encoded.bytes, type->kind);
        return isnan(a) == isnan(b) ? ORDER_OF(a, b) : AK_UNLIKE;
    }
    case AK_ENUM:
        if (!ak_take_position(in, type, &symbol))
            return AK_UNREADABLE;
        return literal->contains ? find_in(type->members[symbol].name, literal->content)
                                 : ORDER_OF((int64_t)symbol, literal->whole);
    default:
        return ak_take_content(in, end, type, &content) ? compare_content(literal, content, scratch)
                                                        : AK_UNREADABLE;
    }
}
