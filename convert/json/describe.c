/* Writing what a container says of itself: its schema and its metadata. */
#include "base/binary_text.h"
#include "base/utf8.h"
#include "convert/json/escape.h"
#include "convert/json/layout.h"
#include <avrokit/sink.h>

/* Writes and clears the buffer. */
static ak_status write_line(ak_output *output, ak_buffer *json, bool pretty, ak_error *error)
{
    ak_buffer line = {0};
    ak_buffer_append_byte(json, '\n');
    if (!json->failed)
        ak_json_lay_out(&line, ak_buffer_view(json),
                        (ak_layout){pretty, ak_output_is_terminal(output), false});
    ak_status status = json->failed || line.failed
                           ? ak_error_no_memory(error)
                           : ak_output_write(output, line.bytes, line.size, error);
    ak_buffer_clear(&line);
    ak_buffer_clear(json);
    return status;
}

ak_status ak_write_schema(ak_output *output, const ak_schema *schema, bool pretty, ak_error *error)
{
    ak_buffer json = {0};
    ak_view text = ak_schema_text(schema);
    ak_buffer_append(&json, text.bytes, text.size);
    return write_line(output, &json, pretty, error);
}

static void append_text(ak_buffer *json, ak_view text)
{
    ak_buffer padded = {0};
    ak_utf8_repair(&padded, text);
    ak_json_append_string(json, ak_buffer_view(&padded));
    json->failed |= padded.failed;
    ak_buffer_clear(&padded);
}

static void append_value(ak_buffer *json, ak_view value)
{
    if (ak_utf8_valid_size(value) == value.size) {
        append_text(json, value);
        return;
    }
    ak_buffer_append_text(json, "{\"base64\":\"");
    if (ak_buffer_reserve(json, 2 * value.size + 4))
        ak_buffer_end_at(json, ak_put_base64(ak_buffer_end(json), value));
    ak_buffer_append_text(json, "\"}");
}

ak_status ak_write_meta(ak_output *output, const ak_meta *meta, size_t count, bool pretty,
                        ak_error *error)
{
    ak_buffer json = {0};
    ak_buffer_append_byte(&json, '{');
    for (size_t i = 0; i < count; i++) {
        ak_buffer_append_text(&json, i ? "," : "");
        append_text(&json, meta[i].key);
        ak_buffer_append_byte(&json, ':');
        append_value(&json, meta[i].value);
    }
    ak_buffer_append_byte(&json, '}');
    return write_line(output, &json, pretty, error);
}
