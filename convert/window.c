#include "convert/window.h"

/* What was left out of records outside the window is no loss. */
static void keep_losses_within(ak_batch *batch, uint64_t first, uint64_t end)
{
    ak_loss *losses = AK_ITEMS(batch->losses, ak_loss);
    size_t kept = 0;
    for (size_t i = 0; i < AK_ITEM_COUNT(batch->losses, ak_loss); i++) {
        if (losses[i].good_before >= first && losses[i].good_before < end)
            losses[kept++] = losses[i];
    }
    batch->losses.size = kept * sizeof *losses;
}

bool ak_window_apply(ak_window *window, ak_batch *batch, const ak_reading *reading)
{
    if (window->skip == 0 && window->take == UINT64_MAX)
        return false;
    uint64_t first = window->skip;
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
    keep_losses_within(batch, first, window->take ? UINT64_MAX : passed);
    if (window->take == 0 || damaged)
        ak_batch_drop_rejects(batch, passed);
    if (window->take == 0 && (passed || batch->has_cut))
        batch->fault.error.status = AK_OK;
    return window->take == 0;
}
