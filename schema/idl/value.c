/* Defaults and the values of annotations: JSON, but with Java's literals for strings and numbers.
 */
#include "schema/idl/lexer.h"

#include "base/real_text.h"
#include "base/utf8.h"
#include "schema/emit.h"
#include <ctype.h>
#include <errno.h>
#include <locale.h>
#include <stdlib.h>

enum { NO_CHARACTER = 0x110000 };

/* The string's closing quote ends any run of digits. */
static uint32_t take_code_unit(const uint8_t **at)
{
    char digits[5] = {0};
    if ((*at)[0] != '\\' || (*at)[1] != 'u')
        return NO_CHARACTER;
    for (size_t i = 0; i < 4; i++) {
        if (!isxdigit((*at)[2 + i]))
            return NO_CHARACTER;
        digits[i] = (char)(*at)[2 + i];
    }
    *at += 6;
    return (uint32_t)strtoul(digits, NULL, 16);
}

static uint32_t take_unicode_escape(const uint8_t **at)
{
    uint32_t high = take_code_unit(at);
    if (high < 0xd800 || high > 0xdfff)
        return high;
    uint32_t low = take_code_unit(at);
    return high < 0xdc00 && low >= 0xdc00 && low <= 0xdfff
               ? 0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00)
               : NO_CHARACTER;
}

static uint32_t take_escape(const uint8_t **at)
{
    static const char letters[] = "nrbft\\'\"/";
    if ((*at)[1] == 'u')
        return take_unicode_escape(at);
    const uint8_t *first = ++*at;
    const char *letter = memchr(letters, *first, sizeof letters - 1);
    if (letter) {
        ++*at;
        return (uint8_t) "\n\r\b\f\t\\'\"/"[letter - letters];
    }
    uint32_t code = 0;
    while (*at < first + 3 && **at >= '0' && **at <= '7' && code < 040)
        code = 8 * code + (*(*at)++ - '0');
    return *at > first ? code : NO_CHARACTER;
}

static json_t *checked(ak_lexer *lexer, json_t *json)
{
    if (ak_lexer_check(lexer, json != NULL) && !lexer->failed)
        return json;
    json_decref(json);
    return NULL;
}

json_t *ak_idl_take_string(ak_lexer *lexer)
{
    if (lexer->token.kind != AK_TOKEN_STRING)
        return ak_lexer_want(lexer, "a string in double quotes");
    ak_view quoted = ak_lexer_take(lexer).text;
    /* No escape is shorter than what it stands for. */
    lexer->scratch.size = 0;
    if (!ak_lexer_check(lexer, ak_buffer_reserve(&lexer->scratch, quoted.size)))
        return NULL;
    uint8_t *out = lexer->scratch.bytes;
    for (const uint8_t *at = quoted.bytes + 1; at < quoted.bytes + quoted.size - 1;) {
        if (*at != '\\') {
            *out++ = *at++;
            continue;
        }
        const uint8_t *escape = at;
        uint32_t code = take_escape(&at);
        if (code == NO_CHARACTER)
            return ak_lexer_fail(lexer, escape,
                                 "invalid IDL: this escape stands for no character; write a "
                                 "backslash as \\\\");
        out = ak_utf8_put(out, code);
    }
    ak_buffer_end_at(&lexer->scratch, out);
    return checked(lexer, json_stringn((const char *)lexer->scratch.bytes, lexer->scratch.size));
}

static bool is_suffix(const char *rest, const char *letters)
{
    return !rest[0] || (!rest[1] && strchr(letters, rest[0]));
}

/* Whatever locale the program has set, the point is a point. */
static double read_real(ak_lexer *lexer, const char *text, char **rest)
{
    locale_t plain = newlocale(LC_NUMERIC_MASK, "C", NULL);
    ak_lexer_check(lexer, plain != NULL);
    if (!plain)
        return NAN;
    double value = strtod_l(text, rest, plain);
    freelocale(plain);
    return value;
}

static json_t *take_number(ak_lexer *lexer)
{
    ak_view word = ak_lexer_take(lexer).text;
    lexer->scratch.size = 0;
    ak_buffer_append(&lexer->scratch, word.bytes, word.size);
    ak_buffer_append_byte(&lexer->scratch, '\0');
    if (!ak_lexer_check(lexer, !lexer->scratch.failed))
        return NULL;
    const char *text = (const char *)lexer->scratch.bytes;
    char *rest;
    errno = 0;
    long long integer = strtoll(text, &rest, 0);
    bool whole = rest > text && is_suffix(rest, "lL");
    if (whole && errno == 0)
        return checked(lexer, json_integer(integer));
    double real = whole || !strpbrk(text, ".eEpPfFdD") ? NAN : read_real(lexer, text, &rest);
    if (isfinite(real) && rest > text && is_suffix(rest, "fFdD"))
        return checked(lexer, json_real(real));
    return ak_lexer_fail(lexer, word.bytes, "invalid IDL: %s is no number that 64 bits hold",
                         ak_excerpt_of(word).text);
}

static json_t *take_array(ak_lexer *lexer)
{
    json_t *array = checked(lexer, json_array());
    while (array && ak_lexer_before(lexer, "]")) {
        if (json_array_size(array))
            ak_lexer_expect(lexer, ",");
        array = checked(lexer, ak_json_appended(array, ak_idl_take_value(lexer)));
    }
    return array;
}

static json_t *take_object(ak_lexer *lexer)
{
    json_t *object = checked(lexer, json_object());
    while (object && ak_lexer_before(lexer, "}")) {
        if (json_object_size(object))
            ak_lexer_expect(lexer, ",");
        const uint8_t *at = lexer->token.text.bytes;
        json_t *key = ak_idl_take_string(lexer);
        const char *text = json_string_value(key);
        if (text && (strlen(text) < json_string_length(key) || json_object_get(object, text)))
            ak_lexer_fail(lexer, at, "invalid IDL: a key may appear only once, and hold no NUL");
        ak_lexer_expect(lexer, ":");
        object = checked(lexer, ak_json_with(object, text, ak_idl_take_value(lexer)));
        json_decref(key);
    }
    return object;
}

static json_t *take_any(ak_lexer *lexer)
{
    /* Java lets either word have either sign. */
    ak_view word = lexer->token.text;
    size_t sign = word.size && (*word.bytes == '+' || ak_view_is(word, "-NaN"));
    double nonfinite;
    if (ak_nonfinite_named((ak_view){word.bytes + sign, word.size - sign}, &nonfinite)) {
        ak_lexer_take(lexer);
        return json_string(ak_nonfinite_name(nonfinite));
    }
    if (lexer->token.kind == AK_TOKEN_STRING)
        return ak_idl_take_string(lexer);
    if (lexer->token.kind == AK_TOKEN_NUMBER)
        return take_number(lexer);
    if (ak_lexer_accept(lexer, "["))
        return take_array(lexer);
    if (ak_lexer_accept(lexer, "{"))
        return take_object(lexer);
    if (ak_lexer_accept(lexer, "null"))
        return json_null();
    if (ak_lexer_accept(lexer, "true"))
        return json_true();
    if (ak_lexer_accept(lexer, "false"))
        return json_false();
    return ak_lexer_want(lexer, "a JSON value (text and enum symbols go in double quotes)");
}

json_t *ak_idl_take_value(ak_lexer *lexer)
{
    if (!ak_lexer_descend(lexer))
        return NULL;
    json_t *value = take_any(lexer);
    lexer->depth--;
    return checked(lexer, value);
}
