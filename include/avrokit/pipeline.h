/* The pipeline, which moves the records of a source into a sink on a pool of threads. */
#ifndef AVROKIT_PIPELINE_H
#define AVROKIT_PIPELINE_H

#include <avrokit/sink.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Zeroed, it moves every record on all processors and stops at the first bad one. */
typedef struct ak_pipeline_options {
    size_t threads; /* never changes the records or their order */
    uint64_t skip;
    bool has_limit;
    uint64_t limit; /* how many records to take after those skipped */
    /* If set, bad records are written here as they came, and the run goes on. Borrowed. */
    ak_output *rejects;
    ak_listener
        listener; /* hears of the first rejected records, and of metadata that is not kept */
} ak_pipeline_options;

typedef struct ak_report {
    uint64_t input_bytes;
    uint64_t records; /* that reached the sink */
    uint64_t rejected;
    uint64_t dropped_fields;
    uint64_t replaced_sequences; /* of invalid UTF-8 */
    uint64_t skipped_tombstones;
    uint64_t truncated_timestamps;
} ak_report;

/* Runs once for a source and a sink. On failure, the sink has had everything before the damage and
 * nothing after it. The report is filled either way. */
ak_status ak_pipeline_run(ak_source *source, ak_sink *sink, const ak_pipeline_options *options,
                          ak_report *report, ak_error *error);

#ifdef __cplusplus
}
#endif
#endif
