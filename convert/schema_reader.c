#include "convert/schema_reader.h"

#include "convert/schema_load.h"
#include <stdlib.h>

static bool cut_nothing(ak_reader *reader, ak_input *input, ak_batch *batch, uint64_t deadline)
{
    (void)reader, (void)input, (void)batch, (void)deadline;
    return true;
}

static void free_reader(ak_reader *reader)
{
    ak_schema_free((ak_schema *)reader->preamble.schema);
    free(reader);
}

ak_status ak_schema_reader_new(ak_input *input, const ak_reading *reading, ak_reader **reader,
                               ak_error *error)
{
    ak_schema *schema;
    if (ak_schema_read_input(reading->options.resolver, input, AK_STRICT, &schema, error))
        return error->status;
    if (!(*reader = malloc(sizeof **reader))) {
        ak_schema_free(schema);
        return ak_error_no_memory(error);
    }
    **reader = (ak_reader){cut_nothing, free_reader, {.schema = schema}};
    return AK_OK;
}
