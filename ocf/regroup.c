#include "ocf/regroup.h"

static void move_to(ak_group *group, ak_buffer *home)
{
    size_t start = home->size;
    if (group->size)
        ak_buffer_append(home, group->home->bytes + group->start, group->size);
    group->home = home;
    group->start = start;
}

/* Adds records that lie side by side. Bytes are copied only if they do not follow the group's. */
static void extend(ak_group *open, const ak_group *more, ak_groups *groups)
{
    if (more->count == 0)
        return;
    if (open->count == 0) {
        *open = *more;
        return;
    }
    if (open->home != more->home || open->start + open->size != more->start) {
        if (open->home != &groups->joined)
            move_to(open, &groups->joined);
        ak_buffer_append(&groups->joined, more->home->bytes + more->start, more->size);
    }
    open->size += more->size;
    open->count += more->count;
    open->empty_items += more->empty_items;
}

static void close_group(ak_group *open, ak_groups *groups)
{
    if (open->count)
        ak_buffer_append(&groups->list, open, sizeof *open);
    *open = (ak_group){0};
}

static void add_run(ak_regrouper *self, const ak_batch *batch, const ak_run *run, ak_groups *groups)
{
    /* A block that a reader with the same limits would refuse is never written. */
    uint64_t most_bytes = ak_min(self->block_bytes, self->limits->block_bytes);
    uint64_t most_empty = self->limits->empty_items;
    ak_group *open = &self->open;
    ak_group more = {.home = run->home, .start = run->start};
    const ak_mark *mark = ak_run_marks(batch, run);
    for (const ak_mark *end = mark + run->count; mark < end; mark++) {
        if (open->size + more.size + mark->size > most_bytes ||
            open->empty_items + more.empty_items + mark->empty_items > most_empty) {
            extend(open, &more, groups);
            close_group(open, groups);
            more = (ak_group){.home = run->home, .start = more.start + more.size};
        }
        more.size += mark->size;
        more.empty_items += mark->empty_items;
        more.count++;
    }
    extend(open, &more, groups);
}

bool ak_regroup(ak_regrouper *regrouper, const ak_batch *batch, ak_groups *groups)
{
    ak_group *open = &regrouper->open;
    ak_buffer *held = &regrouper->held;
    ak_buffer_swap(held, &groups->joined);
    held->size = groups->list.size = 0;
    open->home = &groups->joined;
    if (!ak_buffer_reserve(&groups->joined, 0))
        return false;
    for (size_t i = 0; i < ak_batch_run_count(batch); i++)
        add_run(regrouper, batch, ak_batch_run(batch, i), groups);
    if (groups->joined.failed)
        return false;
    if (batch->flush || batch->fault.error.status)
        close_group(open, groups);

    /* A block larger than many batches changes hands whole, so it is not copied for each. */
    if (open->home == &groups->joined && groups->list.size == 0)
        ak_buffer_swap(held, &groups->joined);
    else
        move_to(open, held);
    return !groups->list.failed && !held->failed;
}
