#include "convert/json/reader.h"

#include "base/utf8.h"
#include "convert/json/boundary.h"
#include "convert/json/decoder.h"
#include "convert/json/syntax.h"
#include "schema/type.h"
#include <stdlib.h>

typedef struct json_reader {
    ak_reader reader;
    const ak_reading *reading;
    bool avro_json;
    bool started; /* the first token has been seen, and has told whether there is an array */
    ak_json_place place;
} json_reader;

/* The last line start after `from` that surely lies between two top-level values, or 0. No string
 * holds a line break, and only at the top do two values meet with no comma or colon. So this looks
 * at the last few bytes alone, and a broken record before them cannot mislead it. */
static size_t last_sure_line(ak_view text, size_t from)
{
    for (size_t end = text.size; end > from + 1;) {
        const uint8_t *newline = memrchr(text.bytes + from, '\n', end - 1 - from);
        if (!newline)
            break;
        size_t line = (size_t)(newline + 1 - text.bytes);
        end = line;
        if (ak_json_is_space(newline[1]) || strchr(",:]}", newline[1]))
            continue;
        while (end && ak_json_is_space(text.bytes[end - 1]))
            end--;
        if (end && !strchr(",:[{", text.bytes[end - 1]))
            return line;
    }
    return 0;
}

static bool holds_arrays(const ak_type *type)
{
    for (size_t i = 0; type->kind == AK_UNION && i < type->count; i++) {
        if (type->members[i].type->kind == AK_ARRAY)
            return true;
    }
    return type->kind == AK_ARRAY;
}

/* Looks for the first token, past a byte order mark that may not have all arrived. */
static ak_status start(json_reader *self, ak_view text, ak_error *error)
{
    if (ak_is_wide_text(text))
        return ak_error_set(error, AK_BAD_DATA,
                            "the input is UTF-16 text; convert it with iconv -f UTF-16 -t UTF-8");
    size_t at = 0;
    while (at < text.size && (ak_json_is_space(text.bytes[at]) ||
                              (at < 3 && text.bytes[at] == (uint8_t)AK_UTF8_BOM[at])))
        at++;
    self->started = at < text.size;
    const ak_type *root = self->reading->options.schema->root;
    /* In avro-json a union's array is inside a tag. */
    bool holds = self->avro_json ? root->kind == AK_ARRAY : holds_arrays(root);
    if (self->started && text.bytes[at] == '[' && !holds)
        self->place = AK_JSON_BEFORE_ARRAY;
    return AK_OK;
}

/* Where to cut the text, or 0. Counting brackets reads every byte, so it is used only where lines
 * do not do, and on the last few when the input has paused. */
static size_t find_cut(const json_reader *self, ak_json_scan *scan, ak_view text, bool paused)
{
    bool sequence = self->place == AK_JSON_SEQUENCE;
    size_t line = sequence ? last_sure_line(text, scan->at ? scan->at - 1 : 0) : 0;
    if (line && !paused)
        return line;
    if (line)
        *scan = (ak_json_scan){.at = line, .boundary = line};
    AK_BEST_VARIANT(ak_json_scan_on)(scan, text, !sequence);
    return scan->boundary;
}

static ak_json_place place_after(ak_json_place before, ak_view text, int64_t depth)
{
    while (text.size && ak_json_is_space(text.bytes[text.size - 1]))
        text.size--;
    if (before == AK_JSON_SEQUENCE || text.size == 0)
        return before;
    if (depth <= 0)
        return AK_JSON_BEFORE_ARRAY;
    uint8_t last = text.bytes[text.size - 1];
    return last == '['   ? AK_JSON_BEFORE_FIRST_ITEM
           : last == ',' ? AK_JSON_AFTER_COMMA
                         : AK_JSON_AFTER_ITEM;
}

static bool cut_text(ak_reader *reader, ak_input *input, ak_batch *batch, uint64_t deadline)
{
    json_reader *self = (json_reader *)reader;
    ak_buffer *raw = &batch->raw;
    ak_error *error = &batch->cut_fault.error;
    uint64_t most = self->reading->options.limits.block_bytes;
    ak_json_scan scan = {.depth = self->place > AK_JSON_BEFORE_ARRAY};
    ak_json_chunk chunk = {.avro_json = self->avro_json};
    ak_status status;
    size_t cut;
    do {
        size_t wanted = raw->size + AK_BATCH_BYTES;
        status = ak_input_gather(input, raw, wanted, deadline, error);
        if (!self->started && start(self, ak_buffer_view(raw), error))
            return true;
        chunk.ends_input = !status && ak_input_ended(input);
        cut = chunk.ends_input ? raw->size
                               : find_cut(self, &scan, ak_buffer_view(raw), raw->size < wanted);
        if ((chunk.cut_short = !cut && raw->size > most))
            cut = raw->size;
    } while (!cut && !status && !chunk.ends_input &&
             !(input->stream->may_stall && ak_now_ms() >= deadline));

    if (status)
        raw->size = cut;
    else
        status = ak_input_unread(input, raw, cut, error);
    chunk.start = self->place;
    self->place = place_after(self->place, ak_buffer_view(raw), scan.boundary_depth);
    batch->preamble = reader->preamble;
    return !ak_json_decoder_start(batch, self->reading, chunk) || status || chunk.ends_input ||
           chunk.cut_short;
}

static void free_reader(ak_reader *reader)
{
    free(reader);
}

ak_status ak_json_reader_new(const ak_reading *reading, bool avro_json, ak_reader **reader,
                             ak_error *error)
{
    const ak_schema *schema = reading->options.schema;
    if (!schema)
        return ak_error_set(error, AK_BAD_USAGE, "JSON input needs a schema: give one with -s");
    json_reader *self = malloc(sizeof *self);
    if (!self)
        return ak_error_no_memory(error);
    *self =
        (json_reader){{cut_text, free_reader, {.schema = schema}}, reading, .avro_json = avro_json};
    *reader = &self->reader;
    return AK_OK;
}
