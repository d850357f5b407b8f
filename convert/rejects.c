#include "convert/rejects.h"

#include <stdlib.h>

static int by_record(const void *first, const void *second)
{
    const ak_reject *a = first;
    const ak_reject *b = second;
    return (a->record > b->record) - (a->record < b->record);
}

static void explain(const ak_rejects *rejects, const ak_batch *batch, const ak_reject *reject,
                    const ak_progress *before)
{
    ak_error note;
    ak_fault_report(&AK_ITEMS(batch->reject_faults, ak_fault)[reject->fault - 1], batch->input_name,
                    before, &note);
    ak_notify(&rejects->options->listener, note.message);
}

ak_status ak_rejects_save(ak_rejects *rejects, ak_batch *batch, const ak_progress *before,
                          ak_error *error)
{
    ak_reject *list = AK_ITEMS(batch->rejects, ak_reject);
    size_t count = AK_ITEM_COUNT(batch->rejects, ak_reject);
    if (count == 0)
        return AK_OK;
    ak_buffer *bytes = &rejects->bytes;
    ak_view header = batch->rejects_header;
    bytes->size = 0;
    if (!ak_view_equal(header, ak_buffer_view(&rejects->header))) {
        rejects->header.size = 0;
        ak_buffer_append(&rejects->header, header.bytes, header.size);
        ak_buffer_append(bytes, header.bytes, header.size);
    }
    /* Each stage has added its own. */
    qsort(list, count, sizeof *list, by_record);
    for (const ak_reject *reject = list; reject < list + count; reject++) {
        if (rejects->count++ < AK_EXPLAINED_REJECTS && reject->fault)
            explain(rejects, batch, reject, before);
        ak_buffer_append(bytes, batch->rejected_bytes.bytes + reject->start,
                         reject->end - reject->start);
    }
    if (bytes->failed || rejects->header.failed)
        return ak_error_no_memory(error);
    return ak_output_write(rejects->options->rejects, bytes->bytes, bytes->size, error);
}
