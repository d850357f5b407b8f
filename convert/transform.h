/* What the transforms share. Each replaces a batch's runs, one at a time, by a plan for its schema.
 */
#ifndef AK_CONVERT_TRANSFORM_H
#define AK_CONVERT_TRANSFORM_H

#include "schema/adapt.h"
#include "schema/cutter.h"
#include "schema/plans.h"

/* One batch's plans and working space. Zeroed, it is ready. */
typedef struct ak_transform {
    ak_plans plans;
    ak_adapter adapter;
    ak_fault misfit; /* the adapter's */
    ak_buffer data;
    ak_buffer scratch;
    ak_buffer old_runs;
} ak_transform;

/* As ak_plans_get, but a failure is the batch's fault. */
const void *ak_transform_plan(ak_transform *self, ak_batch *batch, const ak_schema *schema,
                              ak_plan_compiler *compile, const void *job);

/* Takes the batch's runs away, for ak_transform_runs. */
void ak_transform_start(ak_transform *self, ak_batch *batch, const ak_limits *limits);

/* `step` gives the batch what becomes of a run, or ends the batch there by returning false. */
AK_INLINE void ak_transform_runs(const ak_transform *self, ak_batch *batch,
                                 bool (*step)(void *job, ak_run run), void *job)
{
    for (size_t i = 0; i < AK_ITEM_COUNT(self->old_runs, ak_run); i++) {
        const ak_run *run = &AK_ITEMS(self->old_runs, ak_run)[i];
        if (!step(job, *run)) {
            ak_batch_keep_extras(batch, 0, run->records_before);
            return;
        }
    }
}

void ak_transform_clear(ak_transform *self);

#endif
