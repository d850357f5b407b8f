/* What an output format implements. Each step may be NULL, and reports to the batch's fault. */
#ifndef AK_SCHEMA_SINK_H
#define AK_SCHEMA_SINK_H

#include "schema/cutter.h"

struct ak_sink {
    /* In order: decides what goes into which block, and keeps what does not fill one. */
    void (*regroup)(ak_sink *sink, ak_batch *batch);
    /* In parallel: fills `out`. */
    void (*encode)(const ak_sink *sink, ak_batch *batch);
    /* In order. */
    ak_status (*write)(ak_sink *sink, const ak_batch *batch, ak_error *error);
    /* Once, last, with how the run went. */
    ak_status (*finish)(ak_sink *sink, ak_status outcome, ak_error *error);
    void (*free)(ak_sink *sink);
    /* Before the run, with each input's header that can be read ahead. */
    ak_status (*inherit)(ak_sink *sink, const ak_preamble *input, ak_error *error);

    ak_need need;
    ak_checks checks;
    bool takes_blocks;       /* of a container, as they are */
    uint64_t tick_ms;        /* if set, it gets a batch this often, however quiet the input */
    const ak_schema *schema; /* as for ak_sink_schema */
    bool takes_opaque;       /* raw messages that have no schema */
    bool keeps_partial;      /* what it has written stays, even if a run from a stream fails */
    ak_output *output;
    /* Set when the run starts. */
    const ak_limits *limits;
    bool input_is_stream; /* it cannot be read again */
};

/* The batch's encoder, made of `size` zeroed bytes on first use. Returns NULL, with the fault
 * set, if memory runs out. */
void *ak_batch_encoder(ak_batch *batch, void (*free_encoder)(ak_encoder *), size_t size);

/* Whether a printer that stopped at `end`, or failed with NULL, took just the run. If not, it sets
 * the fault. */
bool ak_sink_check_printed(const ak_sink *sink, ak_batch *batch, ak_run *run, const uint8_t *end,
                           const ak_buffer *text);

/* The usual `write`: the batch's `out` as it is. */
ak_status ak_sink_write_out(ak_sink *sink, const ak_batch *batch, ak_error *error);

#endif
