#include "convert/schema_load.h"

#include "base/limits.h"
#include "convert/json/syntax.h"
#include "convert/resolver.h"
#include "ocf/header.h"
#include "schema/document.h"
#include "schema/fault.h"
#include "schema/json_schema/convert.h"
#include <unistd.h>

/* Fills `text`, and points the source to it. */
static ak_status read_text(ak_input *input, ak_buffer *text, ak_schema_source *source,
                           ak_error *error)
{
    ak_header *header = NULL;
    if (ak_input_unwrap_gzip(input, error) ||
        ak_input_starts_with(input, ak_view_of(AK_OCF_MAGIC), &source->is_avro, error) ||
        (source->is_avro ? ak_header_read(input, source->limits, NULL, &header, error)
                         : ak_input_fill(input, text, source->limits->schema_bytes + 1, error)))
        return error->status;
    if (header) {
        ak_buffer_append(text, header->schema->text.bytes, header->schema->text.size);
        source->strictness = AK_LENIENT;
        ak_header_free(header);
    }
    source->text = ak_buffer_view(text);
    source->path = input->name;
    return ak_buffer_status(text, error);
}

/* A type may be declared several times, which is harmless as long as all mean the same. */
static ak_status parse_with_store(ak_resolver *resolver, const ak_schema_source *source,
                                  ak_schema **schema, ak_error *error)
{
    pthread_mutex_lock(&resolver->lock);
    ak_imports imports = ak_store_imports(&resolver->store);
    ak_schema *first = NULL;
    ak_status status = ak_schema_of_source(source, &imports, &first, error);
    while (!status && ak_imports_advance(&imports, &status, error)) {
        ak_schema *other = NULL;
        if ((status = ak_schema_of_source(source, &imports, &other, error)) ||
            (status = ak_schema_check_alike(first, other, error)))
            ak_error_prefix(error, "the %s declare %s in more than one way: ",
                            imports.contested_is_own ? "file and its imports" : "stores",
                            imports.contested.text);
        ak_schema_free(other);
    }
    pthread_mutex_unlock(&resolver->lock);
    if (status)
        ak_schema_free(first);
    else
        *schema = first;
    return status;
}

static ak_status load_text(ak_resolver *resolver, ak_schema_source source, ak_schema **schema,
                           ak_error *error)
{
    const char *name = source.path ? source.path : "the inline schema";
    ak_error unenforced = {0};
    source.type_name = resolver->options.type_name;
    source.unenforced = &unenforced;
    ak_status status = parse_with_store(resolver, &source, schema, error);
    /* Callers name the input only where its data is at fault. */
    if (status == AK_BAD_USAGE)
        ak_error_prefix(error, "%s: ", name);
    if (!status && unenforced.message[0]) {
        ak_error_prefix(&unenforced, "%s: these JSON Schema keywords are not enforced: ", name);
        ak_notify(&resolver->options.listener, unenforced.message);
    }
    return status;
}

static ak_status load_input(ak_resolver *resolver, ak_input *input, ak_schema_source source,
                            ak_schema **schema, ak_error *error)
{
    ak_buffer text = {0};
    ak_status status = read_text(input, &text, &source, error);
    if (!status)
        status = load_text(resolver, source, schema, error);
    ak_buffer_clear(&text);
    return status;
}

static ak_schema_source source_for(const ak_resolver *resolver, ak_strictness strictness,
                                   bool needs_type)
{
    return (ak_schema_source){
        .strictness = strictness, .limits = &resolver->options.limits, .needs_type = needs_type};
}

ak_status ak_schema_read_input(ak_resolver *resolver, ak_input *input, ak_strictness strictness,
                               ak_schema **schema, ak_error *error)
{
    return load_input(resolver, input, source_for(resolver, strictness, true), schema, error);
}

ak_status ak_schema_read_file(const char *path, ak_strictness strictness, ak_imports *imports,
                              const ak_limits *limits, ak_contents *contents, ak_error *error)
{
    ak_schema_source source = {.strictness = strictness, .limits = limits};
    ak_buffer text = {0};
    ak_stops none = {0};
    ak_input input;
    bool failed = ak_input_open(&input, path, &none, error) ||
                  read_text(&input, &text, &source, error) ||
                  ak_contents_parse(&source, imports, contents, error);
    ak_input_clear(&input);
    ak_buffer_clear(&text);
    return failed ? ak_error_in_input(error, ak_path_name(path)) : AK_OK;
}

bool ak_schema_is_inline(const char *source)
{
    uint8_t first = *ak_json_skip_space((const uint8_t *)source);
    return (first == '{' || first == '[' || first == '"') && access(source, F_OK) != 0;
}

static ak_status load(ak_resolver *resolver, const char *name, ak_schema_source source,
                      ak_schema **schema, ak_error *error)
{
    if (ak_schema_is_inline(name)) {
        source.text = ak_view_of(name);
        return load_text(resolver, source, schema, error);
    }
    ak_stops stops = {.from_caller = resolver->options.stop};
    ak_input input;
    bool failed = ak_input_open(&input, name, &stops, error) ||
                  load_input(resolver, &input, source, schema, error);
    ak_input_clear(&input);
    return failed ? ak_error_in_input(error, ak_path_name(name)) : AK_OK;
}

ak_status ak_resolver_load(ak_resolver *resolver, const char *source, ak_strictness strictness,
                           ak_schema **schema, ak_error *error)
{
    return load(resolver, source, source_for(resolver, strictness, false), schema, error);
}

ak_status ak_resolver_load_exactly(ak_resolver *resolver, const char *source,
                                   ak_strictness strictness, ak_schema **schema, ak_error *error)
{
    return load(resolver, source, source_for(resolver, strictness, true), schema, error);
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

static ak_status convert_json_schema(ak_view text, const ak_limits *limits, ak_schema **schema,
                                     ak_error *error)
{
    json_t *json = NULL;
    ak_status status = text.size > limits->schema_bytes
                           ? ak_refuse_schema_size(error, limits, "the schema")
                           : ak_document_load(text, &json, error);
    if (!status)
        status = ak_json_schema_convert(json, NULL, limits, NULL, schema, error);
    json_decref(json);
    return status;
}

ak_status ak_schema_of_document(const json_t *document, const ak_limits *limits, ak_schema **schema,
                                ak_error *error)
{
    if (ak_document_kind_of(document) == AK_DOCUMENT_JSON_SCHEMA)
        return convert_json_schema(ak_view_of_json(json_object_get(document, "schema")), limits,
                                   schema, error);
    if (ak_document_kind_of(document) != AK_DOCUMENT_AVRO)
        return ak_error_set(error, AK_BAD_DATA, "it is a %s schema, not Avro",
                            json_string_value(json_object_get(document, "schemaType")));
    return ak_document_to_schema(document, limits, schema, error);
}
