/* The reader: a pipeline whose sink does nothing, so that each batch can be handed out after it. */
#include "convert/pipeline.h"
#include "convert/values/unpack.h"
#include <stdlib.h>

struct ak_reader {
    ak_pipeline_options options;
    ak_sink sink;
    ak_pipeline pipeline;
    ak_job job;
    ak_progress before; /* the batch, in its input */
    size_t next_run;
    ak_run rest; /* of the run under way */
    bool ended;
    ak_unpacker unpacker;
    ak_error failure; /* it is told after the records before it */
};

ak_status ak_reader_new(ak_source *source, const ak_pipeline_options *options, ak_reader **reader,
                        ak_error *error)
{
    ak_reader *self = *reader = calloc(1, sizeof *self);
    if (!self)
        return ak_error_no_memory(error);
    if (options)
        self->options = *options;
    self->sink =
        (ak_sink){.need = AK_NEED_MARKS, .checks = ak_checks_for_values(&source->reading.options)};
    self->unpacker.reading = &source->reading;
    if (!ak_pipeline_start(&self->pipeline, source, &self->sink, &self->options, &self->failure))
        return AK_OK;
    *error = self->failure;
    ak_reader_free(self);
    *reader = NULL;
    return error->status;
}

/* Returns false at the end. */
static bool reach_run(ak_reader *self)
{
    ak_batch *batch = &self->job.batch;
    while (self->next_run == ak_batch_run_count(batch)) {
        if (self->ended)
            return false;
        self->ended = !ak_pipeline_step(&self->pipeline, &self->job);
        self->before.records = self->pipeline.progress.records - batch->progress.records;
        self->next_run = 0;
    }
    self->rest = *ak_batch_run(batch, self->next_run++);
    return true;
}

static AK_COLD ak_status fail_in_record(ak_reader *self, ak_error *error)
{
    ak_batch *batch = &self->job.batch;
    ak_fault_set(&batch->fault, error->status, "%s", error->message);
    ak_run_place_fault(batch, &self->rest, 1);
    self->pipeline.status =
        ak_fault_report(&batch->fault, batch->input_name, &self->before, &self->failure);
    self->rest.count = 0;
    self->next_run = ak_batch_run_count(batch);
    self->ended = true;
    *error = self->failure;
    return error->status;
}

ak_status ak_reader_next(ak_reader *reader, const ak_record **record, ak_error *error)
{
    ak_run *rest = &reader->rest;
    *record = NULL;
    if (rest->count == 0 && !reach_run(reader)) {
        ak_status status = ak_pipeline_outcome(&reader->pipeline);
        if (status)
            *error = reader->failure;
        return status;
    }
    ak_view bytes = {ak_run_view(rest).bytes,
                     rest->schema ? ak_run_marks(&reader->job.batch, rest)->size : 0};
    if (ak_unpack(&reader->unpacker, rest->schema, bytes, error))
        return fail_in_record(reader, error);
    ak_run_drop_front(rest, 1, bytes.size);
    *record = &reader->unpacker.record;
    return AK_OK;
}

ak_report ak_reader_report(const ak_reader *reader)
{
    ak_report report = reader->pipeline.report;
    report.input_bytes = reader->pipeline.source->bytes_read;
    report.replaced_sequences += reader->unpacker.replaced;
    return report;
}

void ak_reader_free(ak_reader *reader)
{
    if (!reader)
        return;
    ak_job_clear(&reader->job);
    ak_pipeline_clear(&reader->pipeline);
    ak_unpacker_clear(&reader->unpacker);
    free(reader);
}
