#include "schema/plans.h"

/* Past either bound the cache starts afresh, so that memory stays flat over any number of files. */
enum { MOST_PLANS = 512, MOST_SCHEMA_BYTES = 512 << 10, SLOTS = 2 * MOST_PLANS };

struct ak_plan_slot {
    ak_schema *schema; /* shared, so that no other schema can take its address */
    void *plan;
};

static struct ak_plan_slot *find(const ak_plans *plans, const ak_schema *schema)
{
    for (uint64_t hash = ak_hash_mix(0, (uintptr_t)schema);; hash++) {
        struct ak_plan_slot *slot = &plans->slots[hash % SLOTS];
        if (!slot->schema || slot->schema == schema)
            return slot;
    }
}

static void forget(ak_plans *plans)
{
    for (size_t i = 0; plans->slots && i < SLOTS; i++)
        ak_schema_free(plans->slots[i].schema);
    ak_arena_clear(&plans->arena);
    *plans = (ak_plans){.kept = plans->kept};
}

void *ak_plan_blank(ak_arena *arena, const ak_schema *schema, const void *options, ak_error *error)
{
    (void)schema, (void)error;
    return ak_arena_take(arena, 1, *(const size_t *)options);
}

void *ak_plans_get(ak_plans *plans, const ak_schema *schema, ak_plan_compiler *compile,
                   const void *options, ak_error *error)
{
    const struct ak_plan_slot *slot = plans->slots ? find(plans, schema) : NULL;
    if (slot && slot->schema)
        return slot->plan;
    if (plans->count == MOST_PLANS || plans->schema_bytes > MOST_SCHEMA_BYTES)
        forget(plans);
    if (!plans->slots)
        plans->slots = ak_arena_take(&plans->arena, SLOTS, sizeof *plans->slots);
    ak_error failure = {0};
    void *plan = plans->slots ? compile(&plans->arena, schema, options, &failure) : NULL;
    if (plan) {
        *find(plans, schema) = (struct ak_plan_slot){ak_schema_share(schema), plan};
        plans->count++;
        plans->schema_bytes += schema->text.size;
    } else if (failure.status) {
        *error = failure;
    } else {
        ak_error_no_memory(error);
    }
    return plan;
}

ak_status ak_plans_keep(ak_plans *plans, ak_schema *schema, ak_error *error)
{
    return ak_schemas_keep(&plans->kept, schema, error);
}

void ak_plans_release(ak_plans *plans)
{
    if (AK_ITEM_COUNT(plans->kept, ak_schema *) > plans->count)
        ak_plans_clear(plans);
}

void ak_plans_clear(ak_plans *plans)
{
    forget(plans);
    ak_schemas_clear(&plans->kept);
}
