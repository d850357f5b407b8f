#include "convert/json/layout.h"

#include "base/utf8.h"
#include "convert/json/escape.h"
#include "convert/json/syntax.h"

static void new_line(ak_buffer *out, size_t depth)
{
    if (!ak_buffer_reserve(out, 1 + 2 * depth))
        return;
    out->bytes[out->size] = '\n';
    memset(ak_buffer_end(out) + 1, ' ', 2 * depth);
    out->size += 1 + 2 * depth;
}

static void append_for_terminal(ak_buffer *out, ak_view string)
{
    for (size_t at = 0; at < string.size && ak_buffer_reserve(out, AK_ESCAPE_GROWTH); at++) {
        if (ak_utf8_is_control(string.bytes + at)) {
            at += string.bytes[at] >= 0x80;
            ak_buffer_end_at(out, ak_put_code_escape(ak_buffer_end(out), string.bytes[at]));
        } else {
            ak_buffer_append_byte(out, string.bytes[at]);
        }
    }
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

void ak_json_lay_out(ak_buffer *out, ak_view compact, ak_layout layout)
{
    size_t depth = 0;
    for (size_t at = 0; at < compact.size;) {
        const uint8_t *in = compact.bytes + at;
        const uint8_t *string_end = *in == '"' ? ak_json_skip_string(in) : NULL;
        if (string_end) {
            ak_view string = ak_view_between(in, string_end);
            if (layout.for_terminal)
                append_for_terminal(out, string);
            else
                ak_buffer_append(out, string.bytes, string.size);
            at += string.size;
        } else if (layout.indent) {
            at += append_indented(out, in, &depth);
        } else {
            ak_buffer_append_byte(out, *in);
            at++;
        }
    }
}
