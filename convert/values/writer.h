/* The writer's inside: it fills a batch, and takes it through a sink's stages. */
#ifndef AK_CONVERT_VALUES_WRITER_H
#define AK_CONVERT_VALUES_WRITER_H

#include "convert/values/pack.h"
#include "schema/sink.h"
#include <avrokit/records.h>

struct ak_writer {
    ak_sink *sink;
    ak_schema *schema;
    ak_limits limits;
    ak_packer packer;
    ak_batch batch;
    uint64_t weight; /* about how many bytes the batch will make */
    ak_progress before;
    ak_report report;
    bool finished;
    ak_error failure;
};

/* Frees all that the batch holds, and starts an empty one. */
void ak_writer_renew_batch(ak_writer *writer);
/* Marks the record that the packer has just appended. */
void ak_writer_keep_record(ak_writer *writer);
/* The stages before writing, which fill the batch's `out` and may set its fault. */
void ak_writer_encode(ak_writer *writer);

#endif
