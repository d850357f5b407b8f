#include "convert/weigh/scales.h"

#include "base/limits.h"
#include "convert/messages/opener.h"
#include "ocf/block.h"

static ak_status find_records(ak_scales *self, const ak_group *group, uint64_t *field_bytes,
                              ak_error *error)
{
    const ak_ledger *ledger = group->lane;
    const uint8_t *in = group->bytes.bytes;
    ak_fault unused;
    ak_walk walk = {.end = in + group->bytes.size, .limits = self->limits, .fault = &unused};
    self->records.size = 0;
    for (uint64_t i = 0; i < group->count; i++) {
        ak_view record =
            ak_view_between(in, ak_fields_weigh(&ledger->fields, &walk, in, field_bytes));
        ak_buffer_append(&self->records, &record, sizeof record);
        in += record.size;
    }
    return ak_buffer_status(&self->records, error);
}

static ak_status append_json(ak_scales *self, const ak_schema *schema, ak_view record,
                             ak_error *error)
{
    const ak_print_routine *plan =
        ak_plans_get(&self->print_plans, schema, ak_print_plan_compile, self->dialect, error);
    if (plan && AK_BEST_VARIANT(ak_print_records)(&self->printer, plan, record.bytes, 1))
        return AK_OK;
    return !plan || self->messages.failed
               ? ak_error_no_memory(error)
               : ak_refuse_size(error, self->limits, "the text of the block");
}

/* Protobuf's refusal of a record is left in its encoder's fault, and is no failure. */
static ak_status append_message(ak_scales *self, const ak_ledger *ledger, ak_weighed_format format,
                                ak_view record, ak_error *error)
{
    if (format == AK_WEIGH_JSON)
        return append_json(self, ledger->schema, record, error);
    ak_view body = record;
    if (format == AK_WEIGH_PROTOBUF) {
        if (!ak_proto_encode(&self->protobuf, ledger->link, record))
            return self->protobuf.fault->error.status == AK_NO_MEMORY ? ak_error_no_memory(error)
                                                                      : AK_OK;
        body = ak_buffer_view(&self->protobuf.message);
    } else if (format == AK_WEIGH_CONFLUENT &&
               ak_payload_is_bare_bytes(AK_FORMAT_CONFLUENT, ledger->schema)) {
        ak_take_sized(record.bytes, record.bytes + record.size, &body);
    }
    const ak_prefix *prefix = &ledger->prefixes[format];
    ak_buffer_append(&self->messages, prefix->bytes, prefix->size);
    ak_buffer_append(&self->messages, body.bytes, body.size);
    return ak_buffer_status(&self->messages, error);
}

/* Adds what the messages from `start` on weigh in each codec. */
static ak_status compress_from(ak_scales *self, size_t start, uint64_t sums[AK_MESSAGE_CODECS],
                               ak_error *error)
{
    ak_view plain = ak_view_between(self->messages.bytes + start, ak_buffer_end(&self->messages));
    for (size_t i = 0; i < AK_MESSAGE_CODECS; i++) {
        const ak_codec *codec = ak_message_codecs[i];
        self->packed.size = 0;
        if (ak_codec_compress(codec, &self->message_packers[i], codec->usual_level, plain,
                              &self->packed, error))
            return error->status;
        sums[i] += self->packed.size;
    }
    return AK_OK;
}

static ak_status weigh_messages(ak_scales *self, const ak_ledger *ledger, ak_weighed_format format,
                                ak_weighing *weighing, ak_error *error)
{
    ak_format_weight *weight = &weighing->weights.formats[format];
    self->messages.size = 0;
    /* Even messages of no bytes need an address. */
    if (!ak_buffer_reserve(&self->messages, 0))
        return ak_error_no_memory(error);
    for (size_t i = 0; i < AK_ITEM_COUNT(self->records, ak_view); i++) {
        size_t start = self->messages.size;
        if (append_message(self, ledger, format, AK_ITEMS(self->records, ak_view)[i], error) ||
            compress_from(self, start, weight->alone_bytes, error))
            return error->status;
        if (format == AK_WEIGH_PROTOBUF && weighing->no_protobuf.error.status) {
            weighing->no_protobuf.record = i + 1;
            return AK_OK;
        }
    }
    weight->bytes += self->messages.size;
    return compress_from(self, 0, weight->batched_bytes, error);
}

static ak_status weigh_blocks(ak_scales *self, const ak_group *group, ak_weights *weights,
                              ak_error *error)
{
    for (size_t i = 0; i < AK_CONTAINER_CODECS; i++) {
        ak_block_format format = {.codec = ak_container_codecs[i],
                                  .level = ak_container_codecs[i]->usual_level};
        self->packed.size = 0;
        if (ak_block_write(&self->packed, &format, &self->container_packers[i], group->bytes,
                           group->count, error))
            return error->status;
        weights->container_bytes[i] += self->packed.size;
    }
    return AK_OK;
}

ak_status ak_scales_weigh(ak_scales *scales, const ak_group *group, ak_weighing *weighing,
                          uint64_t *field_bytes, ak_error *error)
{
    const ak_ledger *ledger = group->lane;
    ak_printer *printer = &scales->printer;
    ak_printer_start_batch(printer, &scales->messages, scales->limits, scales->dialect);
    ak_printer_start_records(printer, group->bytes);
    scales->protobuf.limits = scales->limits;
    scales->protobuf.fault = &weighing->no_protobuf;

    if (find_records(scales, group, field_bytes, error))
        return error->status;
    for (ak_weighed_format format = 0; format < AK_WEIGHED_FORMATS; format++) {
        if ((format != AK_WEIGH_PROTOBUF || ledger->link) &&
            weigh_messages(scales, ledger, format, weighing, error))
            return error->status;
    }
    weighing->weights.records += group->count;
    weighing->weights.batches++;
    weighing->replaced_sequences += printer->replaced;
    return weigh_blocks(scales, group, &weighing->weights, error);
}

void ak_scales_clear(ak_scales *scales)
{
    ak_plans_clear(&scales->print_plans);
    ak_buffer_clear(&scales->printer.repaired);
    ak_proto_encoder_clear(&scales->protobuf);
    for (size_t i = 0; i < AK_CONTAINER_CODECS; i++)
        ak_codec_state_clear(&scales->container_packers[i]);
    for (size_t i = 0; i < AK_MESSAGE_CODECS; i++)
        ak_codec_state_clear(&scales->message_packers[i]);
    ak_buffer_clear(&scales->records);
    ak_buffer_clear(&scales->messages);
    ak_buffer_clear(&scales->packed);
}
