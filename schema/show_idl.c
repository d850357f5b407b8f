/* A schema as Avro IDL, in the syntax that has no protocol. */
#include "base/real_text.h"
#include "base/unicode.h"
#include "base/utf8.h"
#include "schema/dump.h"
#include "schema/emit.h"
#include "schema/idl/words.h"
#include <avrokit/show.h>

typedef struct printer {
    ak_buffer out;
    json_t *names; /* the full name of every type */
    ak_view space; /* in which names are being written */
    ak_error refusal;
} printer;

static void put(printer *self, const char *text)
{
    ak_buffer_append_text(&self->out, text);
}

static void put_identifier(printer *self, ak_view name)
{
    const char *quote = ak_idl_is_keyword(name) ? "`" : "";
    put(self, quote);
    ak_buffer_append(&self->out, name.bytes, name.size);
    put(self, quote);
}

/* A comment has no escapes, and loses the spaces at its end. */
static bool fits_comment(const json_t *json)
{
    ak_view doc = ak_view_of_json(json);
    for (size_t at = 0, size; at < doc.size; at += size) {
        const uint8_t *here = doc.bytes + at;
        size = ak_utf8_character_size(here, doc.bytes + doc.size);
        if ((ak_unicode_is_control(ak_code_point(here, size)) && *here != '\n' && *here != '\t') ||
            (here[0] == '*' && here[1] == '/') || (!here[1] && (*here == ' ' || *here == '\t')))
            return false;
    }
    return doc.bytes != NULL;
}

static void put_starred_lines(printer *self, const char *doc, const char *indent)
{
    for (bool more = true; more;) {
        size_t size = strcspn(doc, "\n");
        put(self, indent);
        put(self, size ? " * " : " *");
        ak_buffer_append(&self->out, doc, size);
        put(self, "\n");
        more = doc[size] != '\0';
        doc += size + more;
    }
    put(self, indent);
}

static void put_comment(printer *self, const json_t *json, const char *indent)
{
    if (!fits_comment(json_object_get(json, "doc")))
        return;
    const char *doc = json_string_value(json_object_get(json, "doc"));
    if (strchr(doc, '\n') || strspn(doc, "* \t")) {
        put(self, "/**\n");
        put_starred_lines(self, doc, indent);
    } else {
        put(self, "/** ");
        put(self, doc);
    }
    put(self, " */\n");
    put(self, indent);
}

static bool is_listed(const char *key, const char *const *list)
{
    while (*list && strcmp(*list, key) != 0)
        list++;
    return *list != NULL;
}

/* Every attribute but those that the syntax around it says: `said`, and a doc if `commented`. */
static void put_annotations(printer *self, const json_t *json, const char *const *said,
                            bool commented, const char *separator)
{
    json_t *object = (json_t *)json;
    for (void *it = json_object_iter(object); it; it = json_object_iter_next(object, it)) {
        const char *key = json_object_iter_key(it);
        const json_t *value = json_object_iter_value(it);
        if (strcmp(key, "type") == 0 || is_listed(key, said) ||
            (commented && strcmp(key, "doc") == 0 && fits_comment(value)))
            continue;
        if (!ak_idl_is_identifier(ak_view_of(key)))
            ak_error_set(&self->refusal, AK_BAD_DATA, "the attribute \"%s\" is no identifier",
                         ak_excerpt_of(ak_view_of(key)).text);
        put(self, "@");
        put(self, key);
        put(self, "(");
        ak_dump_json(&self->out, value);
        put(self, ")");
        put(self, separator);
    }
}

static bool is_shadowed(printer *self, const ak_type *type)
{
    json_t *rival = json_sprintf("%.*s.%s", (int)self->space.size, ak_name_text(self->space),
                                 ak_name_text(type->name));
    self->out.failed |= !rival;
    bool shadowed = rival && json_object_get(self->names, json_string_value(rival));
    json_decref(rival);
    return shadowed;
}

static void put_reference(printer *self, const ak_type *type)
{
    ak_view space = ak_namespace_of(type->name);
    if (space.size == 0 && is_shadowed(self, type))
        ak_error_set(&self->refusal, AK_BAD_DATA,
                     "%s has no namespace, and is used in %s, where another type has that name",
                     ak_describe(type).text, ak_excerpt_of(self->space).text);
    put_identifier(self,
                   ak_view_equal(space, self->space) ? ak_simple_name(type->name) : type->name);
}

static void put_decimal(printer *self, const ak_type *type)
{
    put_annotations(self, type->json, (const char *[]){"logicalType", "precision", "scale", NULL},
                    false, " ");
    put(self, "decimal(");
    ak_dump_integer(&self->out, type->precision);
    if (json_object_get(type->json, "scale")) {
        put(self, ", ");
        ak_dump_integer(&self->out, type->scale);
    }
    put(self, ")");
}

static void put_primitive(printer *self, const ak_type *type)
{
    const char *kind = ak_kind_name(type->kind);
    const ak_idl_type_word *word = ak_idl_word_of_logical(kind, type->logical_name);
    put_annotations(self, type->json, (const char *[]){word ? "logicalType" : NULL, NULL}, false,
                    " ");
    put(self, word ? word->word : kind);
}

static void put_type(printer *self, const ak_type *type, const json_t *default_value);

/* `T?` has null first, unless the field's default is something else. Arrays and maps lack it. */
static const ak_type *optional_of(const ak_type *type, const json_t *default_value)
{
    size_t null_at = default_value && !json_is_null(default_value);
    if (!ak_union_is_optional(type) || ak_null_branch(type) != null_at ||
        json_object_size(type->members[null_at].type->json) > 1)
        return NULL;
    const ak_type *other = type->members[!null_at].type;
    return other->item ? NULL : other;
}

static void put_union(printer *self, const ak_type *type, const json_t *default_value)
{
    const ak_type *optional = optional_of(type, default_value);
    if (optional) {
        put_type(self, optional, NULL);
        put(self, "?");
        return;
    }
    if (type->count == 0)
        ak_error_set(&self->refusal, AK_BAD_DATA, "it has an empty union");
    for (size_t i = 0; i < type->count; i++) {
        put(self, i ? ", " : "union { ");
        put_type(self, type->members[i].type, NULL);
    }
    put(self, " }");
}

static void put_collection(printer *self, const ak_type *type)
{
    put_annotations(self, type->json,
                    (const char *[]){type->kind == AK_MAP ? "values" : "items", NULL}, false, " ");
    put(self, ak_kind_name(type->kind));
    put(self, "<");
    put_type(self, type->item, NULL);
    put(self, ">");
}

static void put_type(printer *self, const ak_type *type, const json_t *default_value)
{
    if (ak_type_is_named(type))
        put_reference(self, type);
    else if (type->kind == AK_UNION)
        put_union(self, type, default_value);
    else if (type->item)
        put_collection(self, type);
    else if (type->logical == AK_DECIMAL)
        put_decimal(self, type);
    else
        put_primitive(self, type);
}

static void put_field(printer *self, const ak_member *field)
{
    const json_t *value = json_object_get(field->json, "default");
    put(self, "  ");
    put_comment(self, field->json, "  ");
    put_type(self, field->type, value);
    put(self, " ");
    put_annotations(self, field->json, (const char *[]){"name", "default", NULL}, true, " ");
    put_identifier(self, field->name);
    put(self, value ? " = " : "");
    /* JSON holds these as strings, but Java's IDL takes them only bare. */
    double nonfinite;
    if ((field->type->kind == AK_FLOAT || field->type->kind == AK_DOUBLE) &&
        ak_nonfinite_named(ak_view_of_json(value), &nonfinite))
        put(self, ak_nonfinite_name(nonfinite));
    else if (value)
        ak_dump_json(&self->out, value);
    put(self, ";\n");
}

static void put_record_body(printer *self, const ak_type *type)
{
    ak_view outer = self->space;
    self->space = ak_namespace_of(type->name);
    put(self, " {\n");
    for (size_t i = 0; i < type->count; i++)
        put_field(self, &type->members[i]);
    put(self, "}\n");
    self->space = outer;
}

static void put_enum_body(printer *self, const ak_type *type)
{
    put(self, " {\n");
    for (size_t i = 0; i < type->count; i++) {
        put(self, "  ");
        put_identifier(self, type->members[i].name);
        put(self, i + 1 < type->count ? ",\n" : "\n");
    }
    const char *fallback = json_string_value(json_object_get(type->json, "default"));
    put(self, fallback ? "} = " : "}\n");
    if (fallback) {
        put_identifier(self, ak_view_of(fallback));
        put(self, ";\n");
    }
}

static void put_fixed_body(printer *self, const ak_type *type)
{
    put(self, "(");
    ak_dump_integer(&self->out, (int64_t)type->size);
    put(self, ");\n");
}

static void put_declaration(printer *self, const ak_type *type)
{
    static const char *const said[][5] = {
        [AK_RECORD] = {"name", "namespace", "fields"},
        [AK_ENUM] = {"name", "namespace", "symbols", "default"},
        [AK_FIXED] = {"name", "namespace", "size"},
    };
    put(self, "\n");
    put_comment(self, type->json, "");
    if (!ak_view_equal(ak_namespace_of(type->name), self->space)) {
        put(self, "@namespace(");
        ak_dump_string(&self->out, ak_namespace_of(type->name));
        put(self, ")\n");
    }
    put_annotations(self, type->json, said[type->kind], true, "\n");
    put(self, json_string_value(json_object_get(type->json, "type")));
    put(self, " ");
    put_identifier(self, ak_simple_name(type->name));
    (type->kind == AK_RECORD ? put_record_body
     : type->kind == AK_ENUM ? put_enum_body
                             : put_fixed_body)(self, type);
}

/* The file takes the namespace of its first named type. */
static void survey_names(printer *self, const ak_schema *schema)
{
    self->space = ak_view_of("");
    for (size_t i = ak_schema_type_count(schema); i-- > 0;) {
        const ak_type *type = ak_schema_type(schema, i);
        if (!ak_type_is_named(type))
            continue;
        self->space = ak_namespace_of(type->name);
        self->out.failed |=
            json_object_set_new(self->names, ak_name_text(type->name), json_true()) != 0;
    }
}

static void put_file(printer *self, const ak_schema *schema)
{
    survey_names(self, schema);
    if (self->space.size) {
        put(self, "namespace ");
        put_identifier(self, self->space);
        put(self, ";\n");
    }
    put(self, "schema ");
    put_type(self, schema->root, NULL);
    put(self, ";\n");
    for (size_t i = 0; i < ak_schema_type_count(schema); i++) {
        if (ak_type_is_named(ak_schema_type(schema, i)))
            put_declaration(self, ak_schema_type(schema, i));
    }
}

/* IDL is read strictly, and declares each type once. NULL after a failure. */
static ak_schema *make_strict(const ak_schema *schema, ak_error *error)
{
    if (schema->strictness == AK_STRICT)
        return ak_schema_share(schema);
    ak_limits limits = {.schema_bytes = AK_MOST_BYTES};
    ak_schema *tidy = NULL;
    ak_schema *strict = NULL;
    if (!ak_schema_of_type(schema, schema->root, &limits, &tidy, error))
        ak_schema_parse(tidy->text, AK_STRICT, &limits, &strict, error);
    ak_schema_free(tidy);
    return strict;
}

ak_status ak_write_idl(ak_output *output, const ak_schema *schema, ak_error *error)
{
    printer self = {.names = json_object()};
    ak_schema *strict = make_strict(schema, &self.refusal);
    if (strict)
        put_file(&self, strict);
    ak_status status = self.refusal.status;
    if (self.out.failed || status == AK_NO_MEMORY)
        status = ak_error_no_memory(error);
    else if (status)
        ak_error_set(error, status, "IDL cannot express this schema: %s; show it as JSON instead",
                     self.refusal.message);
    else
        status = ak_output_write(output, self.out.bytes, self.out.size, error);
    ak_schema_free(strict);
    json_decref(self.names);
    ak_buffer_clear(&self.out);
    return status;
}
