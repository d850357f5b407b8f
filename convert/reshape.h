/* The transform behind --reader-schema and --fields: it gives each run another schema. */
#ifndef AK_CONVERT_RESHAPE_H
#define AK_CONVERT_RESHAPE_H

#include "schema/adapt.h"
#include "schema/cutter.h"
#include "schema/plans.h"

/* One batch's plans and working space. Zeroed, it is ready. */
typedef struct ak_reshaper {
    ak_plans plans;
    ak_adapter adapter;
    ak_buffer data;
    ak_buffer old_runs;
} ak_reshaper;

/* One schema for all, or else those fields of each run's own. */
typedef struct ak_new_shape {
    const ak_schema *schema;
    const char *const *fields;
    size_t field_lists;
} ak_new_shape;

void ak_reshape(ak_reshaper *reshaper, ak_batch *batch, const ak_reading *reading,
                ak_new_shape shape);
void ak_reshaper_clear(ak_reshaper *reshaper);

#endif
