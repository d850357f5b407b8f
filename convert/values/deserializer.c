/* The deserializer: the decoder of messages, given batches of one frame. */
#include "base/limits.h"
#include "convert/messages/decoder.h"
#include "convert/reshape.h"
#include "convert/source.h"
#include "convert/values/unpack.h"
#include <avrokit/message.h>
#include <stdlib.h>

struct ak_deserializer {
    ak_source *source; /* for its completed options; it opens nothing */
    const ak_resolution *bare_protobuf;
    ak_batch batch;
    ak_transform reshaper;
    ak_unpacker unpacker;
};

static ak_status set_up(ak_deserializer *self, const ak_source_options *options,
                        const ak_schema *reader_schema, ak_error *error)
{
    if (!ak_format_is_messages(options->format))
        return ak_error_set(error, AK_BAD_USAGE, "the format is not one of messages");
    if (ak_source_new(NULL, 0, options, &self->source, error))
        return error->status;
    ak_reading *reading = &self->source->reading;
    reading->options.framing.kind = AK_FRAMING_LEN32;
    reading->need = AK_NEED_BYTES;
    reading->checks = ak_checks_for_values(options);
    reading->reader_schema = reader_schema;
    self->unpacker.reading = reading;
    return ak_messages_prepare(reading, options->format, &self->bare_protobuf, error);
}

ak_status ak_deserializer_new(const ak_source_options *options, const ak_schema *reader_schema,
                              ak_deserializer **deserializer, ak_error *error)
{
    if (!(*deserializer = calloc(1, sizeof **deserializer)))
        return ak_error_no_memory(error);
    if (!set_up(*deserializer, options, reader_schema, error))
        return AK_OK;
    ak_deserializer_free(*deserializer);
    *deserializer = NULL;
    return error->status;
}

/* Does what a cutter would. */
static ak_status take_message(ak_deserializer *self, ak_view message, ak_error *error)
{
    const ak_reading *reading = &self->source->reading;
    const ak_source_options *options = &reading->options;
    ak_batch *batch = &self->batch;
    if (message.size > options->limits.block_bytes)
        return ak_refuse_size(error, &options->limits, "its size");
    ak_message_decoder *decoder = ak_message_decoder_start(batch, reading, options->format);
    batch->raw.size = 0;
    if (!decoder || !ak_buffer_reserve(&batch->raw, message.size) ||
        !ak_buffer_reserve(&decoder->frames, sizeof(ak_frame)))
        return ak_error_no_memory(error);
    /* It may be a message that the last one held. */
    memmove(batch->raw.bytes, message.bytes, batch->raw.size = message.size);
    memset(ak_buffer_end(&batch->raw), 0, AK_PADDING);
    ak_splitter_add(&(ak_splitter){.frames = &decoder->frames}, 0, message.size, message.size);
    decoder->framing = options->framing.kind;
    decoder->bare_protobuf = self->bare_protobuf;
    decoder->opener.read_at_ms = ak_now_ms();
    return ak_opener_assume_id(&decoder->opener, ak_buffer_view(&batch->raw), error);
}

static void forget_messages(ak_deserializer *self)
{
    ak_batch_clear(&self->batch);
    ak_transform_clear(&self->reshaper);
    ak_unpacker_clear(&self->unpacker);
    self->batch = (ak_batch){0};
    self->reshaper = (ak_transform){0};
}

ak_status ak_deserialize(ak_deserializer *deserializer, ak_view message, const ak_record **record,
                         ak_error *error)
{
    const ak_reading *reading = &deserializer->source->reading;
    ak_batch *batch = &deserializer->batch;
    ak_fault *fault = &batch->fault;
    static const ak_record tombstone;
    *record = &tombstone;
    if (!message.bytes)
        return AK_OK;
    ak_batch_reset(batch);
    if (!take_message(deserializer, message, &fault->error)) {
        batch->decoder->decode(batch->decoder, batch);
        if (reading->reader_schema)
            ak_reshape(&deserializer->reshaper, batch, reading,
                       (ak_new_shape){.schema = reading->reader_schema});
        ak_batch_check_memory(batch);
    }
    bool unpacked = !fault->error.status &&
                    ak_unpack_run(&deserializer->unpacker, batch, ak_batch_run(batch, 0), true);
    *record = unpacked ? AK_ITEMS(deserializer->unpacker.records, ak_record) : NULL;
    if (*record)
        return AK_OK;
    fault->record = 0;
    fault->unit = NULL;
    ak_status status = ak_fault_report(fault, "the message", &(ak_progress){0}, error);
    /* A buffer that could not grow stays failed, and would fail every later message. */
    if (status == AK_NO_MEMORY)
        forget_messages(deserializer);
    return status;
}

void ak_deserializer_free(ak_deserializer *deserializer)
{
    if (!deserializer)
        return;
    forget_messages(deserializer);
    ak_source_free(deserializer->source);
    free(deserializer);
}
