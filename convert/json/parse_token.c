/* The spellings that the hot paths pass over: exponents, long numbers, bare NaN, durations. */
#include "base/real_text.h"
#include "convert/json/unescape.h"

const uint8_t *ak_parse_key(ak_parser *parser, ak_cursor at, ak_view *key)
{
    at.in = ak_json_skip_space(at.in);
    if (*at.in != '"')
        return ak_parse_fail_expecting(parser, at.in, "a key in double quotes").in;
    if (!ak_parser_has_room(parser, at, 0))
        return ak_parse_fail_room(parser).in;
    const uint8_t *in = ak_take_text(parser, at, key);
    if (!in)
        return NULL;
    in = ak_json_skip_space(in);
    return *in == ':' ? ak_json_skip_space(in + 1)
                      : ak_parse_fail_expecting(parser, in, "\":\"").in;
}

ak_cursor ak_parse_invalid_string(ak_parser *parser, ak_cursor start, ak_cursor end)
{
    if (!parser->options.dialect.style.replace_invalid)
        return ak_parse_fail_encoding(parser, ak_view_between(start.in, end.in - 1));
    ak_buffer *text = &parser->repaired;
    text->size = 0;
    parser->counts.replaced += ak_utf8_repair(text, ak_view_between(start.out, end.out));
    if (text->failed)
        return ak_parse_fail_memory(parser);
    if (!ak_parser_has_room(parser, (ak_cursor){end.in, start.out}, text->size))
        return ak_parse_fail_room(parser);
    return (ak_cursor){end.in, ak_put_bytes(start.out, text->bytes, text->size)};
}

static bool scan_number(ak_view word, ak_numeral *number)
{
    return ak_numeral_scan(word, number) && number->text.size == word.size;
}

static const uint8_t *parse_duration_part(ak_parser *parser, ak_cursor at, int64_t parts[])
{
    ak_view key = {0};
    const uint8_t *in = ak_parse_key(parser, at, &key);
    if (!in)
        return NULL;
    size_t part = 0;
    while (part < AK_DURATION_PARTS && !ak_view_is(key, ak_duration_parts[part]))
        part++;
    if (part == AK_DURATION_PARTS || parts[part] >= 0)
        return ak_parse_fail(
                   parser, at.in,
                   "a duration has \"months\", \"days\" and \"millis\" once each, not \"%s\"",
                   ak_excerpt_of(key).text)
            .in;
    ak_numeral number;
    if (!scan_number(ak_json_word_at(in), &number) || ak_numeral_to_long(&number, &parts[part]) ||
        (uint64_t)parts[part] > UINT32_MAX)
        return ak_parse_fail_expecting(parser, in, "a whole number from 0 to 4294967295").in;
    return ak_json_skip_space(in + number.text.size);
}

static ak_cursor parse_duration(ak_parser *parser, ak_cursor at)
{
    int64_t parts[AK_DURATION_PARTS] = {-1, -1, -1};
    for (size_t i = 0; i < AK_DURATION_PARTS; i++) {
        if (*at.in != (i ? ',' : '{'))
            return ak_parse_fail_expecting(parser, at.in,
                                           "a duration's \"months\", \"days\" and \"millis\"");
        if (!(at.in = parse_duration_part(parser, (ak_cursor){at.in + 1, at.out}, parts)))
            return AK_FAILED;
    }
    if (*at.in != '}')
        return ak_parse_fail_expecting(parser, at.in, "the \"}\" of a duration");
    for (size_t i = 0; i < AK_DURATION_PARTS; i++)
        at.out = ak_put_bytes(at.out, &(uint32_t){(uint32_t)parts[i]}, sizeof(uint32_t));
    return (ak_cursor){at.in + 1, at.out};
}

ak_cursor ak_parse_scalar(ak_parser *parser, const ak_parse_node *node, ak_cursor at)
{
    if (node->form == AK_FORM_DURATION)
        return parse_duration(parser, at);
    ak_view word = ak_json_word_at(at.in);
    if (node->form == AK_FORM_NULL && ak_view_is(word, "null"))
        return (ak_cursor){at.in + word.size, at.out};
    if (!ak_parser_has_room(parser, at, node->type->size))
        return ak_parse_fail_room(parser);

    ak_error *error = &parser->fault->error;
    ak_numeral number;
    double nonfinite;
    bool real = node->form == AK_FORM_FLOAT || node->form == AK_FORM_DOUBLE;
    if (ak_form_takes_numbers(node->form) && scan_number(word, &number))
        at.out = ak_scalar_read_number(at.out, node->type, node->form, &number, error);
    else if (real && ak_nonfinite_named(word, &nonfinite))
        at.out = ak_scalar_read_text(at.out, node->type, node->form, word, parser->rules, error);
    else
        return ak_parse_fail_type(parser, at.in, node->type);
    return at.out ? (ak_cursor){at.in + word.size, at.out} : ak_parse_fail_as_said(parser, at.in);
}
