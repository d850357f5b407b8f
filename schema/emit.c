#include "schema/emit.h"

#include "schema/imports.h"
#include <stdlib.h>

/* Each returns a new reference, or NULL if memory runs out. `declared` has a flag for each type. */
static json_t *emit(bool *declared, const ak_type *type, ak_view space);

json_t *ak_json_with(json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new(object, key, value) == 0)
        return object;
    json_decref(object);
    return NULL;
}

json_t *ak_json_appended(json_t *array, json_t *value)
{
    if (json_array_append_new(array, value) == 0)
        return array;
    json_decref(array);
    return NULL;
}

static json_t *string_of(ak_view text)
{
    return json_stringn(ak_name_text(text), text.size);
}

static json_t *emit_members(bool *declared, const ak_type *type, ak_view space)
{
    json_t *list = json_array();
    for (size_t i = 0; list && i < type->count; i++) {
        json_t *member = emit(declared, type->members[i].type, space);
        if (type->kind == AK_RECORD)
            member = ak_json_with(json_copy((json_t *)type->members[i].json), "type", member);
        list = ak_json_appended(list, member);
    }
    return list;
}

/* The declaration of a named type, with its namespace only where that is not inherited. */
static json_t *declare(const ak_type *type, ak_view space)
{
    ak_view own_space = ak_namespace_of(type->name);
    size_t skip = own_space.size ? own_space.size + 1 : 0;
    json_t *json =
        ak_json_with(json_copy((json_t *)type->json), "name",
                     string_of((ak_view){type->name.bytes + skip, type->name.size - skip}));
    if (!ak_view_equal(own_space, space))
        return ak_json_with(json, "namespace", string_of(own_space));
    json_object_del(json, "namespace");
    return json;
}

static json_t *emit_named(bool *declared, const ak_type *type, ak_view space)
{
    declared[type->index] = true;
    json_t *json = declare(type, space);
    return type->kind == AK_RECORD
               ? ak_json_with(json, "fields",
                              emit_members(declared, type, ak_namespace_of(type->name)))
               : json;
}

static json_t *emit(bool *declared, const ak_type *type, ak_view space)
{
    if (ak_type_is_named(type))
        return declared[type->index] ? string_of(type->name) : emit_named(declared, type, space);
    if (type->kind == AK_UNION)
        return emit_members(declared, type, space);
    json_t *json = json_copy((json_t *)type->json);
    return type->item ? ak_json_with(json, type->kind == AK_MAP ? "values" : "items",
                                     emit(declared, type->item, space))
                      : json;
}

ak_status ak_schema_from_json(json_t *json, ak_strictness strictness, const ak_limits *limits,
                              ak_schema **schema, ak_error *error)
{
    return ak_schema_from_json_with(json, strictness, NULL, limits, schema, error);
}

ak_status ak_schema_of_type(const ak_schema *schema, const ak_type *type, const ak_limits *limits,
                            ak_schema **alone, ak_error *error)
{
    bool *declared = calloc(ak_schema_type_count(schema), sizeof *declared);
    json_t *json = declared ? emit(declared, type, ak_view_of("")) : NULL;
    free(declared);
    return ak_schema_from_json(json, schema->strictness, limits, alone, error);
}

typedef struct picker {
    bool *declared;
    unsigned renamed;
} picker;

static json_t *emit_pick(picker *self, const ak_type *type, const ak_pick *pick, ak_view space,
                         bool shared);

/* A record that is used elsewhere too may differ there, so its part needs a name of its own. */
static json_t *emit_picked_fields(picker *self, const ak_type *type, const ak_pick *pick,
                                  ak_view space, bool shared)
{
    json_t *json = declare(type, space);
    if (shared && json) {
        json_t *name = json_sprintf("%s_part%u", json_string_value(json_object_get(json, "name")),
                                    ++self->renamed);
        json = ak_json_with(ak_json_with(json, "name", name), "aliases",
                            ak_json_appended(json_array(), string_of(type->name)));
    }
    json_t *fields = json_array();
    for (const ak_pick *part = pick->parts; part; part = part->next) {
        const ak_member *member = &type->members[part->position];
        json_t *field = json_copy((json_t *)member->json);
        /* It would name fields that are gone. */
        if (!part->whole && !json_is_null(json_object_get(field, "default")))
            json_object_del(field, "default");
        fields = ak_json_appended(
            fields,
            ak_json_with(field, "type",
                         emit_pick(self, member->type, part, ak_namespace_of(type->name), shared)));
    }
    return ak_json_with(json, "fields", fields);
}

static json_t *emit_pick(picker *self, const ak_type *type, const ak_pick *pick, ak_view space,
                         bool shared)
{
    if (!pick || pick->whole)
        return emit(self->declared, type, space);
    if (type->kind == AK_RECORD)
        return emit_picked_fields(self, type, pick, space, shared || type->uses > 1);
    if (type->item)
        return ak_json_with(json_copy((json_t *)type->json),
                            type->kind == AK_MAP ? "values" : "items",
                            emit_pick(self, type->item, pick->parts, space, shared));
    json_t *branches = json_array();
    for (uint32_t i = 0; i < type->count; i++)
        branches = ak_json_appended(
            branches, emit_pick(self, type->members[i].type, ak_pick_part(pick, i), space, shared));
    return branches;
}

ak_status ak_schema_of_pick(const ak_schema *schema, const ak_pick *pick, const ak_limits *limits,
                            ak_schema **picked, ak_error *error)
{
    picker self = {calloc(ak_schema_type_count(schema), sizeof(bool)), 0};
    json_t *json =
        self.declared ? emit_pick(&self, schema->root, pick, ak_view_of(""), false) : NULL;
    free(self.declared);
    return ak_schema_from_json(json, AK_LENIENT, limits, picked, error);
}
