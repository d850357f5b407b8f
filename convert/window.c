#include "convert/window.h"

bool ak_window_apply(ak_window *window, ak_batch *batch, const ak_reading *reading)
{
    size_t kept = 0;
    uint64_t passed = 0;
    bool damaged = false;
    for (size_t i = 0; i < ak_batch_run_count(batch) && window->take; i++) {
        ak_run run = *ak_batch_run(batch, i);
        uint64_t skip = ak_min(window->skip, run.count);
        uint64_t take = ak_min(window->take, run.count - skip);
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
        passed += skip + take;
    }
    batch->runs.size = kept * sizeof(ak_run);
    if (window->take == 0 || damaged)
        ak_batch_drop_rejects(batch, passed);
    if (window->take == 0 && (passed || batch->preamble.schema))
        batch->fault.error.status = AK_OK;
    return window->take == 0;
}
