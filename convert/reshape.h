/* The transform behind --reader-schema and --fields: it gives each run another schema. */
#ifndef AK_CONVERT_RESHAPE_H
#define AK_CONVERT_RESHAPE_H

#include "convert/transform.h"

/* One schema for all, or else those fields of each run's own. */
typedef struct ak_new_shape {
    const ak_schema *schema;
    const char *const *fields;
    size_t field_lists;
} ak_new_shape;

void ak_reshape(ak_transform *reshaper, ak_batch *batch, const ak_reading *reading,
                ak_new_shape shape);

#endif
