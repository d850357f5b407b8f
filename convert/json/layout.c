#include "convert/json/layout.h"

#include "convert/json/syntax.h"
#include "schema/dump.h"

static void new_line(ak_buffer *out, size_t depth)
{
    if (!ak_buffer_reserve(out, 1 + 2 * depth))
        return;
    out->bytes[out->size] = '\n';
    memset(ak_buffer_end(out) + 1, ' ', 2 * depth);
    out->size += 1 + 2 * depth;
}

/* Returns how many bytes it took. */
static size_t append_indented(ak_buffer *out, const uint8_t *in, size_t *depth)
{
    bool opens = *in == '{' || *in == '[';
    if (opens && (in[1] == '}' || in[1] == ']')) {
        ak_buffer_append(out, in, 2);
        return 2;
    }
    if (*in == '}' || *in == ']')
        new_line(out, --*depth);
    ak_buffer_append_byte(out, *in);
    if (*in == ':')
        ak_buffer_append_byte(out, ' ');
    if (opens || *in == ',')
        new_line(out, *depth += opens);
    return 1;
}

/* The colours are jq's, but for numbers and truth, which it leaves plain. */
static const char *color_of(ak_view token)
{
    if (*token.bytes == '"')
        return token.bytes[token.size] == ':' ? "\033[1;34m" : "\033[32m";
    return *token.bytes == 'n' ? "\033[2m" : *token.bytes > '9' ? "\033[33m" : "\033[36m";
}

static void append_token(ak_buffer *out, ak_view token, ak_layout layout)
{
    if (layout.color)
        ak_buffer_append_text(out, color_of(token));
    if (layout.for_terminal)
        ak_dump_printable(out, token);
    else
        ak_buffer_append(out, token.bytes, token.size);
    if (layout.color)
        ak_buffer_append_text(out, "\033[0m");
}

void ak_json_lay_out(ak_buffer *out, ak_view compact, ak_layout layout)
{
    size_t depth = 0;
    for (size_t at = 0; at < compact.size;) {
        const uint8_t *in = compact.bytes + at;
        const uint8_t *string_end = *in == '"' ? ak_json_skip_string(in) : NULL;
        ak_view token = string_end ? ak_view_between(in, string_end) : ak_json_word_at(in);
        if ((token.size = ak_min(token.size, compact.size - at))) {
            append_token(out, token, layout);
            at += token.size;
        } else if (layout.indent) {
            at += append_indented(out, in, &depth);
        } else {
            ak_buffer_append_byte(out, *in);
            at++;
        }
    }
}
