/* What the JSON parser says when it fails. */
#include "base/limits.h"
#include "base/utf8.h"
#include "convert/json/parser.h"

ak_cursor ak_parse_fail_as_said(ak_parser *parser, const uint8_t *in)
{
    ak_fault_unplace(parser->fault);
    parser->failed_at = in;
    parser->hinted = false;
    return AK_FAILED;
}

ak_cursor ak_parse_fail(ak_parser *parser, const uint8_t *in, const char *format, ...)
{
    parser->fault->error.status = AK_BAD_DATA;
    va_list arguments;
    va_start(arguments, format);
    /* Nobody reads why a trial failed. */
    if (!parser->trials)
        ak_error_vset(&parser->fault->error, AK_BAD_DATA, format, arguments);
    va_end(arguments);
    return ak_parse_fail_as_said(parser, in);
}

/* The value or token at `in`, or else the rest of its line. */
static ak_view token_at(const ak_parser *parser, const uint8_t *in)
{
    ak_json_stop stop;
    const uint8_t *end = *in == '{' || *in == '[' ? NULL : ak_json_skip_value(in, 0, &stop);
    if (end)
        return ak_view_between(in, end);
    end = in;
    while (end < parser->end && end - in < 40 && *end != '\n' && *end != '\r')
        end++;
    while (end < parser->end && end - in < 44 && (*end & 0xc0) == 0x80)
        end++;
    return ak_view_between(in, end);
}

ak_cursor ak_parse_fail_expecting(ak_parser *parser, const uint8_t *in, const char *expected)
{
    if (parser->trials)
        return ak_parse_fail(parser, in, "no match");
    if (in >= parser->end)
        return ak_parse_fail(parser, in, "the JSON is truncated: expected %s", expected);
    return ak_parse_fail(parser, in, "expected %s, found %s", expected,
                         ak_excerpt_of(token_at(parser, in)).text);
}

ak_cursor ak_parse_fail_type(ak_parser *parser, const uint8_t *in, const ak_type *type)
{
    return ak_parse_fail_expecting(parser, in, parser->trials ? "" : ak_describe(type).text);
}

ak_cursor ak_parse_fail_in_string(ak_parser *parser, const uint8_t *in)
{
    if (in + (*in == '\\') >= parser->end)
        return ak_parse_fail(parser, parser->end, "the JSON is truncated inside a string");
    if (*in == '\n' || *in == '\r')
        return ak_parse_fail(parser, in,
                             "the line ends inside a string; a line break is written \\n");
    if (*in != '\\')
        return ak_parse_fail(parser, in,
                             "a string cannot hold this control character; write \\u%04x", *in);
    uint8_t character[4];
    uint8_t *out = character;
    uint64_t replaced = 0;
    ak_view escape = {in, ak_min(in[1] == 'u' ? 6 : 2, (size_t)(parser->end - in))};
    return ak_parse_fail(
        parser, in, "%s is %s", ak_excerpt_of(escape).text,
        ak_json_unescape(in + 1, &out, &replaced)
            ? "half a surrogate pair, which UTF-8 cannot hold; --replace-invalid makes it U+FFFD"
            : "not a JSON escape; a backslash is written \\\\");
}

ak_cursor ak_parse_fail_encoding(ak_parser *parser, ak_view raw_string)
{
    return ak_parse_fail(
        parser, raw_string.bytes + ak_utf8_valid_size(raw_string),
        "invalid UTF-8 in \"%s\"; convert the input with iconv, or use --replace-invalid",
        ak_excerpt_of(raw_string).text);
}

ak_cursor ak_parse_fail_depth(ak_parser *parser, const uint8_t *in)
{
    ak_refuse_depth(&parser->fault->error, parser->limits);
    return ak_parse_fail_as_said(parser, in);
}

ak_cursor ak_parse_fail_room(ak_parser *parser)
{
    parser->needs_room = true;
    return ak_parse_fail_memory(parser);
}

ak_cursor ak_parse_fail_memory(ak_parser *parser)
{
    ak_error_no_memory(&parser->fault->error);
    return ak_parse_fail_as_said(parser, parser->end);
}

ak_cursor ak_parse_failed_in_field(ak_parser *parser, const ak_type *record, size_t position)
{
    if (!parser->trials)
        ak_fault_in_field(parser->fault, record->members[position].key);
    return AK_FAILED;
}

ak_cursor ak_parse_failed_in_item(ak_parser *parser, uint64_t index)
{
    if (!parser->trials)
        ak_fault_in_item(parser->fault, index);
    return AK_FAILED;
}
