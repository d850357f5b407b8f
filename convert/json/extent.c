#include "convert/json/extent.h"

#include "convert/json/syntax.h"

/* A malformed record runs to the next line that could start one: indented no deeper than it was,
 * and not opening with what continues a value. */
static ak_json_extent run_to_next_record(ak_view text, const uint8_t *in)
{
    const uint8_t *end = text.bytes + text.size;
    const uint8_t *line = in;
    while (line > text.bytes && (line[-1] == ' ' || line[-1] == '\t'))
        line--;
    size_t indent = line == text.bytes || line[-1] == '\n' ? (size_t)(in - line) : 0;
    for (line = in; (line = memchr(line, '\n', (size_t)(end - line)));) {
        size_t spaces = strspn((const char *)++line, " \t");
        if (spaces <= indent && !strchr(",:]}\r\n", line[spaces]))
            break;
    }
    ak_json_extent extent = {line ? line : end, true, line != NULL};
    while (ak_json_is_space(extent.end[-1]))
        extent.end--;
    return extent;
}

ak_json_extent ak_json_extent_of(ak_view text, const uint8_t *in, const ak_type *root,
                                 const ak_limits *limits)
{
    const uint8_t *end = text.bytes + text.size;
    ak_json_stop stop;
    const uint8_t *after = ak_json_skip_value(in, 2 * limits->depth, &stop);
    if (!after) {
        ak_json_extent extent = run_to_next_record(text, in);
        /* A token that touches the end may only be unfinished. */
        const uint8_t *token_end = stop.at + ak_json_word_at(stop.at).size;
        if (*stop.at == '"' && !ak_json_skip_string(stop.at))
            token_end = stop.at + strcspn((const char *)stop.at, "\n");
        extent.malformed = token_end < end;
        extent.settled &= extent.malformed;
        return extent;
    }
    if (*in == '{' || *in == '[' || (root && root->kind != AK_RECORD && root->kind != AK_MAP))
        return (ak_json_extent){after, false,
                                after < end || *in == '{' || *in == '[' || *in == '"'};
    /* Where objects are due, a scalar with more on its line starts prose, not a record. */
    const uint8_t *next = after + strspn((const char *)after, " \t\r");
    if (next == end || *next == '\n')
        return (ak_json_extent){after, false, next < end};
    return run_to_next_record(text, in);
}
