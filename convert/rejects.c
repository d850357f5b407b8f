#include "convert/rejects.h"

static void explain(const ak_rejects *rejects, const ak_batch *batch, const ak_progress *before,
                    size_t count)
{
    for (size_t i = 0; i < count && rejects->count + i < AK_EXPLAINED_REJECTS; i++) {
        ak_error note;
        ak_fault_report(&AK_ITEMS(batch->reject_faults, ak_fault)[i], batch->input_name, before,
                        &note);
        ak_notify(&rejects->options->listener, note.message);
    }
}

ak_status ak_rejects_save(ak_rejects *rejects, const ak_batch *batch, const ak_progress *before,
                          ak_error *error)
{
    size_t count = AK_ITEM_COUNT(batch->rejects, ak_reject);
    if (count == 0)
        return AK_OK;
    explain(rejects, batch, before, count);
    rejects->count += count;

    ak_output *output = rejects->options->rejects;
    ak_view header = batch->rejects_header;
    if (!ak_view_equal(header, ak_buffer_view(&rejects->header))) {
        rejects->header.size = 0;
        ak_buffer_append(&rejects->header, header.bytes, header.size);
        if (ak_buffer_status(&rejects->header, error) ||
            ak_output_write(output, header.bytes, header.size, error))
            return error->status;
    }
    return ak_output_write(output, batch->rejected_bytes.bytes,
                           AK_ITEMS(batch->rejects, ak_reject)[count - 1].end, error);
}
