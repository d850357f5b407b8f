/* Inferring a source's schema: a first run of the pipeline, whose sink merges sketches. */
#include "convert/csv/observe.h"
#include "convert/source.h"
#include "schema/sink.h"

typedef struct sketch_sink {
    ak_sink sink;
    ak_arena arena;
    ak_sketch records;
    bool saw_second_array;
} sketch_sink;

static ak_status merge_batch(ak_sink *sink, const ak_batch *batch, ak_error *error)
{
    sketch_sink *self = (sketch_sink *)sink;
    self->saw_second_array |= batch->more_than_an_array;
    return !batch->sketch || ak_sketch_merge(&self->arena, &self->records, batch->sketch, true)
               ? AK_OK
               : ak_error_no_memory(error);
}

static ak_status sketch_source(ak_source *source, const ak_pipeline_options *options,
                               sketch_sink *sink, ak_error *error)
{
    ak_arena_clear(&sink->arena);
    *sink = (sketch_sink){.sink = {.write = merge_batch, .need = AK_NEED_SKETCH}};
    ak_pipeline_options whole = {
        .threads = options->threads, .rejects = options->rejects, .meter = options->meter};
    ak_report report;
    ak_status status = ak_pipeline_run(source, &sink->sink, &whole, &report, error);
    ak_source_rewind(source);
    return status;
}

ak_status ak_source_infer(ak_source *source, const ak_pipeline_options *options,
                          const ak_schema **schema, ak_error *error)
{
    ak_format format;
    *schema = source->reading.options.schema;
    if (*schema || ak_source_first_format(source, &format, error))
        return *schema ? AK_OK : error->status;
    if (format != AK_FORMAT_JSON && !ak_format_is_csv(format))
        return AK_OK;
    if (source->must_stay_live)
        return ak_error_set(error, AK_BAD_USAGE,
                            "inference waits for the end of a stream, so no file could end by the "
                            "clock; give a schema with -s");
    source->reading.schema_is_inferred = true;
    sketch_sink sink = {0};
    ak_status status = ak_source_make_rewindable(source, error);
    if (!status)
        status = sketch_source(source, options, &sink, error);
    /* What seemed one array of records was the first of several values. */
    if (status && sink.saw_second_array) {
        source->reading.arrays_are_records = true;
        status = sketch_source(source, options, &sink, error);
    }
    /* The records before a failure get their schema. The real run then meets the same failure. */
    if (source->keeps_partial && sink.records.saw &&
        (ak_status_is_damage(status) || status == AK_STOPPED))
        status = AK_OK;
    ak_csv_settle(&sink.records);
    if (!status)
        status = ak_sketch_to_schema(&sink.arena, &sink.records, &source->reading.options.limits,
                                     &source->inferred, error);
    ak_arena_clear(&sink.arena);
    *schema = source->reading.options.schema = source->inferred;
    return status;
}
