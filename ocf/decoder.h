/* The parallel half of reading a container: from a batch's blocks to its runs. */
#ifndef AK_OCF_DECODER_H
#define AK_OCF_DECODER_H

#include "ocf/block.h"
#include "schema/cutter.h"

typedef struct ak_ocf_decoder {
    ak_decoder decoder;
    const ak_reading *reading;
    ak_header *header;
    ak_buffer blocks; /* of ak_block */
    size_t next_block;
    ak_codec_state codec;

    /* A large block goes out in slices, so that its text need not be held whole. */
    ak_run large;
    ak_buffer slices;
    size_t next_slice;
} ak_ocf_decoder;

/* Readies the batch for blocks under this header. NULL if memory runs out. */
ak_ocf_decoder *ak_ocf_decoder_start(ak_batch *batch, const ak_reading *reading, ak_header *header);

#endif
