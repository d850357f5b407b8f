#include "schema/cutter.h"

#include <stdlib.h>

void *ak_batch_decoder(ak_batch *batch, const ak_decoder *kind, size_t size)
{
    batch->has_cut = true;
    if (batch->decoder && batch->decoder->decode == kind->decode)
        return batch->decoder;
    if (batch->decoder)
        batch->decoder->free(batch->decoder);
    batch->decoder = calloc(1, size);
    if ((batch->has_cut = batch->decoder != NULL))
        *batch->decoder = *kind;
    else
        ak_error_no_memory(&batch->cut_fault.error);
    return batch->decoder;
}
