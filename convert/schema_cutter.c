#include "convert/schema_cutter.h"

#include "convert/schema_load.h"
#include <stdlib.h>

static bool cut_nothing(ak_cutter *cutter, ak_input *input, ak_batch *batch, uint64_t deadline)
{
    (void)cutter, (void)input, (void)batch, (void)deadline;
    return true;
}

static void free_cutter(ak_cutter *cutter)
{
    ak_schema_free((ak_schema *)cutter->preamble.schema);
    free(cutter);
}

ak_status ak_schema_cutter_new(ak_input *input, const ak_reading *reading, ak_cutter **cutter,
                               ak_error *error)
{
    ak_schema *schema;
    if (ak_schema_read_input(reading->options.resolver, input, AK_STRICT, &schema, error))
        return error->status;
    if (!(*cutter = malloc(sizeof **cutter))) {
        ak_schema_free(schema);
        return ak_error_no_memory(error);
    }
    **cutter = (ak_cutter){cut_nothing, free_cutter, {.schema = schema}};
    return AK_OK;
}
