/* From a schema's JSON to its types. */
#include "base/limits.h"
#include "schema/compare.h"
#include "schema/default.h"
#include "schema/document.h"
#include "schema/fault.h"
#include "schema/logical.h"

#include "base/varint.h"
#include "schema/emit.h"
#include "schema/imports.h"
#include "schema/name.h"
#include <stdlib.h>

/* No deeper chain of records could be written out as JSON that parses. */
enum { DEEPEST_IMPORT = JSON_PARSER_MAX_DEPTH / 3 };

typedef struct parser {
    ak_schema *schema;
    const ak_limits *limits;
    bool strict;
    json_t *declared; /* full name to index */
    ak_buffer full_name;
    ak_fault fault;
    ak_imports *imports;
    size_t import_depth;
    size_t depth;
    bool imported;
} parser;

/* Each of these returns NULL or false once `fault` is set. */
static ak_type *parse_type(parser *self, const json_t *json, ak_view space);
static ak_type *parse_object(parser *self, const json_t *json, ak_view space);

static void *AK_PRINTF(2) fail(parser *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ak_error_vset(&self->fault.error, AK_BAD_DATA, format, arguments);
    va_end(arguments);
    return NULL;
}

static void *no_memory(parser *self)
{
    ak_error_no_memory(&self->fault.error);
    return NULL;
}

/* As a failure travels outwards, it lists the JSON that it passes. */
static void suspect(const parser *self, const json_t *json)
{
    if (self->imports)
        json_array_append(self->imports->suspects, (json_t *)json);
}

static ak_view keep_name(parser *self, ak_view name)
{
    ak_view kept = ak_arena_copy(&self->schema->arena, name);
    if (!kept.bytes)
        no_memory(self);
    return kept;
}

static ak_type *new_type(parser *self, ak_kind kind, const json_t *json)
{
    static const uint8_t least_bytes[AK_UNION + 1] = {[AK_FLOAT] = 4, [AK_DOUBLE] = 8};
    ak_schema *schema = self->schema;
    ak_type *type = ak_arena_take(&schema->arena, 1, sizeof *type);
    size_t index = ak_schema_type_count(schema);
    ak_buffer_append(&schema->types, (const void *)&type, sizeof(ak_type *));
    if (!type || schema->types.failed)
        return no_memory(self);
    *type = (ak_type){.kind = kind, .json = json, .index = (uint32_t)index, .empty_values = 1};
    /* A record counts as one byte while its fields are read, since it can only contain itself by
     * way of a union, array or map. */
    type->least_bytes = kind == AK_NULL ? 0 : ak_max(least_bytes[kind], 1);
    type->name = keep_name(self, ak_view_of(ak_kind_name(kind)));
    type->null_value.bytes = kind == AK_NULL ? type->name.bytes : NULL;
    return type->name.bytes ? type : NULL;
}

static bool find_primitive(ak_view name, ak_kind *kind)
{
    for (*kind = AK_NULL; *kind <= AK_STRING; ++*kind) {
        if (ak_view_is(name, ak_kind_name(*kind)))
            return true;
    }
    return false;
}

static bool check_name(parser *self, const char *what, ak_view name, bool dotted)
{
    if (!self->strict || ak_name_is_valid(name, dotted))
        return true;
    return fail(self,
                "\"%s\" is not a valid %s: a name has letters, digits and underscores, and does "
                "not start with a digit",
                ak_excerpt_of(name).text, what);
}

/* Other implementations refuse a file whose schema has these wrong. */
static bool check_attributes(parser *self, const json_t *json, bool of_field)
{
    ak_view order = ak_view_of_json(json_object_get(json, "order"));
    if (self->strict && of_field && json_object_get(json, "order") &&
        !ak_view_is(order, "ascending") && !ak_view_is(order, "descending") &&
        !ak_view_is(order, "ignore"))
        return fail(self, "\"order\" is ascending, descending or ignore");
    const json_t *aliases = json_object_get(json, "aliases");
    bool valid = !aliases || json_is_array(aliases);
    for (size_t i = 0; i < json_array_size(aliases); i++)
        valid &= json_is_string(json_array_get(aliases, i));
    return valid || !self->strict || fail(self, "\"aliases\" must be an array of strings");
}

/* Lasts until the next call. A leading dot is how some writers say "no namespace". */
static ak_view qualify(parser *self, ak_view name, ak_view space)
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

static ak_type *find_declared(const parser *self, ak_view full_name)
{
    const json_t *index = json_object_getn(self->declared, ak_name_text(full_name), full_name.size);
    return index ? ak_schema_type(self->schema, (size_t)json_integer_value(index)) : NULL;
}

static ak_type *parse_import(parser *self, const json_t *declaration)
{
    if (self->import_depth == DEEPEST_IMPORT)
        return fail(self, "references pass the fixed limit of %d levels", DEEPEST_IMPORT);
    self->imported = true;
    self->import_depth++;
    ak_type *type = parse_object(self, declaration, ak_view_of(""));
    self->import_depth--;
    if (!type)
        suspect(self, declaration);
    return type;
}

static bool is_own_import(const parser *self, ak_view full_name)
{
    return self->imports &&
           json_object_getn(self->imports->own, ak_name_text(full_name), full_name.size);
}

static ak_type *parse_name(parser *self, ak_view name, const json_t *json, ak_view space)
{
    ak_kind kind;
    if (find_primitive(name, &kind)) {
        ak_type *type = new_type(self, kind, json);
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
        return fail(self, "\"%s\" needs an object of its own: \"type\": {\"type\": \"%s\", ...}",
                    ak_name_text(name), ak_name_text(name));
    if (self->imports && self->imports->own)
        return fail(self, "the type \"%s\" is unknown; declare it or import it",
                    ak_excerpt_of(name).text);
    return fail(self, "\"%s\" is neither an Avro type nor a name declared earlier",
                ak_excerpt_of(name).text);
}

/* Makes room for the members that the array `list` declares. */
static bool start_members(parser *self, ak_type *type, const json_t *list, const char *attribute)
{
    if (!json_is_array(list))
        return fail(self, "%s needs an array \"%s\"", ak_describe(type).text, attribute);
    ak_arena *arena = &self->schema->arena;
    size_t count = json_array_size(list);
    type->members = ak_arena_take(arena, count, sizeof(ak_member));
    return (type->members && ak_names_init(&type->positions, arena, count)) || no_memory(self);
}

static bool add_member(parser *self, ak_type *type, ak_member member, bool may_repeat)
{
    if (!(member.name = keep_name(self, member.name)).bytes)
        return false;
    if (!ak_names_add(&type->positions, member.name, (uint32_t)type->count) && !may_repeat)
        return fail(self, "\"%s\" appears twice in %s", ak_excerpt_of(member.name).text,
                    type->kind == AK_UNION ? "a union" : ak_describe(type).text);
    member.key = member.name;
    type->members[type->count++] = member;
    return true;
}

static bool parse_field(parser *self, ak_type *record, const json_t *json)
{
    ak_member field = {.name = ak_view_of_json(json_object_get(json, "name")), .json = json};
    if (!field.name.bytes)
        return fail(self, "field %zu of %s has no \"name\"", record->count + 1,
                    ak_describe(record).text);
    if (!check_name(self, "field name", field.name, false))
        return false;
    if (check_attributes(self, json, true))
        field.type = parse_type(self, json_object_get(json, "type"), ak_namespace_of(record->name));
    if (!field.type)
        ak_fault_in_field(&self->fault, field.name);
    return field.type && add_member(self, record, field, false);
}

static bool measure_record(parser *self, ak_type *record)
{
    uint64_t least = 0;
    for (size_t i = 0; i < record->count; i++) {
        const ak_type *type = record->members[i].type;
        least = ak_min(least + type->least_bytes, AK_MOST_BYTES);
        record->least_text =
            ak_min(record->least_text + record->members[i].name.size + 8 + type->least_text,
                   AK_MOST_BYTES);
        record->empty_depth = ak_max(record->empty_depth, type->empty_depth);
        record->empty_values += type->least_bytes ? 0 : type->empty_values;
    }
    record->least_bytes = least;
    record->empty_depth++;
    /* Thirty records of two such fields each would print a billion nulls from no data. */
    return record->empty_values <= self->limits->empty_items + record->count + 1 ||
           !ak_refuse_empty_items(&self->fault.error, self->limits);
}

static bool index_keys(parser *self, ak_type *record)
{
    record->keys = record->positions;
    bool any = false;
    for (ak_member *field = record->members; field < record->members + record->count; field++) {
        ak_view key = ak_view_of_json(json_object_get(field->json, AK_ORIGINAL_KEY));
        any |= key.bytes != NULL;
        if (key.bytes && !(field->key = keep_name(self, key)).bytes)
            return false;
    }
    if (any && !ak_names_init(&record->keys, &self->schema->arena, record->count))
        return no_memory(self);
    for (uint32_t i = 0; any && i < record->count; i++) {
        if (!ak_names_add(&record->keys, record->members[i].key, i))
            return fail(self, "two fields of %s have the key \"%s\"", ak_describe(record).text,
                        ak_excerpt_of(record->members[i].key).text);
    }
    return true;
}

static bool parse_record(parser *self, ak_type *type)
{
    const json_t *fields = json_object_get(type->json, "fields");
    bool valid = start_members(self, type, fields, "fields");
    for (size_t i = 0; valid && i < json_array_size(fields); i++) {
        if (!(valid = parse_field(self, type, json_array_get(fields, i))))
            suspect(self, json_array_get(fields, i));
    }
    return valid && index_keys(self, type) && measure_record(self, type);
}

static bool parse_enum(parser *self, ak_type *type)
{
    const json_t *symbols = json_object_get(type->json, "symbols");
    const json_t *fallback = json_object_get(type->json, "default");
    bool valid = start_members(self, type, symbols, "symbols");
    bool fallback_valid = !fallback || !self->strict;
    for (size_t i = 0; valid && i < json_array_size(symbols); i++) {
        ak_member symbol = {.name = ak_view_of_json(json_array_get(symbols, i))};
        if (!symbol.name.bytes)
            return fail(self, "the symbols of %s must be strings", ak_describe(type).text);
        valid = check_name(self, "symbol", symbol.name, false) &&
                add_member(self, type, symbol, !self->strict);
        fallback_valid |= json_equal(fallback, json_array_get(symbols, i));
    }
    return valid && (fallback_valid || fail(self, "the default of %s is not one of its symbols",
                                            ak_describe(type).text));
}

static bool parse_fixed(parser *self, ak_type *type)
{
    const json_t *size = json_object_get(type->json, "size");
    if (!json_is_integer(size) || (uint64_t)json_integer_value(size) > INT32_MAX)
        return fail(self, "%s needs a \"size\" from 0 to %d", ak_describe(type).text, INT32_MAX);
    type->least_bytes = type->size = (size_t)json_integer_value(size);
    return !ak_logical_attach(type, self->schema->strictness, &self->fault.error);
}

static bool name_type(parser *self, ak_type *type, ak_view space)
{
    ak_view name = ak_view_of_json(json_object_get(type->json, "name"));
    const json_t *own_space = json_object_get(type->json, "namespace");
    if (json_is_string(own_space))
        space = ak_view_of_json(own_space);
    else if (own_space && !json_is_null(own_space) && self->strict)
        return fail(self, "a \"namespace\" must be a string");
    if (name.size == 0 && self->strict)
        return fail(self, "a type of kind %s needs a \"name\"", ak_kind_name(type->kind));
    if (!(type->name = keep_name(self, qualify(self, name, space))).bytes)
        return false;
    ak_kind kind;
    if (self->strict && find_primitive(type->name, &kind))
        return fail(self, "the name \"%s\" belongs to a primitive type", ak_kind_name(kind));
    return check_name(self, "type name", type->name, true) &&
           check_attributes(self, type->json, false);
}

/* An imported type is met again inside the declaration that held it, perhaps while it is still
 * being read. The import is a shallow copy, so the two share their parts. */
static bool is_same_declaration(const ak_type *earlier, const json_t *json)
{
    return json_object_get(earlier->json, "type") == json_object_get(json, "type");
}

static ak_type *parse_named(parser *self, ak_kind kind, const json_t *json, ak_view space)
{
    ak_type *type = new_type(self, kind, json);
    if (!type || !name_type(self, type, space))
        return NULL;
    ak_view name = type->name;
    ak_type *earlier = find_declared(self, name);
    if (earlier && is_same_declaration(earlier, json))
        return earlier;
    if (earlier && self->strict && !self->imported)
        return fail(self, "%s is declared twice; the second time, write just its name",
                    ak_excerpt_of(name).text);
    if (!earlier && name.size &&
        json_object_setn_new_nocheck(self->declared, ak_name_text(name), name.size,
                                     json_integer(type->index)))
        return no_memory(self);
    if (!(kind == AK_RECORD ? parse_record
          : kind == AK_ENUM ? parse_enum
                            : parse_fixed)(self, type))
        return NULL;
    if (earlier && ak_types_check_alike(self->schema, earlier, type, &self->fault.error)) {
        ak_error_prefix(&self->fault.error, "%s is declared twice, and ", ak_excerpt_of(name).text);
        return NULL;
    }
    return earlier ? earlier : type;
}

static ak_type *parse_collection(parser *self, ak_kind kind, const json_t *json, ak_view space)
{
    const char *attribute = kind == AK_ARRAY ? "items" : "values";
    const json_t *item = json_object_get(json, attribute);
    if (!item)
        return fail(self, "a type of kind %s needs \"%s\"", ak_kind_name(kind), attribute);
    ak_type *type = new_type(self, kind, json);
    return type && (type->item = parse_type(self, item, space)) ? type : NULL;
}

static ak_type *parse_union(parser *self, const json_t *json, ak_view space)
{
    ak_type *type = new_type(self, AK_UNION, json);
    if (!type || !start_members(self, type, json, "union"))
        return NULL;
    for (size_t i = 0; i < json_array_size(json); i++) {
        const ak_type *branch = parse_type(self, json_array_get(json, i), space);
        if (branch && branch->kind == AK_UNION)
            return fail(self, "a union cannot directly hold another union");
        if (!branch)
            return NULL;
        if (branch->kind == AK_NULL && !type->null_value.bytes) {
            uint8_t *encoded = ak_arena_take(&self->schema->arena, AK_VARINT_MAX_BYTES, 1);
            if (!encoded)
                return no_memory(self);
            type->null_value = ak_view_between(encoded, ak_put_long(encoded, (int64_t)i));
        }
        /* Some writers repeat a kind, as in two arrays. Each branch still needs its own tag. */
        ak_view tag = branch->name;
        if (!self->strict && ak_names_find(&type->positions, tag) != AK_NOT_FOUND) {
            const char *numbered =
                ak_arena_printf(&self->schema->arena, "%s#%zu", ak_name_text(tag), i + 1);
            if (!numbered)
                return no_memory(self);
            tag = ak_view_of(numbered);
        }
        if (!add_member(self, type, (ak_member){.name = tag, .type = branch}, false))
            return NULL;
    }
    return type;
}

static ak_type *parse_object(parser *self, const json_t *json, ak_view space)
{
    const json_t *inner = json_object_get(json, "type");
    ak_view name = ak_view_of_json(inner);
    if (!name.bytes) {
        if (inner && !self->strict)
            return parse_type(self, inner, space);
        return fail(self, "an object that declares a type needs a \"type\" that is a string");
    }
    if (ak_view_is(name, "error"))
        return parse_named(self, AK_RECORD, json, space);
    for (ak_kind kind = AK_RECORD; kind <= AK_MAP; kind++) {
        if (ak_view_is(name, ak_kind_name(kind)))
            return (kind < AK_ARRAY ? parse_named : parse_collection)(self, kind, json, space);
    }
    return parse_name(self, name, json, space);
}

static ak_type *parse_type(parser *self, const json_t *json, ak_view space)
{
    ak_type *type = NULL;
    /* One document cannot nest this deep, but a chain of imports can. */
    if (self->depth++ > JSON_PARSER_MAX_DEPTH)
        fail(self, "types pass the fixed limit of %d levels of nesting", JSON_PARSER_MAX_DEPTH);
    else if (json_is_string(json))
        type = parse_name(self, ak_view_of_json(json), json, space);
    else if (json_is_object(json))
        type = parse_object(self, json, space);
    else if (json_is_array(json))
        type = parse_union(self, json, space);
    else
        fail(self,
             json ? "a type is a name in quotes, an object or an array" : "\"type\" is missing");
    self->depth--;
    if (type)
        type->uses++;
    else
        suspect(self, json);
    return type;
}

/* Defaults are encoded in this order, so the first that is missing is the one that failed. */
static void suspect_default(const parser *self)
{
    for (size_t i = 0; i < ak_schema_type_count(self->schema); i++) {
        const ak_type *type = ak_schema_type(self->schema, i);
        for (size_t k = 0; k < type->count; k++) {
            const ak_member *field = &type->members[k];
            if (!field->default_value.bytes && json_object_get(field->json, "default")) {
                suspect(self, field->json);
                return;
            }
        }
    }
}

static ak_status build_types(ak_schema *schema, ak_imports *imports, const ak_limits *limits,
                             bool *imported, ak_error *error)
{
    parser self = {schema, limits, schema->strictness == AK_STRICT, .declared = json_object(),
                   .imports = imports};
    if (imports)
        imports->place_value = 1;
    schema->root = self.declared ? parse_type(&self, schema->json, ak_view_of("")) : NULL;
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
