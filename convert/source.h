/* A source: it opens each input in turn, and hands it to the reader of its format. */
#ifndef AK_CONVERT_SOURCE_H
#define AK_CONVERT_SOURCE_H

#include "schema/reader.h"

struct ak_source {
    ak_reading reading;
    ak_stops stops;
    ak_resolver *own_resolver; /* if the caller gave none */
    const char *const *paths;
    size_t path_count;
    size_t next_path;
    uint64_t bytes_read;

    ak_input input;
    enum { AK_INPUT_CLOSED, AK_INPUT_OPENED, AK_INPUT_UNCUT, AK_INPUT_CUT } state;
    /* It outlasts its input, so that the next reader can reuse its schema. */
    ak_reader *reader;
};

/* Fills the batch as a reader does, and returns true if it is the last. */
bool ak_source_cut(ak_source *source, ak_batch *batch, uint64_t deadline);

/* Whether the next cut could wait for a writer. */
bool ak_source_may_stall(const ak_source *source);

#endif
