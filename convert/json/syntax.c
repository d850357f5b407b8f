#include "convert/json/syntax.h"

#include "base/binary_text.h"
#include "base/numeral.h"
#include "base/real_text.h"
#include "base/utf8.h"

const uint8_t ak_json_escaped_by[256] = {['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
                                         ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t'};

ak_json_kind ak_json_kind_at(const uint8_t *in)
{
    switch (*in) {
    case '"':
        return AK_JSON_STRING;
    case '{':
        return AK_JSON_OBJECT;
    case '[':
        return AK_JSON_ARRAY;
    case 'n':
        return ak_json_at(in, "null") ? AK_JSON_NULL : AK_JSON_KINDS;
    case 't':
    case 'f':
        return ak_json_at(in, "true") || ak_json_at(in, "false") ? AK_JSON_BOOLEAN : AK_JSON_KINDS;
    default:
        return ak_is_digit(*in) || *in == '-' || ak_json_at(in, "NaN") || ak_json_at(in, "Infinity")
                   ? AK_JSON_NUMBER
                   : AK_JSON_KINDS;
    }
}

ak_view ak_json_word_at(const uint8_t *in)
{
    const uint8_t *end = in;
    while (ak_is_digit(*end) || (uint8_t)((*end | 0x20) - 'a') < 26 || *end == '-' || *end == '+' ||
           *end == '.')
        end++;
    return ak_view_between(in, end);
}

static bool take_code_unit(const uint8_t *in, uint32_t *unit)
{
    uint8_t bytes[2];
    if (in[0] != 'u' || !ak_decode_hex(bytes, (ak_view){in + 1, 4}))
        return false;
    *unit = (uint32_t)(bytes[0] << 8 | bytes[1]);
    return true;
}

const uint8_t *ak_json_unescape(const uint8_t *in, uint8_t **out, uint64_t *replaced)
{
    if (ak_json_escaped_by[*in]) {
        *(*out)++ = ak_json_escaped_by[*in];
        return in + 1;
    }
    uint32_t code;
    uint32_t low;
    if (!take_code_unit(in, &code))
        return NULL;
    in += 5;
    if (code >> 10 == 0xd800 >> 10 && in[0] == '\\' && take_code_unit(in + 1, &low) &&
        low >> 10 == 0xdc00 >> 10) {
        code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
        in += 6;
    } else if (code >> 11 == 0xd800 >> 11) {
        if (!replaced)
            return NULL;
        ++*replaced;
        code = 0xfffd;
    }
    *out = ak_utf8_put(*out, code);
    return in;
}

const uint8_t *ak_json_skip_string(const uint8_t *in)
{
    for (in++; in;) {
        uint32_t unsafe = ak_vector_unsafe(ak_vector_load(in));
        in += unsafe ? __builtin_ctz(unsafe) : AK_VECTOR_BYTES;
        if (!unsafe)
            continue;
        if (*in != '\\')
            return *in == '"' ? in + 1 : NULL;
        uint8_t character[4];
        uint8_t *out = character;
        uint64_t replaced = 0;
        in = ak_json_unescape(in + 1, &out, &replaced);
    }
    return NULL;
}

static const uint8_t *skip_word(const uint8_t *in)
{
    ak_view word = ak_json_word_at(in);
    ak_numeral number;
    double nonfinite;
    bool valid = (ak_numeral_scan(word, &number) && number.text.size == word.size) ||
                 ak_view_is(word, "null") || ak_view_is(word, "true") ||
                 ak_view_is(word, "false") || ak_nonfinite_named(word, &nonfinite);
    return valid ? in + word.size : NULL;
}

static const uint8_t *skip_key(const uint8_t *in, ak_json_stop *stop)
{
    stop->at = in;
    if (*in != '"' || !(in = ak_json_skip_string(in)))
        return NULL;
    stop->at = in = ak_json_skip_space(in);
    return *in == ':' ? in + 1 : NULL;
}

const uint8_t *ak_json_skip_value(const uint8_t *in, uint64_t depth, ak_json_stop *stop)
{
    in = ak_json_skip_space(in);
    *stop = (ak_json_stop){in, false};
    if (*in != '{' && *in != '[')
        return *in == '"' ? ak_json_skip_string(in) : skip_word(in);
    if ((stop->too_deep = depth == 0))
        return NULL;
    uint8_t closer = *in == '{' ? '}' : ']';
    in = ak_json_skip_space(in + 1);
    if (*in == closer)
        return in + 1;
    for (;; in = ak_json_skip_space(in + 1)) {
        if ((closer == '}' && !(in = skip_key(in, stop))) ||
            !(in = ak_json_skip_value(in, depth - 1, stop)))
            return NULL;
        stop->at = in = ak_json_skip_space(in);
        if (*in != ',')
            return *in == closer ? in + 1 : NULL;
    }
}

bool ak_json_is_value(ak_view text)
{
    enum { DEEP = 64 };
    ak_json_stop stop = {0};
    const uint8_t *after = ak_json_skip_value(ak_json_skip_space(text.bytes), DEEP, &stop);
    return after ? ak_json_skip_space(after) == text.bytes + text.size : stop.too_deep;
}
