/* Objects: a record where the keys are listed, and a map where they are not. A record gets its name
 * at once and its fields later, which is what lets it contain itself. */
#include "schema/emit.h"
#include "schema/json_schema/converter.h"
#include "schema/name.h"

typedef struct record {
    const ak_node *node;
    json_t *declaration;
} record;

static json_t *convert_map(ak_converter *self, const ak_node *node)
{
    if (json_object_get(node->json, "required") && !ak_keyword_unenforced(self, "required"))
        return NULL;
    json_t *values = ak_convert_node(self, ak_node_child(self, node, "additionalProperties"));
    return values ? ak_converter_check(self, json_pack("{ss so}", "type", "map", "values", values))
                  : NULL;
}

static json_t *start_record(ak_converter *self, const ak_node *node)
{
    record started = {node, ak_declare_node(self, node, "record")};
    if (!started.declaration)
        return NULL;
    ak_buffer_append(&self->records, &started, sizeof started);
    return self->records.failed ? ak_converter_check(self, NULL)
                                : json_incref(json_object_get(started.declaration, "name"));
}

json_t *ak_convert_object(ak_converter *self, const ak_node *node)
{
    const json_t *properties = json_object_get(node->json, "properties");
    const json_t *others = json_object_get(node->json, "additionalProperties");
    if (properties && !json_is_object(properties))
        return ak_node_fail(self, node, "\"properties\" must be an object");
    if (json_object_size(others) && json_object_size(properties))
        return ak_node_fail(self, node,
                            "\"additionalProperties\" beside \"properties\" has no equal in Avro, "
                            "where an object is a record or a map; move the other keys into an "
                            "object of their own");
    if (json_object_size(others))
        return convert_map(self, node);
    if (!properties && !json_is_false(others))
        return ak_node_fail(self, node,
                            "an object of any keys and values has no equal in Avro; list its "
                            "\"properties\", or give \"additionalProperties\" a schema");
    return start_record(self, node);
}

/* The set of required keys. One that has no schema could never be given. */
static json_t *required_keys(ak_converter *self, const ak_node *node)
{
    const json_t *list = json_object_get(node->json, "required");
    if (list && !json_is_array(list))
        return ak_node_fail(self, node, "\"required\" must be an array of keys");
    json_t *keys = json_object();
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *key = json_array_get(list, i);
        if (!json_object_get(json_object_get(node->json, "properties"), json_string_value(key))) {
            json_decref(keys);
            return ak_node_fail(self, node,
                                "\"required\" names \"%s\", which has no type; add it to "
                                "\"properties\"",
                                ak_excerpt_of(ak_view_of_json(key)).text);
        }
        keys = ak_json_with(keys, json_string_value(key), json_true());
    }
    return ak_converter_check(self, keys);
}

/* The property's own, or else that of the definition which it refers to. */
static json_t *default_of(ak_converter *self, const ak_node *node)
{
    if (!json_object_get(node->json, "default") && json_object_get(node->json, "$ref")) {
        node = ak_node_follow(self, node);
        self->starved |= !node;
    }
    return node ? json_object_get(node->json, "default") : NULL;
}

static json_t *convert_field(ak_converter *self, const ak_node *node, json_t *taken, bool required)
{
    json_t *type = ak_convert_node(self, node);
    if (type && !required)
        type = ak_unite(self, node, json_pack("[s o]", "null", type));
    if (!type)
        return NULL;
    json_t *field = ak_json_with(ak_field_for_key(taken, ak_view_of(node->key)), "type", type);
    json_t *doc = json_object_get(node->json, "description");
    if (json_is_string(doc))
        field = ak_json_with(field, "doc", json_incref(doc));
    json_t *fallback = default_of(self, node);
    if (fallback || !required)
        field = ak_json_with(field, "default", fallback ? json_incref(fallback) : json_null());
    return ak_converter_check(self, field);
}

static bool add_fields(ak_converter *self, const ak_node *properties, const json_t *required,
                       json_t *taken, json_t *fields)
{
    json_t *all = (json_t *)properties->json;
    for (void *it = json_object_iter(all); it; it = json_object_iter_next(all, it)) {
        if (!ak_reserve_key(taken, ak_view_of(json_object_iter_key(it))))
            return ak_converter_check(self, NULL);
    }
    for (void *it = json_object_iter(all); it; it = json_object_iter_next(all, it)) {
        ak_node *node = ak_node_child(self, properties, json_object_iter_key(it));
        if (!node)
            return false;
        /* A key that is forbidden is as unknown as any other. */
        if (json_is_false(node->json) && !json_object_get(required, node->key))
            continue;
        node->name = node->key;
        json_t *field =
            convert_field(self, node, taken, json_object_get(required, node->key) != NULL);
        if (!field || (json_array_append_new(fields, field) && !ak_converter_check(self, NULL)))
            return false;
    }
    return true;
}

static bool fill_record(ak_converter *self, record it)
{
    json_t *fields = json_array();
    if (json_object_set_new(it.declaration, "fields", fields))
        return ak_converter_check(self, NULL);
    const ak_node *properties = ak_node_child(self, it.node, "properties");
    json_t *required = properties ? required_keys(self, it.node) : NULL;
    json_t *taken = required ? ak_converter_check(self, json_object()) : NULL;
    bool fine = taken && add_fields(self, properties, required, taken, fields);
    json_decref(taken);
    json_decref(required);
    return fine;
}

bool ak_fill_records(ak_converter *self)
{
    for (size_t i = 0; i < AK_ITEM_COUNT(self->records, record); i++) {
        if (!fill_record(self, AK_ITEMS(self->records, record)[i]))
            return false;
    }
    for (size_t i = 0; i < AK_ITEM_COUNT(self->records, record); i++) {
        json_t *fields = json_object_get(AK_ITEMS(self->records, record)[i].declaration, "fields");
        for (size_t k = 0; k < json_array_size(fields); k++) {
            if (!ak_settle_default(self, json_array_get(fields, k)))
                return false;
        }
    }
    return !self->starved || ak_converter_check(self, NULL);
}
