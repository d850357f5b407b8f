#include "convert/transform.h"

const void *ak_transform_plan(ak_transform *self, ak_batch *batch, const ak_schema *schema,
                              ak_plan_compiler *compile, const void *job)
{
    const void *plan = ak_plans_get(&self->plans, schema, compile, job, &batch->fault.error);
    if (!plan)
        ak_fault_unplace(&batch->fault);
    return plan;
}

void ak_transform_start(ak_transform *self, ak_batch *batch, const ak_limits *limits)
{
    self->adapter = (ak_adapter){&self->data, .limits = limits, .most_out = limits->block_bytes,
                                 .fault = &self->misfit, .marks = self->adapter.marks};
    ak_buffer_swap(&batch->runs, &self->old_runs);
    batch->runs.size = self->data.size = 0;
    ak_plans_release(&self->plans);
}

void ak_transform_clear(ak_transform *self)
{
    ak_plans_clear(&self->plans);
    ak_buffer_clear(&self->adapter.marks);
    ak_buffer_clear(&self->data);
    ak_buffer_clear(&self->scratch);
    ak_buffer_clear(&self->old_runs);
}
