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

void *ak_plans_get(ak_plans *plans, const ak_schema *schema, ak_plan_compiler *compile,
                   const void *options)
{
    const struct ak_plan_slot *slot = plans->slots ? find(plans, schema) : NULL;
    if (slot && slot->schema)
        return slot->plan;
    if (plans->count == MOST_PLANS || plans->schema_bytes > MOST_SCHEMA_BYTES)
        ak_plans_clear(plans);
    if (!plans->slots &&
        !(plans->slots = ak_arena_take(&plans->arena, SLOTS, sizeof *plans->slots)))
        return NULL;
    void *plan = compile(&plans->arena, schema, options);
    if (plan) {
        *find(plans, schema) = (struct ak_plan_slot){ak_schema_share(schema), plan};
        plans->count++;
        plans->schema_bytes += schema->text.size;
    }
    return plan;
}

void ak_plans_clear(ak_plans *plans)
{
    for (size_t i = 0; plans->slots && i < SLOTS; i++)
        ak_schema_free(plans->slots[i].schema);
    ak_arena_clear(&plans->arena);
    *plans = (ak_plans){0};
}
