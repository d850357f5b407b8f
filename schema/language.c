#include "schema/language.h"

#include "base/files.h"
#include "base/limits.h"
#include "schema/choose.h"
#include "schema/document.h"
#include "schema/emit.h"
#include "schema/idl/lexer.h"
#include "schema/json_schema/convert.h"

static bool has_extension(const ak_schema_source *source, const char *extension)
{
    return source->path && ak_path_ends_with(source->path, extension);
}

static bool is_idl(const ak_schema_source *source)
{
    if (has_extension(source, ".avsc") || has_extension(source, ".avpr") ||
        has_extension(source, ".json"))
        return false;
    return has_extension(source, AK_IDL_EXTENSION) || ak_idl_starts_text(source->text);
}

/* Fills the unit for IDL or a protocol, and `*json` for any JSON. */
static ak_status read_source(const ak_schema_source *source, ak_idl_unit *unit, json_t **json,
                             ak_error *error)
{
    if (source->is_avro)
        return AK_OK;
    if (source->text.size > source->limits->schema_bytes)
        return ak_refuse_schema_size(error, source->limits, "the schema");
    if (is_idl(source))
        return ak_idl_read(unit, source->path, source->text, error);
    if (ak_document_load(source->text, json, error))
        return error->status;
    return ak_document_is_protocol(*json) ? ak_idl_read_protocol(unit, *json, error) : AK_OK;
}

static json_t *list_names(json_t *declarations)
{
    json_t *names = json_array();
    for (void *it = json_object_iter(declarations); it;
         it = json_object_iter_next(declarations, it))
        names = ak_json_appended(names, json_string(json_object_iter_key(it)));
    return names;
}

/* Every type is checked, also those that the main schema does not use. */
static ak_status parse_unit(const ak_schema_source *source, const ak_idl_unit *unit,
                            ak_imports *imports, ak_contents *contents, ak_error *error)
{
    json_t *suspects = imports->suspects = json_array();
    if (!suspects)
        return ak_error_no_memory(error);
    imports->own = unit->declarations;
    ak_status status = AK_OK;
    if (ak_schema_from_json_with(list_names(unit->declarations), source->strictness, imports,
                                 source->limits, &contents->declared, error))
        status = ak_idl_blame(unit, suspects, (ak_idl_place){0}, error);
    else if (unit->main &&
             ak_schema_from_json_with(json_incref(unit->main), source->strictness, imports,
                                      source->limits, &contents->main, error))
        status = ak_idl_blame(unit, suspects, unit->main_place, error);
    imports->own = imports->suspects = NULL;
    json_decref(suspects);
    return status;
}

static ak_status parse_json_schema(const ak_schema_source *source, const json_t *json,
                                   ak_contents *contents, ak_error *error)
{
    contents->chosen = ak_json_schema_definition(json, source->type_name) != NULL;
    return ak_json_schema_convert(json, source->type_name, source->limits, source->unenforced,
                                  &contents->main, error);
}

ak_status ak_contents_parse(const ak_schema_source *source, ak_imports *imports,
                            ak_contents *contents, ak_error *error)
{
    ak_idl_unit unit = {.limits = source->limits};
    json_t *json = NULL;
    ak_status status = read_source(source, &unit, &json, error);
    if (!status && unit.declarations)
        status = parse_unit(source, &unit, imports, contents, error);
    else if (!status && ak_is_json_schema(json))
        status = parse_json_schema(source, json, contents, error);
    else if (!status)
        status = ak_schema_parse_with(source->text, source->strictness, imports, source->limits,
                                      &contents->main, error);
    json_decref(json);
    ak_idl_unit_clear(&unit);
    return status;
}

void ak_contents_clear(ak_contents *contents)
{
    ak_schema_free(contents->main);
    ak_schema_free(contents->declared);
}

static ak_status choose(const ak_schema_source *source, const ak_contents *contents,
                        ak_schema **schema, ak_error *error)
{
    const ak_schema *all = contents->declared ? contents->declared : contents->main;
    const char *name = contents->chosen ? NULL : source->type_name;
    if (name && (source->needs_type || ak_schema_has_type(all, name)))
        return ak_schema_take_named(all, name, source->limits, schema, error);
    if (!contents->main)
        return ak_schema_take_unused(all, source->limits, schema, error);
    *schema = ak_schema_share(contents->main);
    return AK_OK;
}

ak_status ak_schema_of_source(const ak_schema_source *source, ak_imports *imports,
                              ak_schema **schema, ak_error *error)
{
    ak_contents contents = {0};
    ak_status status = ak_contents_parse(source, imports, &contents, error);
    if (!status)
        status = choose(source, &contents, schema, error);
    ak_contents_clear(&contents);
    return status;
}

bool ak_declarations_add_source(json_t *declarations, const ak_schema_source *source)
{
    ak_idl_unit unit = {.limits = source->limits};
    json_t *json = NULL;
    ak_error error;
    ak_status status = read_source(source, &unit, &json, &error);
    bool fine = status ? status != AK_NO_MEMORY
                       : ak_declarations_collect(declarations, json, ak_view_of(""));
    json_t *own = status ? NULL : unit.declarations;
    for (void *it = json_object_iter(own); fine && it; it = json_object_iter_next(own, it))
        fine = ak_declarations_collect(declarations, json_object_iter_value(it), ak_view_of(""));
    json_decref(json);
    ak_idl_unit_clear(&unit);
    return fine;
}
