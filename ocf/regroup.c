#include "ocf/regroup.h"

void ak_groups_reset(ak_groups *groups)
{
    groups->list.size = groups->buffers_used = 0;
}

void ak_groups_clear(ak_groups *groups)
{
    for (size_t i = 0; i < AK_ITEM_COUNT(groups->buffers, ak_buffer); i++)
        ak_buffer_clear(&AK_ITEMS(groups->buffers, ak_buffer)[i]);
    ak_buffer_clear(&groups->buffers);
    ak_buffer_clear(&groups->list);
}

static void hold(ak_regrouper *self, ak_view more, ak_groups *groups)
{
    if (self->held.size == 0)
        ak_buffer_append(&self->held, self->open.bytes.bytes, self->open.bytes.size);
    ak_buffer_append(&self->held, more.bytes, more.size);
    if (self->held.size)
        self->open.bytes = ak_buffer_view(&self->held);
    groups->failed |= self->held.failed;
}

/* Adds records that lie side by side. Bytes are copied only if they do not follow the group's. */
static void extend(ak_regrouper *self, const ak_group *more, ak_groups *groups)
{
    ak_group *open = &self->open;
    if (open->bytes.size == 0)
        open->bytes = more->bytes;
    else if (self->held.size == 0 && open->bytes.bytes + open->bytes.size == more->bytes.bytes)
        open->bytes.size += more->bytes.size;
    else if (more->bytes.size)
        hold(self, more->bytes, groups);
    open->count += more->count;
    open->empty_items += more->empty_items;
}

static void close_group(ak_regrouper *self, ak_groups *groups)
{
    if (self->held.size && groups->buffers_used == AK_ITEM_COUNT(groups->buffers, ak_buffer))
        ak_buffer_append(&groups->buffers, &(ak_buffer){0}, sizeof(ak_buffer));
    if (self->held.size && !groups->buffers.failed)
        ak_buffer_swap(&self->held, &AK_ITEMS(groups->buffers, ak_buffer)[groups->buffers_used++]);
    self->open.lane = self->lane;
    /* Even records of no bytes need an address. */
    self->open.bytes.bytes = self->open.bytes.size ? self->open.bytes.bytes : (const uint8_t *)"";
    if (self->open.count)
        ak_buffer_append(&groups->list, &self->open, sizeof self->open);
    groups->failed |= groups->buffers.failed || groups->list.failed;
    self->open = (ak_group){0};
    self->held.size = 0;
}

void ak_regroup_run(ak_regrouper *regrouper, const ak_batch *batch, const ak_run *run,
                    ak_groups *groups)
{
    ak_group *open = &regrouper->open;
    if (run->codec) {
        close_group(regrouper, groups);
        *open = (ak_group){ak_run_view(run), run->count, .run = run};
        close_group(regrouper, groups);
        return;
    }
    ak_group more = {.bytes = {ak_run_view(run).bytes, 0}};
    const ak_mark *mark = ak_run_marks(batch, run);
    for (const ak_mark *end = mark + run->count; mark < end; mark++) {
        bool file_full = regrouper->records == regrouper->file_records;
        if (file_full || open->bytes.size + more.bytes.size + mark->size > regrouper->most_bytes ||
            open->empty_items + more.empty_items + mark->empty_items >
                regrouper->most_empty_items) {
            extend(regrouper, &more, groups);
            close_group(regrouper, groups);
            more = (ak_group){.bytes = {more.bytes.bytes + more.bytes.size, 0}};
        }
        regrouper->records = file_full ? 1 : regrouper->records + 1;
        more.bytes.size += mark->size;
        more.empty_items += mark->empty_items;
        more.count++;
    }
    extend(regrouper, &more, groups);
}

void ak_regroup_pause(ak_regrouper *regrouper, bool close, ak_groups *groups)
{
    if (close || regrouper->records == regrouper->file_records)
        close_group(regrouper, groups);
    else
        hold(regrouper, (ak_view){0}, groups);
}
