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
    size_t next_record; /* among the unpacker's */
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
        (ak_sink){.need = AK_NEED_BYTES, .checks = ak_checks_for_values(&source->reading.options)};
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

/* Returns false at the end, which a fault brings forward. */
static bool unpack_more(ak_reader *self)
{
    ak_batch *batch = &self->job.batch;
    bool first_call = self->rest.count == 0;
    self->next_record = self->unpacker.records.size = 0;
    if (first_call && !reach_run(self))
        return false;
    if (ak_unpack_run(&self->unpacker, batch, &self->rest, first_call))
        return true;
    self->pipeline.status =
        ak_fault_report(&batch->fault, batch->input_name, &self->before, &self->failure);
    self->rest.count = self->unpacker.records.size = 0;
    self->next_run = ak_batch_run_count(batch);
    self->ended = true;
    return false;
}

ak_status ak_reader_next(ak_reader *reader, const ak_record **record, ak_error *error)
{
    const ak_buffer *records = &reader->unpacker.records;
    if (AK_LIKELY(reader->next_record * sizeof **record < records->size) || unpack_more(reader)) {
        *record = &AK_ITEMS(*records, ak_record)[reader->next_record++];
        return AK_OK;
    }
    *record = NULL;
    ak_status status = ak_pipeline_outcome(&reader->pipeline);
    if (status)
        *error = reader->failure;
    return status;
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
