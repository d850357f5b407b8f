/* Strings with their formats, and the values that `enum` and `const` list. */
#include "schema/emit.h"
#include "schema/json_schema/converter.h"
#include "schema/name.h"

static const char *listing_keyword(const ak_node *node)
{
    return json_object_get(node->json, "const") ? "const" : "enum";
}

/* NULL past the last. */
static json_t *listed_value(const ak_node *node, size_t index)
{
    json_t *only = json_object_get(node->json, "const");
    if (only)
        return index == 0 ? only : NULL;
    return json_array_get(json_object_get(node->json, "enum"), index);
}

json_t *ak_types_of_values(ak_converter *self, const ak_node *node)
{
    static const char *const names[] = {
        [JSON_STRING] = "string", [JSON_INTEGER] = "integer", [JSON_REAL] = "number",
        [JSON_TRUE] = "boolean",  [JSON_FALSE] = "boolean",   [JSON_NULL] = "null",
    };
    bool seen[AK_COUNT(names)] = {0};
    json_t *types = json_array();
    const json_t *value;
    for (size_t i = 0; (value = listed_value(node, i)); i++) {
        json_type type = json_typeof(value);
        if (!names[type]) {
            json_decref(types);
            return ak_node_fail(self, node,
                                "\"%s\" with an object or array has no equal in Avro; describe the "
                                "value with \"type\"",
                                listing_keyword(node));
        }
        if (!seen[type])
            types = ak_json_appended(types, json_string(names[type]));
        seen[type] = true;
    }
    return ak_converter_check(self, types);
}

/* Whether the node lists strings, and each can be a symbol in every implementation. */
static bool lists_symbols(const ak_node *node)
{
    bool any = false;
    const json_t *value;
    for (size_t i = 0; (value = listed_value(node, i)); i++) {
        if (json_is_string(value) && !ak_name_is_plain(ak_view_of_json(value)))
            return false;
        any |= json_is_string(value);
    }
    return any;
}

static json_t *list_symbols(const ak_node *node)
{
    json_t *seen = json_object();
    json_t *symbols = json_array();
    json_t *value;
    for (size_t i = 0; (value = listed_value(node, i)); i++) {
        if (!json_is_string(value) || json_object_get(seen, json_string_value(value)))
            continue;
        seen = ak_json_with(seen, json_string_value(value), json_true());
        symbols = ak_json_appended(symbols, seen ? json_incref(value) : NULL);
    }
    json_decref(seen);
    return symbols;
}

static json_t *convert_enum(ak_converter *self, const ak_node *node)
{
    json_t *declaration = ak_declare_node(self, node, "enum");
    if (!declaration)
        return NULL;
    return json_object_set_new(declaration, "symbols", list_symbols(node)) == 0
               ? json_incref(json_object_get(declaration, "name"))
               : ak_converter_check(self, NULL);
}

static json_t *convert_format(ak_converter *self, const json_t *format)
{
    static const struct {
        const char *format;
        const char *type;
        const char *logical_name;
    } kept[] = {
        {"date", "int", "date"},
        {"date-time", "long", "timestamp-micros"},
        {"uuid", "string", "uuid"},
    };
    for (size_t i = 0; i < AK_COUNT(kept); i++) {
        if (ak_view_is(ak_view_of_json(format), kept[i].format))
            return ak_converter_check(self, json_pack("{ss ss}", "type", kept[i].type,
                                                      "logicalType", kept[i].logical_name));
    }
    return !format || ak_keyword_unenforced(self, "format")
               ? ak_converter_check(self, json_string("string"))
               : NULL;
}

json_t *ak_convert_string(ak_converter *self, const ak_node *node)
{
    if (lists_symbols(node))
        return convert_enum(self, node);
    return ak_values_unenforced(self, node)
               ? convert_format(self, json_object_get(node->json, "format"))
               : NULL;
}

bool ak_values_unenforced(ak_converter *self, const ak_node *node)
{
    return !listed_value(node, 0) || ak_keyword_unenforced(self, listing_keyword(node));
}
