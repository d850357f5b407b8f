/* Each record is adapted to a schema of the tested fields alone, which is also how its end is
 * found. The tests then have next to nothing to pass over, and no record is copied. */
#include "convert/select/filter.h"

#include "schema/emit.h"

typedef struct plan {
    ak_adapt_plan narrowing;
    const ak_test *tests[];
} plan;

typedef struct job {
    ak_filter *self;
    ak_batch *batch;
    const ak_reading *reading;
    const ak_condition *conditions;
    size_t count;
    ak_error error;
} job;

static ak_status compile_into(plan *made, ak_arena *arena, const ak_schema *schema, job *work)
{
    const ak_source_options *options = &work->reading->options;
    ak_dialect dialect = {.style = options->style};
    ak_error *error = &work->error;
    ak_pick pick = {0};
    ak_schema *tested;
    for (size_t i = 0; i < work->count; i++) {
        if (ak_pick_add(arena, &pick, schema->root, work->conditions[i].path, error))
            return error->status;
    }
    if (ak_schema_of_pick(schema, &pick, &options->limits, &tested, error) ||
        ak_plans_keep(&work->self->plans, tested, error) ||
        ak_adapt_compile(arena, schema, tested, &made->narrowing, error))
        return error->status;
    for (size_t i = 0; i < work->count; i++) {
        if (ak_test_compile(arena, &work->conditions[i], tested->root, &dialect, &made->tests[i],
                            error))
            return error->status;
    }
    return AK_OK;
}

static void *compile(ak_arena *arena, const ak_schema *schema, const void *context)
{
    job *work = (job *)context;
    plan *made = ak_arena_take(arena, 1, sizeof *made + work->count * sizeof(ak_test *));
    return made && !compile_into(made, arena, schema, work) ? made : NULL;
}

static const plan *plan_for(job *work, const ak_schema *schema)
{
    work->error.status = AK_OK;
    const plan *found = ak_plans_get(&work->self->plans, schema, compile, work);
    if (!found && !work->error.status)
        ak_error_no_memory(&work->error);
    if (!found)
        ak_fault_set(&work->batch->fault, work->error.status, "%s", work->error.message);
    return found;
}

/* Returns the byte after the record, or NULL if it cannot be read. */
AK_INLINE const uint8_t *judge(job *work, const plan *tests, ak_record_adapter *adapt,
                               ak_walk *walk, const uint8_t *in, bool *passes)
{
    ak_filter *self = work->self;
    self->tested.size = 0;
    if (!(in = adapt(&self->adapter, &tests->narrowing, in)))
        return NULL;
    walk->end = ak_buffer_end(&self->tested);
    walk->empty_items = 0;
    *passes = true;
    for (size_t i = 0; *passes && i < work->count; i++) {
        ak_order order = ak_test_run(tests->tests[i], walk, self->tested.bytes, &self->scratch);
        if (!order)
            return NULL;
        *passes = order & work->conditions[i].accepts;
    }
    return in;
}

static void keep(job *work, const ak_run *stretch)
{
    if (stretch->count)
        ak_buffer_append(&work->batch->runs, stretch, sizeof *stretch);
}

static bool filter_run(job *work, const ak_run *old)
{
    const plan *tests = plan_for(work, old->schema);
    if (!tests)
        return false;
    const ak_limits *limits = &work->reading->options.limits;
    ak_adapter *adapter = &work->self->adapter;
    ak_record_adapter *adapt = AK_BEST_VARIANT(ak_adapt_record);
    ak_walk walk = {.limits = limits, .fault = adapter->fault};
    const uint8_t *in = ak_run_view(old).bytes;
    adapter->end = in + old->size;
    adapter->passed_empty_items = 0;
    ak_run stretch = *old;
    stretch.count = stretch.size = 0;
    for (uint64_t i = 0; i < old->count; i++) {
        bool passes;
        const uint8_t *after = judge(work, tests, adapt, &walk, in, &passes);
        if (AK_UNLIKELY(!after)) {
            ak_run damaged = *old;
            if (ak_run_mark(work->batch, &damaged, limits, (ak_checks){.decimals = true}))
                ak_error_no_memory(&work->batch->fault.error);
            return false;
        }
        stretch.count += passes;
        stretch.size += passes ? (size_t)(after - in) : 0;
        if (!passes) {
            keep(work, &stretch);
            stretch.size += (size_t)(after - in);
            stretch.count++;
            ak_run_drop_front(&stretch, stretch.count, stretch.size);
        }
        in = after;
    }
    keep(work, &stretch);
    return in == adapter->end || ak_run_check_end(work->batch, old, in);
}

/* A tombstone has no fields, so each counts as null. */
static bool passes_as_null(const job *work)
{
    for (const ak_condition *it = work->conditions; it < work->conditions + work->count; it++) {
        if (!(it->accepts & (it->value.bytes ? AK_UNLIKE : AK_EQUAL)))
            return false;
    }
    return true;
}

void ak_filter_apply(ak_filter *filter, ak_batch *batch, const ak_reading *reading,
                     const ak_condition *conditions, size_t count)
{
    ak_fault unused;
    job work = {filter, batch, reading, conditions, .count = count};
    filter->adapter =
        (ak_adapter){&filter->tested, .limits = &reading->options.limits, .most_out = SIZE_MAX,
                     .fault = &unused, .marks = filter->adapter.marks};
    ak_plans_release(&filter->plans);
    ak_buffer_swap(&batch->runs, &filter->old_runs);
    batch->runs.size = 0;
    bool sound = !batch->records_schema || plan_for(&work, batch->records_schema);
    for (size_t i = 0; sound && i < AK_ITEM_COUNT(filter->old_runs, ak_run); i++) {
        const ak_run *run = &AK_ITEMS(filter->old_runs, ak_run)[i];
        size_t good = batch->runs.size;
        if (run->tombstone && passes_as_null(&work))
            keep(&work, run);
        if (!run->tombstone && !(sound = filter_run(&work, run))) {
            batch->runs.size = good;
            ak_batch_keep_extras(batch, 0, run->records_before);
        }
    }
    if (batch->fault.error.status == AK_BAD_USAGE)
        batch->records_schema = NULL;
    filter->adapter.fault = NULL;
}

void ak_filter_clear(ak_filter *filter)
{
    ak_plans_clear(&filter->plans);
    ak_buffer_clear(&filter->adapter.marks);
    ak_buffer_clear(&filter->tested);
    ak_buffer_clear(&filter->scratch);
    ak_buffer_clear(&filter->old_runs);
}
