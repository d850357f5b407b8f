#include "convert/window.h"

bool ak_window_apply(ak_window *window, ak_batch *batch, const ak_reading *reading)
{
    if (window->skip == 0 && window->take == UINT64_MAX)
        return false;
    /* With a limit of 0 no record is wanted, but a selection that cannot work is still refused. */
    if (window->take == 0 && batch->fault.error.status == AK_BAD_USAGE) {
        ak_batch_drop_from(batch, 0);
        return true;
    }
    size_t kept = 0;
    /* The window in the input's own records, rejects and all. */
    uint64_t first = 0;
    uint64_t end = 0;
    bool damaged = false;
    for (size_t i = 0; i < ak_batch_run_count(batch) && window->take; i++) {
        ak_run run = *ak_batch_run(batch, i);
        uint64_t skip = ak_min(window->skip, run.count);
        uint64_t take = ak_min(window->take, run.count - skip);
        first = skip ? run.records_before + skip : first;
        if (take && take < run.count) {
            /* Content is left to the sink, which sees only the records that are wanted. */
            if ((damaged = run.home && !run.marked &&
                           !ak_run_mark(batch, &run, &reading->options.limits, (ak_checks){0})))
                break;
            ak_run_narrow(batch, &run, skip, take);
        }
        if (take)
            *ak_batch_run(batch, kept++) = run;
        window->skip -= skip;
        window->take -= window->take == UINT64_MAX ? 0 : take;
        end = run.records_before + run.count;
    }
    batch->runs.size = kept * sizeof(ak_run);
    ak_batch_keep_extras(batch, first, window->take && !damaged ? UINT64_MAX : end);
    if (window->take == 0 && batch->has_cut)
        batch->fault.error.status = AK_OK;
    return window->take == 0;
}
