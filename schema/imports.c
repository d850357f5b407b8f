#include "schema/imports.h"

#include "schema/document.h"
#include "schema/dump.h"
#include "schema/jansson_guard.h"

enum { MOST_MIXES = 1024 };

/* Keeps a copy under its full name, so that it means the same in any namespace. */
static bool note(json_t *declarations, const json_t *json, json_t *full_name)
{
    json_t *copy = ak_jansson_copy(json);
    json_t *list = json_object_get(declarations, json_string_value(full_name));
    bool fine = copy && !json_object_set(copy, "name", full_name) &&
                !json_object_set_new(copy, "namespace", json_string("")) &&
                (list || !json_object_set_new(declarations, json_string_value(full_name),
                                              list = json_array()));
    /* Copies of one declaration mostly follow each other, and missing one only costs a choice. */
    if (fine && !json_equal(copy, json_array_get(list, 0)) &&
        !json_equal(copy, json_array_get(list, json_array_size(list) - 1)))
        fine = !json_array_append(list, copy);
    json_decref(copy);
    return fine;
}

static bool collect_named(json_t *declarations, const json_t *json, ak_view space)
{
    const char *name = json_string_value(json_object_get(json, "name"));
    if (json_is_string(json_object_get(json, "namespace")))
        space = ak_view_of_json(json_object_get(json, "namespace"));
    json_t *full_name = strchr(name, '.') || space.size == 0
                            ? json_string(name)
                            : json_sprintf("%.*s.%s", (int)space.size, ak_name_text(space), name);
    bool fine = full_name && note(declarations, json, full_name);
    const json_t *fields = json_object_get(json, "fields");
    for (size_t i = 0; fine && i < json_array_size(fields); i++)
        fine = ak_declarations_collect(declarations,
                                       json_object_get(json_array_get(fields, i), "type"),
                                       ak_namespace_of(ak_view_of_json(full_name)));
    json_decref(full_name);
    return fine;
}

bool ak_declarations_collect(json_t *declarations, const json_t *json, ak_view space)
{
    for (size_t i = 0; i < json_array_size(json); i++) {
        if (!ak_declarations_collect(declarations, json_array_get(json, i), space))
            return false;
    }
    ak_view kind = ak_view_of_json(json_object_get(json, "type"));
    if (ak_view_is(kind, "array") || ak_view_is(kind, "map"))
        return ak_declarations_collect(
            declarations, json_object_get(json, ak_view_is(kind, "map") ? "values" : "items"),
            space);
    bool named = ak_view_is(kind, "record") || ak_view_is(kind, "error") ||
                 ak_view_is(kind, "enum") || ak_view_is(kind, "fixed");
    return !named || !json_is_string(json_object_get(json, "name")) ||
           collect_named(declarations, json, space);
}

bool ak_declarations_add(json_t *declarations, ak_view text)
{
    json_t *json = NULL;
    ak_error error;
    bool fine = ak_document_load(text, &json, &error) != AK_NO_MEMORY &&
                ak_declarations_collect(declarations, json, ak_view_of(""));
    json_decref(json);
    return fine;
}

const json_t *ak_imports_find(ak_imports *imports, ak_view full_name)
{
    const json_t *list = json_object_getn(imports->own, ak_name_text(full_name), full_name.size);
    bool own = list != NULL;
    if (!own && imports->declarations)
        list = json_object_getn(imports->declarations(imports->context), ak_name_text(full_name),
                                full_name.size);
    size_t count = json_array_size(list);
    if (count < 2)
        return json_array_get(list, 0);
    size_t digit = imports->choice / imports->place_value % count;
    imports->place_value = ak_min(imports->place_value * count, MOST_MIXES + 1);
    imports->choices = ak_max(imports->choices, imports->place_value);
    imports->contested = ak_excerpt_of(full_name);
    imports->contested_is_own = own;
    return json_array_get(list, digit);
}

bool ak_imports_advance(ak_imports *imports, ak_status *status, ak_error *error)
{
    if (imports->choices > MOST_MIXES)
        *status = ak_error_set(error, AK_OVER_LIMIT,
                               "the versions of %s and other types that it uses pass the fixed "
                               "limit of %d mixes; name only the right files as stores",
                               imports->contested.text, MOST_MIXES);
    return !*status && ++imports->choice < imports->choices;
}

ak_status ak_schema_from_json_with(json_t *json, ak_strictness strictness, ak_imports *imports,
                                   const ak_limits *limits, ak_schema **schema, ak_error *error)
{
    ak_buffer text = {0};
    ak_dump_json(&text, json);
    ak_status status = json && !text.failed
                           ? ak_schema_parse_with(ak_buffer_view(&text), strictness, imports,
                                                  limits, schema, error)
                           : ak_error_no_memory(error);
    json_decref(json);
    ak_buffer_clear(&text);
    return status;
}
