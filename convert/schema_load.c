#include "convert/schema_load.h"

#include "convert/json/syntax.h"
#include "convert/resolver.h"
#include "ocf/header.h"
#include "schema/fault.h"
#include <unistd.h>

/* What a schema is parsed from, and how. */
typedef struct schema_text {
    ak_buffer text;
    ak_strictness strictness;
    const ak_limits *limits;
} schema_text;

static ak_status read_text(ak_input *input, schema_text *source, ak_error *error)
{
    bool container;
    if (ak_input_unwrap_gzip(input, error) ||
        ak_input_starts_with(input, ak_view_of(AK_OCF_MAGIC), &container, error))
        return error->status;
    if (!container)
        return ak_input_fill(input, &source->text, source->limits->schema_bytes + 1, error);
    ak_header *header;
    if (ak_header_read(input, source->limits, NULL, &header, error))
        return error->status;
    ak_buffer_append(&source->text, header->schema->text.bytes, header->schema->text.size);
    source->strictness = AK_LENIENT;
    ak_header_free(header);
    return ak_buffer_status(&source->text, error);
}

static ak_status parse(const schema_text *source, ak_imports *imports, ak_schema **schema,
                       ak_error *error)
{
    return ak_schema_parse_with(ak_buffer_view(&source->text), source->strictness, imports,
                                source->limits, schema, error);
}

/* A store may declare a type several times, which is harmless as long as all mean the same. */
static ak_status parse_with_store(ak_resolver *resolver, const schema_text *source,
                                  ak_schema **schema, ak_error *error)
{
    pthread_mutex_lock(&resolver->lock);
    ak_imports imports = ak_store_imports(&resolver->store);
    ak_schema *first = NULL;
    ak_status status = parse(source, &imports, &first, error);
    while (!status && ak_imports_advance(&imports, &status, error)) {
        ak_schema *other = NULL;
        if ((status = parse(source, &imports, &other, error)) ||
            (status = ak_schema_check_alike(first, other, error)))
            ak_error_prefix(error,
                            "the stores declare %s in more than one way: ", imports.contested.text);
        ak_schema_free(other);
    }
    pthread_mutex_unlock(&resolver->lock);
    if (status)
        ak_schema_free(first);
    else
        *schema = first;
    return status;
}

ak_status ak_schema_read_input(ak_resolver *resolver, ak_input *input, ak_strictness strictness,
                               ak_schema **schema, ak_error *error)
{
    schema_text source = {.strictness = strictness, .limits = &resolver->options.limits};
    ak_status status = read_text(input, &source, error);
    if (!status)
        status = parse_with_store(resolver, &source, schema, error);
    ak_buffer_clear(&source.text);
    return status;
}

ak_status ak_schema_read_file(const char *path, ak_strictness strictness, ak_imports *imports,
                              const ak_limits *limits, ak_schema **schema, ak_error *error)
{
    schema_text source = {.strictness = strictness, .limits = limits};
    ak_stops none = {0};
    ak_input input;
    bool failed = ak_input_open(&input, path, &none, error) || read_text(&input, &source, error) ||
                  parse(&source, imports, schema, error);
    ak_input_clear(&input);
    ak_buffer_clear(&source.text);
    return failed ? ak_error_in_input(error, ak_path_name(path)) : AK_OK;
}

bool ak_schema_is_inline(const char *source)
{
    uint8_t first = *ak_json_skip_space((const uint8_t *)source);
    return (first == '{' || first == '[' || first == '"') && access(source, F_OK) != 0;
}

ak_status ak_resolver_load(ak_resolver *resolver, const char *source, ak_strictness strictness,
                           ak_schema **schema, ak_error *error)
{
    if (ak_schema_is_inline(source)) {
        schema_text given = {.strictness = strictness, .limits = &resolver->options.limits};
        ak_buffer_append_text(&given.text, source);
        ak_status status = given.text.failed ? ak_error_no_memory(error)
                                             : parse_with_store(resolver, &given, schema, error);
        ak_buffer_clear(&given.text);
        return status;
    }
    ak_stops stops = {.from_caller = resolver->options.stop};
    ak_input input;
    bool failed = ak_input_open(&input, source, &stops, error) ||
                  ak_schema_read_input(resolver, &input, strictness, schema, error);
    ak_input_clear(&input);
    return failed ? ak_error_in_input(error, ak_path_name(source)) : AK_OK;
}

ak_status ak_schema_load(const char *source, const ak_limits *limits, ak_schema **schema,
                         ak_error *error)
{
    ak_resolver_options options = {.limits = limits ? *limits : (ak_limits){0}};
    ak_resolver *resolver;
    ak_status status = ak_resolver_new(&options, &resolver, error);
    if (!status)
        status = ak_resolver_load(resolver, source, AK_STRICT, schema, error);
    ak_resolver_free(resolver);
    return status;
}

ak_status ak_schema_of_document(const json_t *document, const ak_limits *limits, ak_schema **schema,
                                ak_error *error)
{
    if (ak_document_kind_of(document) != AK_DOCUMENT_AVRO)
        return ak_error_set(error, AK_BAD_DATA, "it is a %s schema, not Avro",
                            json_string_value(json_object_get(document, "schemaType")));
    return ak_document_to_schema(document, limits, schema, error);
}
