#include "schema/dump.h"

#include "base/real_text.h"
#include "base/unicode.h"
#include "base/utf8.h"
#include "schema/type.h"
#include <inttypes.h>
#include <stdio.h>

static void dump_text(ak_buffer *out, ak_view text, bool quoted)
{
    static const char special[] = "\"\\\n\r\t";
    size_t done = 0;
    for (size_t at = 0, size; at < text.size; at += size) {
        const uint8_t *in = text.bytes + at;
        size = *in < 0x80 ? 1 : ak_max(ak_utf8_character_size(in, text.bytes + text.size), 1);
        uint32_t code = size == 1 ? *in : ak_code_point(in, size);
        if (quoted ? !ak_unicode_is_control(code) && code != '"' && code != '\\'
                   : !ak_unicode_is_control(code) || code == '\n' || code == '\t')
            continue;
        const char *found = quoted ? memchr(special, *in, sizeof special - 1) : NULL;
        char escape[sizeof "\\u0000"];
        if (found)
            (void)snprintf(escape, sizeof escape, "\\%c", "\"\\nrt"[found - special]);
        else
            (void)snprintf(escape, sizeof escape, "\\u%04x", code & 0xffff);
        ak_buffer_append(out, text.bytes + done, at - done);
        ak_buffer_append_text(out, escape);
        done = at + size;
    }
    if (done < text.size)
        ak_buffer_append(out, text.bytes + done, text.size - done);
}

void ak_dump_printable(ak_buffer *out, ak_view text)
{
    dump_text(out, text, false);
}

void ak_dump_string(ak_buffer *out, ak_view text)
{
    ak_buffer_append_byte(out, '"');
    dump_text(out, text, true);
    ak_buffer_append_byte(out, '"');
}

void ak_dump_integer(ak_buffer *out, int64_t value)
{
    char digits[sizeof "-9223372036854775808"];
    (void)snprintf(digits, sizeof digits, "%" PRId64, value);
    ak_buffer_append_text(out, digits);
}

static void dump_array(ak_buffer *out, const json_t *array)
{
    ak_buffer_append_byte(out, '[');
    for (size_t i = 0; i < json_array_size(array); i++) {
        ak_buffer_append_text(out, i ? "," : "");
        ak_dump_json(out, json_array_get(array, i));
    }
    ak_buffer_append_byte(out, ']');
}

static void dump_object(ak_buffer *out, json_t *object)
{
    ak_buffer_append_byte(out, '{');
    for (void *it = json_object_iter(object); it; it = json_object_iter_next(object, it)) {
        ak_buffer_append_text(out, it == json_object_iter(object) ? "" : ",");
        ak_dump_string(out, ak_view_of(json_object_iter_key(it)));
        ak_buffer_append_byte(out, ':');
        ak_dump_json(out, json_object_iter_value(it));
    }
    ak_buffer_append_byte(out, '}');
}

void ak_dump_json(ak_buffer *out, const json_t *value)
{
    if (json_is_object(value))
        dump_object(out, (json_t *)value);
    else if (json_is_array(value))
        dump_array(out, value);
    else if (json_is_string(value))
        ak_dump_string(out, ak_view_of_json(value));
    else if (json_is_integer(value))
        ak_dump_integer(out, json_integer_value(value));
    else if (json_is_boolean(value))
        ak_buffer_append_text(out, json_is_true(value) ? "true" : "false");
    else if (!json_is_real(value))
        ak_buffer_append_text(out, "null");
    else if (ak_buffer_reserve(out, AK_REAL_ROOM))
        ak_buffer_end_at(out, ak_put_double(ak_buffer_end(out), json_real_value(value)));
}
