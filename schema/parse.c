/* From a schema's text to its types. */
#include "base/limits.h"
#include "schema/build.h"
#include "schema/default.h"
#include "schema/document.h"
#include "schema/emit.h"
#include <stdlib.h>

void *ak_build_fail(ak_builder *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ak_error_vset(&self->fault.error, AK_BAD_DATA, format, arguments);
    va_end(arguments);
    return NULL;
}

void *ak_build_starve(ak_builder *self)
{
    ak_error_no_memory(&self->fault.error);
    return NULL;
}

void ak_build_suspect(const ak_builder *self, const json_t *json)
{
    if (self->imports)
        json_array_append(self->imports->suspects, (json_t *)json);
}

ak_view ak_build_keep(ak_builder *self, ak_view name)
{
    ak_view kept = ak_arena_copy(&self->schema->arena, name);
    if (!kept.bytes)
        ak_build_starve(self);
    return kept;
}

ak_type *ak_build_blank(ak_builder *self, ak_kind kind, const json_t *json)
{
    static const uint8_t least_bytes[AK_UNION + 1] = {[AK_FLOAT] = 4, [AK_DOUBLE] = 8};
    ak_schema *schema = self->schema;
    ak_type *type = ak_arena_take(&schema->arena, 1, sizeof *type);
    size_t index = ak_schema_type_count(schema);
    ak_buffer_append(&schema->types, (const void *)&type, sizeof(ak_type *));
    if (!type || schema->types.failed)
        return ak_build_starve(self);
    *type = (ak_type){.kind = kind, .json = json, .index = (uint32_t)index, .empty_values = 1};
    /* A record counts as one byte while its fields are read, since it can only contain itself by
     * way of a union, array or map. */
    type->least_bytes = kind == AK_NULL ? 0 : ak_max(least_bytes[kind], 1);
    type->name = ak_build_keep(self, ak_view_of(ak_kind_name(kind)));
    type->null_value.bytes = kind == AK_NULL ? type->name.bytes : NULL;
    return type->name.bytes ? type : NULL;
}

static ak_type *parse_collection(ak_builder *self, ak_kind kind, const json_t *json, ak_view space)
{
    const char *attribute = kind == AK_ARRAY ? "items" : "values";
    const json_t *item = json_object_get(json, attribute);
    if (!item)
        return ak_build_fail(self, "a type of kind %s needs \"%s\"", ak_kind_name(kind), attribute);
    ak_type *type = ak_build_blank(self, kind, json);
    return type && (type->item = ak_build_type(self, item, space)) ? type : NULL;
}

ak_type *ak_build_object(ak_builder *self, const json_t *json, ak_view space)
{
    const json_t *inner = json_object_get(json, "type");
    ak_view name = ak_view_of_json(inner);
    if (!name.bytes) {
        if (inner && !self->strict)
            return ak_build_type(self, inner, space);
        return ak_build_fail(self,
                             "an object that declares a type needs a \"type\" that is a string");
    }
    if (ak_view_is(name, "error"))
        return ak_build_named(self, AK_RECORD, json, space);
    for (ak_kind kind = AK_RECORD; kind <= AK_MAP; kind++) {
        if (ak_view_is(name, ak_kind_name(kind)))
            return (kind < AK_ARRAY ? ak_build_named : parse_collection)(self, kind, json, space);
    }
    return ak_build_reference(self, name, json, space);
}

ak_type *ak_build_type(ak_builder *self, const json_t *json, ak_view space)
{
    ak_type *type = NULL;
    /* One document cannot nest this deep, but a chain of imports can. */
    if (self->depth++ > JSON_PARSER_MAX_DEPTH)
        ak_build_fail(self, "types pass the fixed limit of %d levels of nesting",
                      JSON_PARSER_MAX_DEPTH);
    else if (json_is_string(json))
        type = ak_build_reference(self, ak_view_of_json(json), json, space);
    else if (json_is_object(json))
        type = ak_build_object(self, json, space);
    else if (json_is_array(json))
        type = ak_build_union(self, json, space);
    else
        ak_build_fail(self, json ? "a type is a name in quotes, an object or an array"
                                 : "\"type\" is missing");
    self->depth--;
    if (type)
        type->uses++;
    else
        ak_build_suspect(self, json);
    return type;
}

/* Defaults are encoded in this order, so the first that is missing is the one that failed. */
static void suspect_default(const ak_builder *self)
{
    for (size_t i = 0; i < ak_schema_type_count(self->schema); i++) {
        const ak_type *type = ak_schema_type(self->schema, i);
        for (size_t k = 0; k < type->count; k++) {
            const ak_member *field = &type->members[k];
            if (!field->default_value.bytes && json_object_get(field->json, "default")) {
                ak_build_suspect(self, field->json);
                return;
            }
        }
    }
}

static ak_status build_types(ak_schema *schema, ak_imports *imports, const ak_limits *limits,
                             bool *imported, ak_error *error)
{
    ak_builder self = {schema, limits, schema->strictness == AK_STRICT, .declared = json_object(),
                       .imports = imports};
    if (imports)
        imports->place_value = 1;
    schema->root = self.declared ? ak_build_type(&self, schema->json, ak_view_of("")) : NULL;
    *imported = self.imported;
    bool starved = !self.declared || self.full_name.failed;
    json_decref(self.declared);
    ak_buffer_clear(&self.full_name);
    if (starved)
        return ak_error_no_memory(error);
    if (!schema->root)
        return ak_fault_report(&self.fault, "invalid schema", &(ak_progress){0}, error);
    ak_status status = ak_defaults_encode(schema, limits, error);
    if (status != AK_BAD_DATA)
        return status;
    suspect_default(&self);
    return ak_error_prefix(error, "invalid schema: ");
}

ak_status ak_schema_parse_with(ak_view text, ak_strictness strictness, ak_imports *imports,
                               const ak_limits *limits, ak_schema **schema, ak_error *error)
{
    ak_limits bounds = ak_limits_complete(limits);
    if (text.size > bounds.schema_bytes)
        return ak_refuse_schema_size(error, &bounds, "the schema");
    ak_schema *made = calloc(1, sizeof *made);
    if (!made)
        return ak_error_no_memory(error);
    made->owners = 1;
    made->strictness = strictness;

    ak_buffer compact = {0};
    ak_status status = ak_document_parse(text, strictness, &made->json, &compact, error);
    if (!status && !(made->text = ak_arena_copy(&made->arena, ak_buffer_view(&compact))).bytes)
        status = ak_error_no_memory(error);
    ak_buffer_clear(&compact);
    bool imported = false;
    if (!status)
        status = build_types(made, imports, &bounds, &imported, error);
    if (!status && imported)
        status = ak_schema_of_type(made, made->root, &bounds, schema, error);
    if (status || imported)
        ak_schema_free(made);
    else
        *schema = made;
    return status;
}

ak_status ak_schema_parse(ak_view text, ak_strictness strictness, const ak_limits *limits,
                          ak_schema **schema, ak_error *error)
{
    return ak_schema_parse_with(text, strictness, NULL, limits, schema, error);
}
