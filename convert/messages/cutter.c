#include "convert/messages/cutter.h"

#include "convert/messages/decoder.h"
#include "convert/messages/unframed.h"
#include <stdlib.h>

typedef struct message_cutter {
    ak_cutter cutter;
    ak_opener opener;
    ak_framing framing;
    const ak_resolution *bare_protobuf;
    bool started; /* some message has been cut */
} message_cutter;

/* Which id is first must not depend on which thread is, so it is found here. */
static ak_status assume_first_id(message_cutter *self, ak_batch *batch, const ak_buffer *frames)
{
    ak_buffer decoded = {0};
    ak_error ignored;
    ak_status status = AK_OK;
    for (size_t i = 0; !self->opener.id_met && i < AK_ITEM_COUNT(*frames, ak_frame);
         i++, decoded.size = 0) {
        const ak_frame *frame = &AK_ITEMS(*frames, ak_frame)[i];
        ak_view message = {batch->raw.bytes + frame->start,
                           frame->size == AK_TOMBSTONE ? 0 : frame->size};
        bool present;
        if (ak_framing_is_text(&self->framing)) {
            ak_frame_decode(self->framing.kind, message, &decoded, &present, &ignored);
            message = ak_buffer_view(&decoded);
        }
        status = ak_opener_assume_id(&self->opener, message, &batch->cut_fault.error);
    }
    ak_buffer_clear(&decoded);
    return status;
}

static ak_status split_protobuf(message_cutter *self, ak_splitter *splitter, ak_view bytes,
                                bool ended, ak_fault *fault)
{
    bool first = !self->started && splitter->at == 0;
    if (self->framing.kind == AK_FRAMING_NONE && first && ended && bytes.size == 0) {
        /* A message whose fields all have their defaults is an empty file. */
        ak_splitter_add(splitter, 0, 0, 0);
        return AK_OK;
    }
    if (self->framing.kind == AK_FRAMING_NONE)
        return ak_unframed_split(&self->opener, splitter, bytes, ended, fault);
    bool guessed = self->opener.reading->options.framing.kind == AK_FRAMING_DEFAULT;
    if (guessed && first && bytes.size == 1 && bytes.bytes[0] == 0 && !ended)
        return AK_OK;
    if (guessed && first && bytes.size >= 2 && bytes.bytes[0] == 0 && bytes.bytes[1] == 0)
        return ak_error_set(&fault->error, AK_BAD_DATA,
                            "the input starts with two zero bytes, which may be len32 framing, "
                            "Confluent's envelope or two "
                            "empty messages; say which with --in-framing len32, --from confluent "
                            "or --in-framing varint");
    ak_status status = ak_frames_split(splitter, bytes, ended, &fault->error);
    return status && guessed
               ? ak_error_append(&fault->error, "; a file of one message needs --in-framing none")
               : status;
}

static ak_status split(message_cutter *self, ak_splitter *splitter, ak_view bytes, bool ended,
                       ak_fault *fault)
{
    const ak_reading *reading = self->opener.reading;
    if (self->bare_protobuf)
        return split_protobuf(self, splitter, bytes, ended, fault);
    if (self->framing.kind != AK_FRAMING_NONE)
        return ak_frames_split(splitter, bytes, ended, &fault->error);
    if (self->opener.envelope != AK_FORMAT_RAW || !reading->options.schema)
        return ak_unframed_split(&self->opener, splitter, bytes, ended, fault);
    bool undecided = false;
    ak_status status = self->started
                           ? AK_OK
                           : ak_check_raw_stream(reading, bytes, ended, &undecided, &fault->error);
    if (!status && !undecided)
        status = ak_unframed_split(&self->opener, splitter, bytes, ended, fault);
    if (status && !self->started && splitter->at && bytes.size > AK_CONFLUENT_PREFIX_BYTES &&
        !bytes.bytes[0] && !bytes.bytes[1])
        ak_error_append(&fault->error,
                        "; if the input has Confluent's five-byte prefix, use --from confluent");
    return status;
}

static void place_fault(const message_cutter *self, ak_batch *batch, ak_message_decoder *decoder,
                        size_t at)
{
    ak_fault *fault = &batch->cut_fault;
    fault->unit = "message";
    fault->offset = decoder->offset + at;
    fault->record = 1;
    /* Nothing marks where raw records end, so the misreading may have begun at any of them. */
    if (self->opener.envelope == AK_FORMAT_RAW && self->framing.kind == AK_FRAMING_NONE) {
        fault->record += AK_ITEM_COUNT(decoder->frames, ak_frame);
        decoder->frames.size = 0;
    }
}

static bool cut_messages(ak_cutter *cutter, ak_input *input, ak_batch *batch, uint64_t deadline)
{
    message_cutter *self = (message_cutter *)cutter;
    const ak_source_options *options = &self->opener.reading->options;
    ak_message_decoder *decoder =
        ak_message_decoder_start(batch, self->opener.reading, self->opener.envelope);
    if (!decoder)
        return true;
    decoder->framing = self->framing.kind;
    decoder->bare_protobuf = self->bare_protobuf;
    decoder->offset = input->offset;
    batch->preamble = cutter->preamble;

    ak_buffer *raw = &batch->raw;
    ak_error *error = &batch->cut_fault.error;
    ak_splitter splitter = {&self->framing, &options->limits, .frames = &decoder->frames};
    ak_status status;
    do {
        /* Doubling keeps a huge unframed message from being walked again and again. */
        status = ak_input_gather(input, raw, raw->size + ak_max(raw->size, AK_BATCH_BYTES / 2),
                                 deadline, error);
        decoder->opener.read_at_ms = self->opener.read_at_ms =
            input->stream->may_stall ? ak_now_ms() : 0;
        if (!status)
            status = split(self, &splitter, ak_buffer_view(raw), ak_input_ended(input),
                           &batch->cut_fault);
    } while (!status && splitter.at == 0 && !ak_input_ended(input) &&
             !ak_input_overdue(input, deadline));

    /* A list that could not grow may lack any of them. */
    if (decoder->frames.failed)
        decoder->frames.size = 0;
    self->started |= splitter.at > 0;
    if (status)
        place_fault(self, batch, decoder, splitter.at);
    bool assumes =
        options->schema && self->opener.envelope == AK_FORMAT_CONFLUENT && !self->opener.id_met;
    return (assumes && assume_first_id(self, batch, &decoder->frames)) ||
           ak_buffer_status(&decoder->frames, error) || status ||
           ak_input_unread(input, raw, splitter.at, error) || ak_input_ended(input);
}

static void free_cutter(ak_cutter *cutter)
{
    ak_prefix_table_clear(&((message_cutter *)cutter)->opener.known);
    free(cutter);
}

ak_status ak_message_cutter_new(const ak_reading *reading, ak_format envelope, ak_cutter **cutter,
                                ak_error *error)
{
    const ak_schema *schema = reading->options.schema;
    const ak_resolution *bare;
    if (ak_messages_prepare(reading, envelope, &bare, error))
        return error->status;
    message_cutter *self = malloc(sizeof *self);
    if (!self)
        return ak_error_no_memory(error);
    *self = (message_cutter){
        .cutter = {cut_messages,
                   free_cutter,
                   {.schema = bare                        ? bare->schema
                              : envelope == AK_FORMAT_RAW ? schema
                                                          : NULL}},
        .bare_protobuf = bare,
        .opener = {.reading = reading, .envelope = envelope},
        .framing = reading->options.framing,
    };
    if (self->framing.kind == AK_FRAMING_DEFAULT)
        self->framing.kind = bare ? AK_FRAMING_VARINT : AK_FRAMING_NONE;
    *cutter = &self->cutter;
    return AK_OK;
}
