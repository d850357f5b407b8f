#include "schema/emit.h"

#include "schema/imports.h"
#include "schema/jansson_guard.h"
#include "schema/pick.h"
#include <stdlib.h>

typedef struct emitter {
    bool *declared; /* by type */
    unsigned renamed;
} emitter;

/* Where a type stands. A NULL pick takes all of it. */
typedef struct place {
    ak_view space;
    const ak_pick *pick;
    bool shared; /* it lies in a record that is used elsewhere too */
} place;

/* Each returns a new reference, or NULL if memory runs out. */
static json_t *emit(emitter *self, const ak_type *type, place at);

json_t *ak_json_with(json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new(object, key, value) == 0)
        return object;
    json_decref(object);
    return NULL;
}

json_t *ak_json_with_text(json_t *object, const char *key, const char *text)
{
    return text ? ak_json_with(object, key, json_string(text)) : object;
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

/* The declaration of a named type, with its namespace only where that is not inherited. */
static json_t *declare(const ak_type *type, ak_view space)
{
    ak_view own_space = ak_namespace_of(type->name);
    json_t *json =
        ak_json_with(ak_jansson_copy(type->json), "name", string_of(ak_simple_name(type->name)));
    if (!ak_view_equal(own_space, space))
        return ak_json_with(json, "namespace", string_of(own_space));
    json_object_del(json, "namespace");
    return json;
}

static json_t *emit_field(emitter *self, const ak_member *member, place at)
{
    json_t *field = ak_jansson_copy(member->json);
    /* It would name fields that are gone. */
    if (at.pick && !at.pick->whole && !json_is_null(json_object_get(field, "default")))
        json_object_del(field, "default");
    return ak_json_with(field, "type", emit(self, member->type, at));
}

static json_t *emit_record(emitter *self, const ak_type *type, place at)
{
    json_t *json = declare(type, at.space);
    place inner = {ak_namespace_of(type->name), NULL, at.shared || type->uses > 1};
    /* A record that is used elsewhere too may differ there, so its part needs a name of its own. */
    if (at.pick && inner.shared && json) {
        json_t *name =
            json_sprintf("%s_part%u", ak_name_text(ak_simple_name(type->name)), ++self->renamed);
        json = ak_json_with(ak_json_with(json, "name", name), "aliases",
                            ak_json_appended(json_array(), string_of(type->name)));
    }
    json_t *fields = json_array();
    for (size_t i = 0; !at.pick && fields && i < type->count; i++)
        fields = ak_json_appended(fields, emit_field(self, &type->members[i], inner));
    for (inner.pick = at.pick ? at.pick->parts : NULL; inner.pick; inner.pick = inner.pick->next)
        fields =
            ak_json_appended(fields, emit_field(self, &type->members[inner.pick->position], inner));
    return ak_json_with(json, "fields", fields);
}

static json_t *emit_part(emitter *self, const ak_type *part, uint32_t position, place at)
{
    at.pick = at.pick ? ak_pick_part(at.pick, position) : NULL;
    return emit(self, part, at);
}

static json_t *emit(emitter *self, const ak_type *type, place at)
{
    at.pick = at.pick && !at.pick->whole ? at.pick : NULL;
    if (ak_type_is_named(type)) {
        if (!at.pick && self->declared[type->index])
            return string_of(type->name);
        self->declared[type->index] |= !at.pick;
        return type->kind == AK_RECORD ? emit_record(self, type, at) : declare(type, at.space);
    }
    if (type->item)
        return ak_json_with(ak_jansson_copy(type->json), type->kind == AK_MAP ? "values" : "items",
                            emit_part(self, type->item, 0, at));
    if (type->kind != AK_UNION)
        return ak_jansson_copy(type->json);
    json_t *branches = json_array();
    for (uint32_t i = 0; branches && i < type->count; i++)
        branches = ak_json_appended(branches, emit_part(self, type->members[i].type, i, at));
    return branches;
}

static json_t *emit_alone(const ak_schema *schema, const ak_type *type, const ak_pick *pick)
{
    emitter self = {calloc(ak_schema_type_count(schema), sizeof(bool)), 0};
    json_t *json = self.declared ? emit(&self, type, (place){ak_view_of(""), pick, false}) : NULL;
    free(self.declared);
    return json;
}

ak_status ak_schema_from_json(json_t *json, ak_strictness strictness, const ak_limits *limits,
                              ak_schema **schema, ak_error *error)
{
    return ak_schema_from_json_with(json, strictness, NULL, limits, schema, error);
}

ak_status ak_schema_of_type(const ak_schema *schema, const ak_type *type, const ak_limits *limits,
                            ak_schema **alone, ak_error *error)
{
    return ak_schema_from_json(emit_alone(schema, type, NULL), schema->strictness, limits, alone,
                               error);
}

ak_status ak_schema_pick_fields(const ak_schema *schema, const char *const *lists, size_t count,
                                const ak_limits *limits, ak_schema **picked, ak_error *error)
{
    ak_arena arena = {0};
    ak_pick pick = {0};
    ak_status status = AK_OK;
    for (size_t i = 0; i < count; i++) {
        for (const char *path = lists[i]; !status && path;) {
            size_t size = strcspn(path, ",");
            status = ak_pick_add(&arena, &pick, schema->root,
                                 (ak_view){(const uint8_t *)path, size}, error);
            path = path[size] ? path + size + 1 : NULL;
        }
    }
    if (!status)
        status = ak_schema_from_json(emit_alone(schema, schema->root, &pick), AK_LENIENT, limits,
                                     picked, error);
    ak_arena_clear(&arena);
    return status;
}
