/* Loading a schema from wherever a user keeps it. */
#include "base/limits.h"
#include "convert/json/syntax.h"
#include "ocf/header.h"
#include "schema/fault.h"
#include <unistd.h>

static ak_status read_schema(ak_input *input, const ak_limits *limits, ak_schema **schema,
                             ak_error *error)
{
    bool container;
    if (ak_input_unwrap_gzip(input, error) ||
        ak_input_starts_with(input, ak_view_of(AK_OCF_MAGIC), &container, error))
        return error->status;
    if (container) {
        ak_header *header;
        if (ak_header_read(input, limits, NULL, &header, error))
            return error->status;
        *schema = ak_schema_share(header->schema);
        ak_header_free(header);
        return AK_OK;
    }
    ak_buffer text = {0};
    ak_status status = ak_input_fill(input, &text, limits->schema_bytes + 1, error);
    if (!status)
        status = ak_schema_parse(ak_buffer_view(&text), AK_STRICT, limits, schema, error);
    ak_buffer_clear(&text);
    return status;
}

ak_status ak_schema_load(const char *source, const ak_limits *limits, ak_schema **schema,
                         ak_error *error)
{
    uint8_t first = *ak_json_skip_space((const uint8_t *)source);
    if ((first == '{' || first == '[' || first == '"') && access(source, F_OK) != 0)
        return ak_schema_parse(ak_view_of(source), AK_STRICT, limits, schema, error);

    ak_limits bounds = ak_limits_complete(limits);
    ak_stops none = {0};
    ak_input input;
    ak_fault fault = {0};
    ak_status status = ak_input_open(&input, source, &none, &fault.error);
    if (!status)
        status = read_schema(&input, &bounds, schema, &fault.error);
    ak_input_clear(&input);
    return status ? ak_fault_report(&fault, ak_path_name(source), &(ak_progress){0}, error) : AK_OK;
}
