/* Alternatives as a union. Avro allows one branch of each kind, and plain JSON stays bare only if
 * no two branches look alike there, so numbers merge into one branch, and so does text. */
#include "schema/emit.h"
#include "schema/json_schema/converter.h"

typedef enum family { OTHER, NUMBER, TEXT, ARRAY, MAP } family;

const json_t *ak_declaration_of(const ak_converter *self, const json_t *type)
{
    const json_t *declared = json_object_get(self->declarations, json_string_value(type));
    return declared ? json_array_get(declared, 0) : type;
}

const char *ak_kind_of_type(const ak_converter *self, const json_t *type)
{
    type = ak_declaration_of(self, type);
    return json_string_value(json_is_string(type) ? type : json_object_get(type, "type"));
}

static family family_of(const ak_converter *self, const json_t *type)
{
    ak_view kind = ak_view_of(ak_kind_of_type(self, type));
    if (json_object_get(type, "logicalType") || ak_view_is(kind, "string") ||
        ak_view_is(kind, "enum"))
        return TEXT;
    if (ak_view_is(kind, "long") || ak_view_is(kind, "double"))
        return NUMBER;
    return ak_view_is(kind, "array") ? ARRAY : ak_view_is(kind, "map") ? MAP : OTHER;
}

/* The key under which branches merge. No record's name has a space. */
static const char *slot_of(const ak_converter *self, const json_t *type)
{
    static const char *const slots[] = {NULL, "a number", "a string", "an array", "a map"};
    const char *slot = slots[family_of(self, type)];
    return slot ? slot : json_string_value(type);
}

/* What held of this text no longer does, once it is any string. */
static bool loosen(ak_converter *self, const json_t *type)
{
    return ak_view_is(ak_view_of_json(type), "string") ||
           ak_keyword_unenforced(self, json_is_object(type) ? "format" : "enum");
}

static json_t *merge(ak_converter *self, const ak_node *node, json_t *a, json_t *b)
{
    if (!a || json_equal(a, b))
        return json_incref(b);
    family both = family_of(self, a);
    if (both == NUMBER)
        return ak_converter_check(self, json_string("double"));
    if (both == TEXT)
        return loosen(self, a) && loosen(self, b) ? ak_converter_check(self, json_string("string"))
                                                  : NULL;
    return ak_node_fail(self, node,
                        "an Avro union holds only one %s, and \"oneOf\" or \"anyOf\" has two; move "
                        "the choice into \"%s\"",
                        ak_kind_of_type(self, a), both == MAP ? "additionalProperties" : "items");
}

static bool add(ak_converter *self, const ak_node *node, json_t *slots, json_t *type)
{
    for (size_t i = 0; i < json_array_size(type); i++) {
        if (!add(self, node, slots, json_array_get(type, i)))
            return false;
    }
    if (json_is_array(type))
        return true;
    const char *slot = slot_of(self, type);
    json_t *merged = merge(self, node, json_object_get(slots, slot), type);
    return merged &&
           (json_object_set_new(slots, slot, merged) == 0 || ak_converter_check(self, NULL));
}

/* Avro holds a date or a time as a number, which would clash with a branch for numbers. */
static bool spare_numbers(ak_converter *self, const ak_node *node, json_t *slots)
{
    const json_t *text = json_object_get(slots, "a string");
    if (!json_object_get(slots, "a number") || !json_is_object(text) ||
        strcmp(ak_kind_of_type(self, text), "string") == 0)
        return true;
    json_t *string = ak_converter_check(self, json_string("string"));
    bool fine = string && add(self, node, slots, string);
    json_decref(string);
    return fine;
}

static json_t *list_branches(json_t *slots)
{
    if (json_object_size(slots) == 1)
        return json_incref(json_object_iter_value(json_object_iter(slots)));
    json_t *branches = json_object_get(slots, "null") ? json_pack("[s]", "null") : json_array();
    for (void *it = json_object_iter(slots); it; it = json_object_iter_next(slots, it)) {
        if (strcmp(json_object_iter_key(it), "null") != 0)
            branches = ak_json_appended(branches, json_incref(json_object_iter_value(it)));
    }
    return branches;
}

json_t *ak_unite(ak_converter *self, const ak_node *node, json_t *alternatives)
{
    json_t *slots = ak_converter_check(self, alternatives ? json_object() : NULL);
    json_t *type = slots && add(self, node, slots, alternatives) && spare_numbers(self, node, slots)
                       ? ak_converter_check(self, list_branches(slots))
                       : NULL;
    json_decref(slots);
    json_decref(alternatives);
    return type;
}
