#include "convert/values/writer.h"

#include "base/limits.h"
#include <stdlib.h>

void ak_writer_renew_batch(ak_writer *writer)
{
    ak_batch *batch = &writer->batch;
    ak_batch_clear(batch);
    *batch = (ak_batch){"the records to write", .has_cut = true, .preamble.schema = writer->schema};
    ak_batch_reset(batch);
}

ak_status ak_writer_new(ak_sink *sink, const ak_schema *schema, const ak_limits *limits,
                        ak_writer **writer, ak_error *error)
{
    ak_writer *self = *writer = schema ? malloc(sizeof *self) : NULL;
    if (!self)
        return schema ? ak_error_no_memory(error)
                      : ak_error_set(error, AK_BAD_USAGE, "writing needs a schema");
    *self = (ak_writer){sink, ak_schema_share(schema), ak_limits_complete(limits),
                        .packer = {schema, &self->limits, .out = &self->batch.data}};
    sink->limits = &self->limits;
    ak_writer_renew_batch(self);
    return AK_OK;
}

const ak_schema *ak_writer_schema(const ak_writer *writer)
{
    return writer->schema;
}

ak_report ak_writer_report(const ak_writer *writer)
{
    return writer->report;
}

void ak_writer_keep_record(ak_writer *writer)
{
    const ak_packer *packer = &writer->packer;
    ak_mark mark = {(uint32_t)(packer->out->size - packer->start), (uint32_t)packer->empty_items};
    ak_buffer_append(&writer->batch.marks, &mark, sizeof mark);
    writer->weight +=
        mark.size + mark.empty_items + sizeof mark + writer->schema->root->least_text / 4;
}

void ak_writer_encode(ak_writer *writer)
{
    ak_batch *batch = &writer->batch;
    ak_batch_add_run(batch,
                     (ak_run){writer->schema, &batch->data, .size = batch->data.size,
                              .count = AK_ITEM_COUNT(batch->marks, ak_mark), .marked = true});
    ak_batch_check_memory(batch);
    if (writer->sink->regroup)
        writer->sink->regroup(writer->sink, batch);
    if (writer->sink->encode)
        writer->sink->encode(writer->sink, batch);
    ak_batch_check_memory(batch);
}

static ak_status write_batch(ak_writer *self, bool flush, bool last, ak_error *error)
{
    ak_batch *batch = &self->batch;
    batch->flush = flush;
    batch->ends_input = batch->ends_run = last;
    ak_writer_encode(self);
    ak_status status = self->sink->write ? self->sink->write(self->sink, batch, error) : AK_OK;
    if (!status && batch->fault.error.status)
        status = ak_fault_report(&batch->fault, batch->input_name, &self->before, error);
    if (status)
        self->failure = *error;
    ak_batch_add_to_report(batch, &self->report);
    ak_progress_add(&self->before, &batch->progress);
    ak_batch_reset(batch);
    self->weight = 0;
    return status;
}

static ak_status check_open(const ak_writer *self, ak_error *error)
{
    if (self->failure.status)
        return (*error = self->failure).status;
    return self->finished ? ak_error_set(error, AK_BAD_USAGE, "the writer has finished") : AK_OK;
}

static ak_status add_record(ak_writer *self, bool packed, ak_error *error)
{
    if (!packed)
        return ak_fault_report(&self->packer.fault, "the record to write", &self->before, error);
    ak_writer_keep_record(self);
    bool due = self->weight >= AK_BATCH_BYTES || self->batch.marks.failed;
    return due ? write_batch(self, false, false, error) : AK_OK;
}

ak_status ak_writer_put(ak_writer *writer, const ak_value *value, ak_error *error)
{
    return check_open(writer, error) ? error->status
                                     : add_record(writer, ak_pack(&writer->packer, value), error);
}

ak_status ak_writer_put_encoded(ak_writer *writer, ak_view record, ak_error *error)
{
    return check_open(writer, error)
               ? error->status
               : add_record(writer, ak_pack_encoded(&writer->packer, record), error);
}

ak_status ak_writer_flush(ak_writer *writer, ak_error *error)
{
    return check_open(writer, error) ? error->status : write_batch(writer, true, false, error);
}

static ak_status finish_sink(ak_writer *self, ak_status outcome, ak_error *error)
{
    bool due = !self->finished && self->sink->finish;
    self->finished = true;
    return due ? self->sink->finish(self->sink, outcome, error) : AK_OK;
}

ak_status ak_writer_finish(ak_writer *writer, ak_error *error)
{
    if (check_open(writer, error) || write_batch(writer, true, true, error))
        return error->status;
    ak_status status = finish_sink(writer, AK_OK, error);
    if (status)
        writer->failure = *error;
    return status;
}

void ak_writer_free(ak_writer *writer)
{
    if (!writer)
        return;
    ak_error ignored;
    finish_sink(writer, writer->failure.status ? writer->failure.status : AK_STOPPED, &ignored);
    ak_batch_clear(&writer->batch);
    ak_packer_clear(&writer->packer);
    ak_schema_free(writer->schema);
    free(writer);
}
