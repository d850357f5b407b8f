#include "convert/json/decoder.h"

#include "base/limits.h"
#include "base/lines.h"
#include "base/utf8.h"
#include "convert/json/extent.h"
#include "convert/json/parser.h"
#include <stdlib.h>

typedef struct json_decoder {
    ak_decoder decoder;
    const ak_reading *reading;
    ak_arena arena;
    ak_parse_node *plan;
    ak_parser parser;
    ak_json_chunk chunk;
    const uint8_t *in; /* NULL before the chunk's first part */
    ak_json_place place;

} json_decoder;

static ak_progress measure(const uint8_t *begin, const uint8_t *end)
{
    ak_view text = ak_view_between(begin, end);
    const uint8_t *newline = memrchr(begin, '\n', text.size);
    return (ak_progress){.lines = AK_BEST_VARIANT(ak_count_lines)(text),
                         .line_bytes = (uint64_t)(end - (newline ? newline + 1 : begin))};
}

static void place_fault(const json_decoder *self, ak_batch *batch, bool in_record)
{
    const ak_parser *parser = &self->parser;
    const uint8_t *at = parser->failed_at;
    if (at >= parser->end && self->chunk.cut_short) {
        ak_refuse_size(&batch->fault.error, parser->limits, "the record");
        at = self->in;
    }
    /* Where the text merely stops, the place is the end of its last token. */
    bool stopped = at >= parser->end;
    while (stopped && at > batch->raw.bytes && ak_json_is_space(at[-1]))
        at--;
    ak_progress before = measure(batch->raw.bytes, at);
    batch->fault.line = before.lines + 1;
    batch->fault.column = before.line_bytes + 1;
    batch->fault.record = in_record ? batch->progress.records + 1 : 0;
}

/* Makes the room that the parser counts on, and `more` besides. */
static bool make_room(json_decoder *self, ak_buffer *data, size_t more)
{
    ak_parser *parser = &self->parser;
    if (!ak_buffer_reserve(data, (size_t)(parser->end - self->in) + AK_PARSE_SPARE_ROOM + more))
        return false;
    uintptr_t room_end = (uintptr_t)data->bytes + data->capacity - AK_PARSE_SPARE_ROOM;
    parser->most_lead = (intptr_t)(room_end - (uintptr_t)parser->end);
    return true;
}

static ak_cursor parse_once(json_decoder *self, ak_buffer *data)
{
    ak_parser *parser = &self->parser;
    parser->counts = (ak_parse_counts){.empty_items = self->plan->type->least_bytes == 0};
    parser->spans.size = parser->keys.size = parser->choice_count = 0;
    parser->record_serial++;
    parser->needs_room = false;
    parser->fault->error.status = AK_OK;
    return parser->parse_value(parser, self->plan, (ak_cursor){self->in, ak_buffer_end(data)}, 0);
}

static ak_cursor refuse_size(json_decoder *self)
{
    ak_refuse_size(&self->parser.fault->error, self->parser.limits, "the record");
    return ak_parse_fail_as_said(&self->parser, self->in);
}

static AK_COLD ak_cursor parse_with_more_room(json_decoder *self, ak_buffer *data)
{
    ak_parser *parser = &self->parser;
    ak_cursor end = AK_FAILED;
    while (!end.in && parser->needs_room) {
        /* Putting keys in order takes room for the record twice. */
        size_t had = data->capacity - data->size;
        if (had >
            (size_t)(parser->end - self->in) + 2 * parser->limits->block_bytes + AK_BATCH_BYTES)
            return refuse_size(self);
        if (!make_room(self, data, had))
            return ak_parse_fail_memory(parser);
        end = parse_once(self, data);
    }
    return end;
}

static bool take_record(json_decoder *self, ak_batch *batch)
{
    ak_parser *parser = &self->parser;
    ak_buffer *data = &batch->data;
    ak_cursor end = parse_once(self, data);
    if (AK_UNLIKELY(!end.in) && !(end = parse_with_more_room(self, data)).in)
        return false;
    /* Only its brackets or quotes can end a value that has no space after it. */
    if (AK_UNLIKELY(*self->in != '{') && *self->in != '[' && *self->in != '"' &&
        ak_json_word_at(end.in).size)
        return ak_parse_fail_type(parser, self->in, self->plan->type).in;
    size_t size = (size_t)(end.out - ak_buffer_end(data));
    if (AK_UNLIKELY(size > parser->limits->block_bytes))
        return refuse_size(self).in;
    ak_batch_add_loss(batch,
                      (ak_loss){AK_ITEM_COUNT(batch->marks, ak_mark), parser->counts.dropped_fields,
                                parser->counts.replaced, 0, 0});
    ak_mark mark = {(uint32_t)size, (uint32_t)parser->counts.empty_items};
    ak_buffer_append(&batch->marks, &mark, sizeof mark);
    data->size += size;
    batch->progress.records++;
    self->in = end.in;
    return true;
}

/* Returns false where the failure must end the run: inside a big array, nothing tells where a
 * malformed item stops. */
static bool reject_record(json_decoder *self, ak_batch *batch)
{
    if (!self->reading->keeps_rejects || self->chunk.cut_short ||
        !ak_status_blames_data(batch->fault.error.status))
        return false;
    ak_json_stop stop;
    const uint8_t *end = self->place == AK_JSON_SEQUENCE
                             ? ak_json_extent_of(ak_buffer_view(&batch->raw), self->in,
                                                 self->plan->type, self->parser.limits)
                                   .end
                             : ak_json_skip_value(self->in, 2 * self->parser.most_depth, &stop);
    if (!end)
        return false;
    if (AK_ITEM_COUNT(batch->rejects, ak_reject) < AK_EXPLAINED_REJECTS)
        place_fault(self, batch, true);
    ak_buffer_append(&batch->rejected_bytes, self->in, (size_t)(end - self->in));
    ak_buffer_append_byte(&batch->rejected_bytes, '\n');
    ak_batch_add_reject(batch, AK_ITEM_COUNT(batch->marks, ak_mark));
    self->in = end;
    return true;
}

/* Passes what stands between records. Returns false at the end, or with a fault. */
static bool reach_record(json_decoder *self)
{
    for (ak_parser *parser = &self->parser;; self->in++) {
        const uint8_t *in = self->in = ak_json_skip_space(self->in);
        ak_json_place place = self->place;
        if (in >= parser->end) {
            if (self->chunk.ends_input && place > AK_JSON_BEFORE_ARRAY)
                ak_parse_fail_expecting(parser, in, "the \"]\" of the array of records");
            return false;
        }
        if (place <= AK_JSON_BEFORE_ARRAY && AK_UNLIKELY(ak_json_at(in, AK_UTF8_BOM))) {
            self->in += 2;
        } else if (place == AK_JSON_BEFORE_ARRAY) {
            if (*in != '[')
                return ak_parse_fail_expecting(parser, in, "nothing after the array of records").in;
            self->place = AK_JSON_BEFORE_FIRST_ITEM;
        } else if (*in == ']' &&
                   (place == AK_JSON_BEFORE_FIRST_ITEM || place == AK_JSON_AFTER_ITEM)) {
            self->place = AK_JSON_BEFORE_ARRAY;
        } else if (place == AK_JSON_AFTER_ITEM) {
            if (*in != ',')
                return ak_parse_fail_expecting(parser, in, "\",\" or \"]\" after a record").in;
            self->place = AK_JSON_AFTER_COMMA;
        } else {
            self->place = place == AK_JSON_SEQUENCE ? place : AK_JSON_AFTER_ITEM;
            return true;
        }
    }
}

static bool start_chunk(json_decoder *self, ak_batch *batch)
{
    ak_buffer *raw = &batch->raw;
    if (!self->plan && !(self->plan = ak_parse_plan_compile(
                             &self->arena, self->reading->options.schema, &self->parser.options)))
        return false;
    if (!ak_buffer_reserve(raw, 0))
        return false;
    memset(ak_buffer_end(raw), 0, AK_PADDING);
    self->in = raw->bytes;
    self->place = self->chunk.start;
    self->parser.end = ak_buffer_end(raw);
    self->parser.fault = &batch->fault;
    return true;
}

static bool decode(ak_decoder *decoder, ak_batch *batch)
{
    json_decoder *self = (json_decoder *)decoder;
    if ((!self->in && !start_chunk(self, batch)) ||
        !make_room(self, &batch->data, AK_BATCH_BYTES / 2))
        return !ak_error_no_memory(&batch->fault.error);
    bool in_record = false;
    bool full = false;
    while (!in_record && !(full = batch->data.size >= AK_PART_BYTES) && reach_record(self))
        in_record = !take_record(self, batch) && !reject_record(self, batch);
    if (batch->fault.error.status)
        place_fault(self, batch, in_record);

    ak_run run = {self->reading->options.schema, &batch->data, .size = batch->data.size,
                  .count = AK_ITEM_COUNT(batch->marks, ak_mark), .marked = true};
    ak_progress progress = full ? (ak_progress){0} : measure(batch->raw.bytes, self->parser.end);
    progress.records = batch->progress.records;
    batch->progress.records = 0;
    ak_batch_add_run(batch, run);
    batch->progress = progress;
    return full;
}

static void free_decoder(ak_decoder *decoder)
{
    json_decoder *self = (json_decoder *)decoder;
    ak_arena_clear(&self->arena);
    ak_buffer_clear(&self->parser.spans);
    ak_buffer_clear(&self->parser.keys);
    ak_buffer_clear(&self->parser.key_table);
    free(self->parser.choices);
    ak_buffer_clear(&self->parser.repaired);
    free(self);
}

bool ak_json_decoder_start(ak_batch *batch, const ak_reading *reading, ak_json_chunk chunk)
{
    json_decoder *self = ak_batch_decoder(batch, &(ak_decoder){decode, free_decoder}, sizeof *self);
    if (!self)
        return false;
    const ak_source_options *options = &reading->options;
    ak_parser *parser = &self->parser;
    self->reading = reading;
    self->chunk = chunk;
    self->in = NULL;
    parser->limits = &options->limits;
    parser->most_depth = options->limits.depth;
    parser->parse_value = AK_BEST_VARIANT(ak_parse_value);
    parser->options =
        (ak_parse_options){{chunk.avro_json, options->style}, options->unknown == AK_UNKNOWN_DROP};
    parser->rules =
        (ak_scalar_rules){options->style.assume_utc, options->schema->strictness == AK_LENIENT};
    return true;
}
