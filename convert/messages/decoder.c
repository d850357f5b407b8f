#include "convert/messages/decoder.h"

#include "base/varint.h"
#include <stdlib.h>

static bool may_be_empty(const ak_message_decoder *self)
{
    const ak_schema *schema = self->opener.reading->options.schema;
    return self->opener.envelope == AK_FORMAT_PROTOBUF ||
           (self->opener.envelope == AK_FORMAT_RAW && (!schema || schema->root->least_bytes == 0));
}

/* Gives the run the message's bytes. Between delimiters, nothing is a blank line, not a message,
 * unless a message could be empty. */
static ak_status unframe(const ak_message_decoder *self, ak_batch *batch, ak_run *run,
                         bool *present)
{
    *present = true;
    if (self->framing < AK_FRAMING_BASE64)
        return AK_OK;
    if (self->framing != AK_FRAMING_DELIMITER) {
        ak_view text = ak_run_view(run);
        run->home = &batch->data;
        run->start = batch->data.size;
        if (ak_frame_decode(self->framing, text, &batch->data, present, &batch->fault.error))
            return batch->fault.error.status;
        run->size = batch->data.size - run->start;
    }
    *present = *present && (run->size || may_be_empty(self));
    return AK_OK;
}

/* The prefix is copied along, so that it still stands just before the record. */
static ak_status add_length(ak_batch *batch, ak_run *run)
{
    ak_buffer *data = &batch->data;
    if (!ak_buffer_reserve(data, run->prefix_size + AK_VARINT_MAX_BYTES + run->size))
        return ak_error_no_memory(&batch->fault.error);
    ak_view content = ak_run_view(run);
    ak_buffer_append(data, content.bytes - run->prefix_size, run->prefix_size);
    run->home = data;
    run->start = data->size;
    ak_buffer_append_sized(data, content);
    run->size = data->size - run->start;
    return AK_OK;
}

/* Points the run at the record that its payload is about to become, at the end of `data`. Gives
 * that payload, copied (with a NUL after it) if asked, or if it lay there itself. */
static ak_view start_conversion(ak_message_decoder *self, ak_batch *batch, ak_run *run,
                                const ak_schema *schema, bool copy)
{
    ak_buffer *data = &batch->data;
    ak_view payload = ak_run_view(run);
    if (copy || run->home == data) {
        if (!ak_buffer_reserve(&self->payload, payload.size))
            return (ak_view){0};
        payload.bytes = memcpy(self->payload.bytes, payload.bytes, payload.size);
        memset(self->payload.bytes + payload.size, 0, AK_PADDING);
        data->size = run->home == data ? run->start : data->size;
    }
    *run = (ak_run){schema,
                    data,
                    data->size,
                    .count = 1,
                    .marked = true,
                    .first_mark = AK_ITEM_COUNT(batch->marks, ak_mark),
                    .records_before = run->records_before,
                    .unit = run->unit,
                    .offset = run->offset};
    return payload;
}

static ak_status convert_json(ak_message_decoder *self, ak_batch *batch, ak_run *run,
                              const ak_schema *schema)
{
    ak_parser *parser = &self->json;
    ak_view text = start_conversion(self, batch, run, schema, true);
    ak_parse_node *plan = ak_plans_get(&self->json_plans, schema, ak_parse_plan_compile,
                                       &parser->options, &batch->fault.error);
    if (!text.bytes || !plan)
        return ak_error_no_memory(&batch->fault.error);
    parser->end = text.bytes + text.size;
    const uint8_t *after = ak_parse_record(parser, plan, ak_json_skip_space(text.bytes), batch);
    if (after && (after = ak_json_skip_space(after)) < parser->end)
        ak_parse_fail_expecting(parser, after, "the end of the message");
    run->size = batch->data.size - run->start;
    return batch->fault.error.status;
}

static ak_status convert_protobuf(ak_message_decoder *self, ak_batch *batch, ak_run *run,
                                  const ak_resolution *resolution)
{
    ak_buffer *data = &batch->data;
    ak_view payload = start_conversion(self, batch, run, resolution->schema, false);
    if (!payload.bytes)
        return ak_error_no_memory(&batch->fault.error);
    if (!AK_BEST_VARIANT(ak_proto_decode)(&self->protobuf, resolution->link, payload, data))
        return batch->fault.error.status;
    run->size = data->size - run->start;
    ak_buffer_append(&batch->marks,
                     &(ak_mark){(uint32_t)run->size, (uint32_t)self->protobuf.empty_items},
                     sizeof(ak_mark));
    self->protobuf.loss.record = batch->progress.records;
    ak_batch_add_loss(batch, self->protobuf.loss);
    return AK_OK;
}

static ak_status open_envelope(ak_message_decoder *self, ak_batch *batch, ak_run *run)
{
    ak_opener *opener = &self->opener;
    const ak_reading *reading = opener->reading;
    ak_error *error = &batch->fault.error;
    ak_view message = ak_run_view(run);
    if (opener->envelope == AK_FORMAT_PROTOBUF)
        return convert_protobuf(self, batch, run, self->bare_protobuf);
    if (opener->envelope == AK_FORMAT_RAW) {
        run->schema = reading->options.schema;
        bool suspect = run->schema && self->framing != AK_FRAMING_NONE &&
                       (message.bytes[0] == 0 || message.bytes[0] == 0xc3);
        return suspect ? ak_check_raw_message(reading, message, error) : AK_OK;
    }
    size_t size = ak_prefix_size(opener->envelope, message);
    if (AK_UNLIKELY(size == 0 || size > message.size))
        return ak_refuse_envelope(opener->envelope, message, error);
    run->prefix_size = (uint8_t)size;
    run->start += size;
    run->size -= size;
    if (reading->need == AK_NEED_COUNTS ||
        (reading->need == AK_NEED_FINGERPRINTS && size == AK_SOE_PREFIX_BYTES))
        return AK_OK;
    const ak_resolution *resolution;
    if (ak_opener_resolve(opener, message.bytes, size, &resolution, error))
        return error->status;
    if (resolution->descriptors) {
        if (ak_opener_follow_indexes(opener, message, &size, &resolution, error))
            return error->status;
        run->start += size - run->prefix_size;
        run->size = message.size - size;
        return convert_protobuf(self, batch, run, resolution);
    }
    if (resolution->is_json)
        return convert_json(self, batch, run, resolution->schema);
    run->schema = resolution->schema;
    return ak_payload_is_bare_bytes(opener->envelope, run->schema) ? add_length(batch, run) : AK_OK;
}

static bool add_message(ak_message_decoder *self, ak_batch *batch, const ak_frame *frame,
                        size_t frame_start)
{
    const ak_reading *reading = self->opener.reading;
    if (AK_UNLIKELY(frame->size == AK_TOMBSTONE) && reading->options.skip_tombstones) {
        ak_batch_add_loss(batch, (ak_loss){.record = batch->progress.records, .tombstones = 1});
        batch->progress.records++;
        return true;
    }
    ak_run *run = ak_batch_next_run(batch);
    if (!run)
        return false;
    bool tombstone = frame->size == AK_TOMBSTONE;
    *run = (ak_run){.home = &batch->raw,
                    .start = frame->start,
                    .size = tombstone ? 0 : frame->size,
                    .count = 1,
                    .tombstone = tombstone,
                    .records_before = batch->progress.records,
                    .unit = "message",
                    .offset = self->offset + frame_start};
    bool present = true;
    batch->fault.path[0] = '\0';
    if (!tombstone &&
        (unframe(self, batch, run, &present) || (present && open_envelope(self, batch, run)))) {
        ak_run_place_fault(batch, run, 1);
        return false;
    }
    if (run->schema && !run->marked && (reading->need == AK_NEED_MARKS || reading->keeps_rejects) &&
        !ak_run_mark(batch, run, &reading->options.limits, reading->checks))
        return false;
    self->text_ahead += ak_text_ahead(reading, run->schema, 1);
    if (present)
        ak_batch_keep_next_run(batch);
    return true;
}

/* A frame that ended the input may lack the ending that keeps it apart from the next reject. */
static void reject_frame(const ak_message_decoder *self, ak_batch *batch, const ak_frame *frame)
{
    size_t frame_start = frame == AK_ITEMS(self->frames, ak_frame) ? 0 : frame[-1].end;
    ak_buffer *saved = &batch->rejected_bytes;
    size_t start = saved->size;
    const ak_framing *framing = &self->opener.reading->options.framing;
    ak_buffer_append(saved, batch->raw.bytes + frame_start, frame->end - frame_start);
    if (frame->start + frame->size == frame->end && self->framing >= AK_FRAMING_BASE64) {
        ak_buffer_append(saved, framing->delimiter, framing->delimiter_size);
        ak_buffer_append_text(saved, self->framing == AK_FRAMING_SSE ? "\n\n"
                                     : framing->delimiter_size       ? ""
                                                                     : "\n");
    }
    ak_batch_add_reject(batch, start);
}

static int by_offset(const void *offset, const void *frame)
{
    const ak_frame *it = frame;
    return *(const size_t *)offset >= it->end ? 1 : -(*(const size_t *)offset < it[-1].end);
}

static bool save_reject(ak_decoder *decoder, ak_batch *batch, const ak_run *run, ak_view record)
{
    (void)record;
    const ak_message_decoder *self = (const ak_message_decoder *)decoder;
    const ak_frame *frames = AK_ITEMS(self->frames, ak_frame);
    size_t offset = run->offset - self->offset;
    reject_frame(self, batch,
                 offset ? bsearch(&offset, frames + 1, AK_ITEM_COUNT(self->frames, ak_frame) - 1,
                                  sizeof *frames, by_offset)
                        : frames);
    return true;
}

static bool decode(ak_decoder *decoder, ak_batch *batch)
{
    ak_message_decoder *self = (ak_message_decoder *)decoder;
    const ak_frame *frames = AK_ITEMS(self->frames, ak_frame);
    size_t count = AK_ITEM_COUNT(self->frames, ak_frame);
    for (self->text_ahead = 0;
         self->next_frame < count && batch->data.size + self->text_ahead / 2 < AK_PART_BYTES;
         self->next_frame++) {
        const ak_frame *frame = &frames[self->next_frame];
        size_t start = self->next_frame ? frame[-1].end : 0;
        if (add_message(self, batch, frame, start))
            continue;
        if (!self->opener.reading->keeps_rejects ||
            !ak_status_blames_data(batch->fault.error.status))
            return false;
        reject_frame(self, batch, frame);
        batch->progress.records++;
    }
    return self->next_frame < count;
}

static void free_decoder(ak_decoder *decoder)
{
    ak_message_decoder *self = (ak_message_decoder *)decoder;
    ak_prefix_table_clear(&self->opener.known);
    ak_buffer_clear(&self->frames);
    ak_proto_decoder_clear(&self->protobuf);
    ak_parser_clear(&self->json);
    ak_plans_clear(&self->json_plans);
    ak_buffer_clear(&self->payload);
    free(self);
}

ak_message_decoder *ak_message_decoder_start(ak_batch *batch, const ak_reading *reading,
                                             ak_format envelope)
{
    ak_message_decoder *self =
        ak_batch_decoder(batch, &(ak_decoder){decode, free_decoder, save_reject}, sizeof *self);
    if (!self)
        return NULL;
    self->opener.reading = reading;
    self->opener.envelope = envelope;
    self->protobuf.limits = &reading->options.limits;
    self->protobuf.options = &reading->options.resolver->options.protobuf;
    self->protobuf.fault = &batch->fault;
    ak_parser_prepare(&self->json, reading, false, batch);
    self->json.options.no_tags = true;
    self->frames.size = self->next_frame = 0;
    return self;
}
