/* Saving rejected records, in order, and explaining the first few. */
#ifndef AK_CONVERT_REJECTS_H
#define AK_CONVERT_REJECTS_H

#include "schema/batch.h"

typedef struct ak_rejects {
    const ak_pipeline_options *options;
    uint64_t count;
    ak_buffer header; /* the one that the saved records stand under */
    ak_buffer bytes;
} ak_rejects;

/* `before` is how much of the input came before the batch. */
ak_status ak_rejects_save(ak_rejects *rejects, ak_batch *batch, const ak_progress *before,
                          ak_error *error);

#endif
