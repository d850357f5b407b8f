/* Names: declaring a named type, and finding what a reference stands for. */
#include "schema/build.h"
#include "schema/compare.h"
#include "schema/logical.h"
#include "schema/name.h"

/* No deeper chain of records could be written out as JSON that parses. */
enum { DEEPEST_IMPORT = JSON_PARSER_MAX_DEPTH / 3 };

static bool find_primitive(ak_view name, ak_kind *kind)
{
    for (*kind = AK_NULL; *kind <= AK_STRING; ++*kind) {
        if (ak_view_is(name, ak_kind_name(*kind)))
            return true;
    }
    return false;
}

bool ak_build_check_name(ak_builder *self, const char *what, ak_view name, bool dotted)
{
    if (!self->strict || ak_name_is_valid(name, dotted))
        return true;
    return ak_build_fail(
        self,
        "\"%s\" is not a valid %s: a name has letters, digits and underscores, and does "
        "not start with a digit",
        ak_excerpt_of(name).text, what);
}

/* Other implementations refuse a file whose schema has these wrong. */
bool ak_build_check_attributes(ak_builder *self, const json_t *json, bool of_field)
{
    ak_view order = ak_view_of_json(json_object_get(json, "order"));
    if (self->strict && of_field && json_object_get(json, "order") &&
        !ak_view_is(order, "ascending") && !ak_view_is(order, "descending") &&
        !ak_view_is(order, "ignore"))
        return ak_build_fail(self, "\"order\" is ascending, descending or ignore");
    const json_t *aliases = json_object_get(json, "aliases");
    bool valid = !aliases || json_is_array(aliases);
    for (size_t i = 0; i < json_array_size(aliases); i++)
        valid &= json_is_string(json_array_get(aliases, i));
    return valid || !self->strict || ak_build_fail(self, "\"aliases\" must be an array of strings");
}

/* Lasts until the next call. A leading dot is how some writers say "no namespace". */
static ak_view qualify(ak_builder *self, ak_view name, ak_view space)
{
    bool dotted = name.size && memchr(name.bytes, '.', name.size);
    size_t skip = dotted && name.bytes[0] == '.';
    self->full_name.size = 0;
    if (!ak_buffer_reserve(&self->full_name, space.size + 1 + name.size))
        return ak_view_of("");
    if (space.size && name.size && !dotted) {
        ak_buffer_append(&self->full_name, space.bytes, space.size);
        ak_buffer_append_byte(&self->full_name, '.');
    }
    if (name.size)
        ak_buffer_append(&self->full_name, name.bytes + skip, name.size - skip);
    return ak_buffer_view(&self->full_name);
}

static ak_type *find_declared(const ak_builder *self, ak_view full_name)
{
    const json_t *index = json_object_getn(self->declared, ak_name_text(full_name), full_name.size);
    return index ? ak_schema_type(self->schema, (size_t)json_integer_value(index)) : NULL;
}

static ak_type *parse_import(ak_builder *self, const json_t *declaration)
{
    if (self->import_depth == DEEPEST_IMPORT)
        return ak_build_fail(self, "references pass the fixed limit of %d levels", DEEPEST_IMPORT);
    self->imported = true;
    self->import_depth++;
    ak_type *type = ak_build_object(self, declaration, ak_view_of(""));
    self->import_depth--;
    if (!type)
        ak_build_suspect(self, declaration);
    return type;
}

static bool is_own_import(const ak_builder *self, ak_view full_name)
{
    return self->imports &&
           json_object_getn(self->imports->own, ak_name_text(full_name), full_name.size);
}

ak_type *ak_build_reference(ak_builder *self, ak_view name, const json_t *json, ak_view space)
{
    ak_kind kind;
    if (find_primitive(name, &kind)) {
        ak_type *type = ak_build_blank(self, kind, json);
        return type && !ak_logical_attach(type, self->schema->strictness, &self->fault.error)
                   ? type
                   : NULL;
    }
    /* Java looks in the null namespace next, and writes references that depend on it. */
    ak_type *type = find_declared(self, qualify(self, name, space));
    if (type ||
        (!is_own_import(self, qualify(self, name, space)) && (type = find_declared(self, name))))
        return type;
    const json_t *import =
        self->imports ? ak_imports_find(self->imports, qualify(self, name, space)) : NULL;
    if (import || (self->imports && (import = ak_imports_find(self->imports, name))))
        return parse_import(self, import);
    bool complex = false;
    for (kind = AK_RECORD; kind <= AK_MAP; kind++)
        complex |= ak_view_is(name, ak_kind_name(kind));
    if (complex)
        return ak_build_fail(self,
                             "\"%s\" needs an object of its own: \"type\": {\"type\": \"%s\", ...}",
                             ak_name_text(name), ak_name_text(name));
    if (self->imports && self->imports->own)
        return ak_build_fail(self, "the type \"%s\" is unknown; declare it or import it",
                             ak_excerpt_of(name).text);
    return ak_build_fail(self, "\"%s\" is neither an Avro type nor a name declared earlier",
                         ak_excerpt_of(name).text);
}

static bool name_type(ak_builder *self, ak_type *type, ak_view space)
{
    ak_view name = ak_view_of_json(json_object_get(type->json, "name"));
    const json_t *own_space = json_object_get(type->json, "namespace");
    if (json_is_string(own_space))
        space = ak_view_of_json(own_space);
    else if (own_space && !json_is_null(own_space) && self->strict)
        return ak_build_fail(self, "a \"namespace\" must be a string");
    if (name.size == 0 && self->strict)
        return ak_build_fail(self, "a type of kind %s needs a \"name\"", ak_kind_name(type->kind));
    if (!(type->name = ak_build_keep(self, qualify(self, name, space))).bytes)
        return false;
    ak_kind kind;
    if (self->strict && find_primitive(type->name, &kind))
        return ak_build_fail(self, "the name \"%s\" belongs to a primitive type",
                             ak_kind_name(kind));
    return ak_build_check_name(self, "type name", type->name, true) &&
           ak_build_check_attributes(self, type->json, false);
}

/* An imported type is met again inside the declaration that held it, perhaps while it is still
 * being read. The import is a shallow copy, so the two share their parts. */
static bool is_same_declaration(const ak_type *earlier, const json_t *json)
{
    return json_object_get(earlier->json, "type") == json_object_get(json, "type");
}

ak_type *ak_build_named(ak_builder *self, ak_kind kind, const json_t *json, ak_view space)
{
    ak_type *type = ak_build_blank(self, kind, json);
    if (!type || !name_type(self, type, space))
        return NULL;
    ak_view name = type->name;
    ak_type *earlier = find_declared(self, name);
    if (earlier && is_same_declaration(earlier, json))
        return earlier;
    if (earlier && self->strict && !self->imported)
        return ak_build_fail(self, "%s is declared twice; the second time, write just its name",
                             ak_excerpt_of(name).text);
    if (!earlier && name.size &&
        json_object_setn_new_nocheck(self->declared, ak_name_text(name), name.size,
                                     json_integer(type->index)))
        return ak_build_starve(self);
    if (!ak_build_body(self, type))
        return NULL;
    if (earlier && ak_types_check_alike(self->schema, earlier, type, &self->fault.error)) {
        ak_error_prefix(&self->fault.error, "%s is declared twice, and ", ak_excerpt_of(name).text);
        return NULL;
    }
    return earlier ? earlier : type;
}
