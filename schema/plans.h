/* The plans that one batch has compiled, by schema. No other batch sees them, so a plan needs no
 * lock and may learn from the data. A zeroed cache is empty. */
#ifndef AK_SCHEMA_PLANS_H
#define AK_SCHEMA_PLANS_H

#include "schema/type.h"

/* Builds a plan, all of it in the arena, or returns NULL. It sets the error unless the cause is
 * that memory ran out. */
typedef void *ak_plan_compiler(ak_arena *arena, const ak_schema *schema, const void *options,
                               ak_error *error);

/* A compiler that gives zeroed room for the caller to fill. It takes the size, as a size_t. */
ak_plan_compiler ak_plan_blank;

typedef struct ak_plans {
    struct ak_plan_slot *slots;
    size_t count;
    size_t schema_bytes;
    ak_arena arena;
    ak_buffer kept; /* of ak_schema * */
} ak_plans;

/* The plan for a schema, which lasts until the next call. The error is touched only with NULL. */
void *ak_plans_get(ak_plans *plans, const ak_schema *schema, ak_plan_compiler *compile,
                   const void *options, ak_error *error);
/* Takes over a schema that a compiler made, even if it fails. It outlasts its plan, since runs may
 * have it, until a release between two batches. */
ak_status ak_plans_keep(ak_plans *plans, ak_schema *schema, ak_error *error);
void ak_plans_release(ak_plans *plans);
void ak_plans_clear(ak_plans *plans);

#endif
