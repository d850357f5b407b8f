/* The pipeline's inside, for running it a batch at a time on the calling thread. */
#ifndef AK_CONVERT_PIPELINE_H
#define AK_CONVERT_PIPELINE_H

#include "convert/rejects.h"
#include "convert/reshape.h"
#include "convert/select/filter.h"
#include "convert/source.h"
#include "convert/survey.h"
#include "convert/window.h"
#include "schema/sink.h"

/* A batch, with what the transforms keep for it. Zeroed, it is ready. */
typedef struct ak_job {
    ak_batch batch;
    ak_transform reshaper;
    ak_transform filter;
    ak_transform picker;
    /* These hold for its last part. */
    bool flushes;
    bool ends_input;
    bool ends_run;
    bool more; /* parts after this one */
} ak_job;

typedef struct ak_pipeline {
    ak_source *source;
    ak_sink *sink;
    const ak_pipeline_options *options;
    ak_stop *stop;
    ak_condition *conditions;
    uint64_t total_bytes;
    /* Each of the rest belongs to one ordered stage. */
    uint64_t flush_due;
    ak_window window;
    ak_rejects rejects;
    ak_survey survey;
    ak_progress progress;
    ak_report report;
    ak_status status;
    ak_error *error;
} ak_pipeline;

/* Borrows all that it is given, the error too. It must be cleared even if this fails. */
ak_status ak_pipeline_start(ak_pipeline *pipeline, ak_source *source, ak_sink *sink,
                            const ak_pipeline_options *options, ak_error *error);
/* Takes the job through every stage. Returns false if that was the last step. */
bool ak_pipeline_step(ak_pipeline *pipeline, ak_job *job);
/* After the last step. */
ak_status ak_pipeline_outcome(const ak_pipeline *pipeline);
void ak_pipeline_clear(ak_pipeline *pipeline);
void ak_job_clear(ak_job *job);

#endif
