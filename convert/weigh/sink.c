/* The sink that weighs records. It groups them as a container's blocks and weighs each group by
 * itself, so that no figure depends on how the input arrived or on the threads. */
#include "schema/sink.h"
#include "convert/weigh/descriptor.h"
#include "convert/weigh/report.h"
#include "convert/weigh/scales.h"
#include <avrokit/weigh.h>
#include <stdlib.h>

/* Some seconds of work. */
enum { LONG_INPUT_RECORDS = 100000, LONG_INPUT_BYTES = 8 << 20 };

typedef struct weigher {
    ak_sink sink;
    ak_weigh_options options;
    ak_dialect dialect;

    /* For the ordered step that comes before the weighing. */
    ak_metadata metadata;
    ak_ledger *ledgers;
    ak_plans ledger_of_schema;
    uint64_t tombstones;
    uint64_t records_seen;
    uint64_t bytes_seen;
} weigher;

typedef struct weigh_encoder {
    ak_encoder encoder;
    ak_groups groups;
    ak_scales scales;
    ak_buffer weighings;   /* one for each group that was weighed */
    ak_buffer field_bytes; /* of uint64_t: each group's in turn */
} weigh_encoder;

static void free_encoder(ak_encoder *encoder)
{
    weigh_encoder *self = (weigh_encoder *)encoder;
    ak_groups_clear(&self->groups);
    ak_scales_clear(&self->scales);
    ak_buffer_clear(&self->weighings);
    ak_buffer_clear(&self->field_bytes);
    free(self);
}

static ak_status inherit(ak_sink *sink, const ak_preamble *input, ak_error *error)
{
    return ak_metadata_inherit(&((weigher *)sink)->metadata, input, error);
}

static ak_status find_ledger(weigher *self, const ak_schema *schema, const ak_batch *batch,
                             ak_ledger **found, ak_error *error)
{
    uint64_t fingerprint;
    if (ak_schema_fingerprint(schema, &fingerprint, error) ||
        (!self->ledgers && inherit(&self->sink, &batch->preamble, error)))
        return error->status;
    ak_ledger **place = &self->ledgers;
    while (*place && ((*place)->fingerprint != fingerprint ||
                      ak_schema_check_alike((*place)->schema, schema, error)))
        place = &(*place)->next;
    ak_status status =
        *place ? AK_OK : ak_ledger_new(schema, &self->metadata, self->sink.limits, place, error);
    *found = *place;
    return status;
}

static ak_ledger *ledger_for(weigher *self, const ak_schema *schema, const ak_batch *batch,
                             ak_error *error)
{
    ak_ledger **slot = (ak_ledger **)ak_plans_get(&self->ledger_of_schema, schema, ak_plan_blank,
                                                  &(size_t){sizeof(ak_ledger *)}, error);
    return slot && (*slot || !find_ledger(self, schema, batch, slot, error)) ? *slot : NULL;
}

static void hint_at_limit(weigher *self, ak_batch *batch, const ak_run *run)
{
    self->records_seen += run->count;
    self->bytes_seen += run->size;
    if (!self->options.hints_at_limit ||
        (self->records_seen < LONG_INPUT_RECORDS && self->bytes_seen < LONG_INPUT_BYTES))
        return;
    self->options.hints_at_limit = false;
    ak_error_set(&batch->note, AK_OK,
                 "weighing every record is slow; -n 10000 weighs only the first ones");
}

static void regroup(ak_sink *sink, ak_batch *batch)
{
    weigher *self = (weigher *)sink;
    weigh_encoder *encoder = ak_batch_encoder(batch, free_encoder, sizeof *encoder);
    if (!encoder)
        return;
    ak_groups *groups = &encoder->groups;
    ak_groups_reset(groups);
    ak_error error;
    /* Without any record, a schema and a header still have their weight. */
    if (!self->ledgers && batch->records_schema && batch->has_cut &&
        !ledger_for(self, batch->records_schema, batch, &error))
        ak_fault_set(&batch->fault, error.status, "%s", error.message);
    for (size_t i = 0; !batch->fault.error.status && i < ak_batch_run_count(batch); i++) {
        const ak_run *run = ak_batch_run(batch, i);
        ak_ledger *ledger = run->tombstone ? NULL : ledger_for(self, run->schema, batch, &error);
        if (ledger)
            ak_regroup_run(&ledger->regrouper, batch, run, groups);
        else if (run->tombstone)
            self->tombstones += run->count;
        else
            ak_batch_fail_at(batch, i, &error);
        hint_at_limit(self, batch, run);
    }
    for (ak_ledger *ledger = self->ledgers; ledger; ledger = ledger->next)
        ak_regroup_pause(&ledger->regrouper, batch->ends_run, groups);
    if (groups->failed)
        ak_error_no_memory(&batch->fault.error);
}

static void *append_zeros(ak_buffer *buffer, size_t size)
{
    if (!ak_buffer_reserve(buffer, size))
        return NULL;
    buffer->size += size;
    return memset(ak_buffer_end(buffer) - size, 0, size);
}

static void weigh_groups(const ak_sink *sink, ak_batch *batch)
{
    weigh_encoder *encoder = (weigh_encoder *)batch->encoder;
    if (batch->fault.error.status)
        return;
    encoder->scales.limits = sink->limits;
    encoder->scales.dialect = &((const weigher *)sink)->dialect;
    encoder->weighings.size = encoder->field_bytes.size = 0;
    for (size_t i = 0; i < AK_ITEM_COUNT(encoder->groups.list, ak_group); i++) {
        const ak_group *group = &AK_ITEMS(encoder->groups.list, ak_group)[i];
        size_t fields = AK_ITEM_COUNT(((const ak_ledger *)group->lane)->fields, ak_weighed_field);
        ak_weighing *weighing = append_zeros(&encoder->weighings, sizeof *weighing);
        uint64_t *field_bytes = append_zeros(&encoder->field_bytes, fields * sizeof *field_bytes);
        ak_error error;
        if (!weighing || !field_bytes
                ? ak_error_no_memory(&error)
                : ak_scales_weigh(&encoder->scales, group, weighing, field_bytes, &error)) {
            ak_fault_set(&batch->fault, error.status, "%s", error.message);
            return;
        }
        ak_batch_add_loss(batch, (ak_loss){.replaced_sequences = weighing->replaced_sequences});
    }
}

static ak_status add_up(ak_sink *sink, const ak_batch *batch, ak_error *error)
{
    (void)sink, (void)error;
    const weigh_encoder *encoder = (const weigh_encoder *)batch->encoder;
    if (batch->fault.error.status)
        return AK_OK;
    const uint64_t *field_bytes = AK_ITEMS(encoder->field_bytes, uint64_t);
    for (size_t i = 0; i < AK_ITEM_COUNT(encoder->weighings, ak_weighing); i++) {
        const ak_weighing *weighing = &AK_ITEMS(encoder->weighings, ak_weighing)[i];
        ak_ledger *ledger = AK_ITEMS(encoder->groups.list, ak_group)[i].lane;
        if (weighing->no_protobuf.error.status && !ledger->no_protobuf.status)
            ak_fault_report(&weighing->no_protobuf, ak_describe(ledger->schema->root).text,
                            &(ak_progress){.records = ledger->weights.records},
                            &ledger->no_protobuf);
        ak_weights_add(&ledger->weights, &weighing->weights);
        for (size_t k = 0; k < AK_ITEM_COUNT(ledger->fields, ak_weighed_field); k++)
            AK_ITEMS(ledger->fields, ak_weighed_field)[k].bytes += *field_bytes++;
    }
    return AK_OK;
}

static int heaviest_first(const void *first, const void *second)
{
    const ak_weighed_field *a = first;
    const ak_weighed_field *b = second;
    return a->bytes == b->bytes ? strcmp(a->path, b->path) : a->bytes < b->bytes ? 1 : -1;
}

static void close_ledger(ak_ledger *ledger, const ak_limits *limits)
{
    ak_error cause;
    if (ledger->link &&
        ak_descriptor_weigh(ledger->message, limits, &ledger->descriptor_bytes, &cause))
        ledger->no_descriptor = cause;
    qsort(AK_ITEMS(ledger->fields, ak_weighed_field) + 1,
          AK_ITEM_COUNT(ledger->fields, ak_weighed_field) - 1, sizeof(ak_weighed_field),
          heaviest_first);
}

static ak_status write_report(ak_sink *sink, ak_status outcome, ak_error *error)
{
    weigher *self = (weigher *)sink;
    if (outcome)
        return AK_OK;
    ak_weigh_report report = {.ledgers = self->ledgers, .tombstones = self->tombstones};
    for (ak_ledger *ledger = self->ledgers; ledger; ledger = ledger->next) {
        close_ledger(ledger, sink->limits);
        if (ledger->no_descriptor.status == AK_NO_MEMORY)
            return ak_error_no_memory(error);
        ak_weights_add(&report.total, &ledger->weights);
        if (ledger->no_protobuf.status && !report.no_protobuf)
            report.no_protobuf = ledger->no_protobuf.message;
    }
    ak_buffer text = {0};
    ak_status status =
        (self->options.json ? ak_weigh_report_json : ak_weigh_report_table)(&report, &text)
            ? ak_output_write(sink->output, text.bytes, text.size, error)
            : ak_error_no_memory(error);
    ak_buffer_clear(&text);
    return status;
}

static void free_sink(ak_sink *sink)
{
    weigher *self = (weigher *)sink;
    for (ak_ledger *ledger; (ledger = self->ledgers); ak_ledger_free(ledger))
        self->ledgers = ledger->next;
    ak_plans_clear(&self->ledger_of_schema);
    ak_metadata_clear(&self->metadata);
    free(self);
}

ak_status ak_sink_new_weigher(ak_output *output, const ak_weigh_options *options, ak_sink **sink,
                              ak_error *error)
{
    weigher *self = malloc(sizeof *self);
    if (!self)
        return ak_error_no_memory(error);
    *self = (weigher){
        .sink = {.regroup = regroup,
                 .encode = weigh_groups,
                 .write = add_up,
                 .finish = write_report,
                 .free = free_sink,
                 .inherit = inherit,
                 .need = AK_NEED_MARKS,
                 .checks = ak_checks_for(&(ak_dialect){.style = options->style}),
                 .output = output},
        .options = *options,
        .dialect.style = options->style,
    };
    *sink = &self->sink;
    return AK_OK;
}
