/* An IDL file: either a protocol, or a namespace, a main schema and declarations. */
#include "schema/emit.h"
#include "schema/idl/parser.h"

/* What may come before a declaration's keyword. */
typedef struct preface {
    ak_idl_place place;
    ak_view doc;
    json_t *annotations;
} preface;

static preface take_preface(ak_idl_parser *self)
{
    preface taken = {ak_idl_here(self), self->lexer.token.doc, NULL};
    taken.annotations = ak_idl_take_annotations(self);
    return taken;
}

/* `int a, b;` gives each field a copy of the type and the doc, which counts as text. */
static void charge_copy(ak_idl_parser *self, size_t bytes)
{
    ak_lexer *lexer = &self->lexer;
    if (!lexer->failed && ak_idl_charge(self->unit, bytes, lexer->error)) {
        ak_idl_locate(ak_idl_here(self), lexer->error);
        ak_lexer_stop(lexer);
    }
}

static json_t *take_fields(ak_idl_parser *self)
{
    ak_lexer *lexer = &self->lexer;
    json_t *fields = json_array();
    ak_lexer_expect(lexer, "{");
    while (ak_lexer_before(lexer, "}")) {
        ak_token first = lexer->token;
        json_t *type = ak_idl_take_type(self);
        size_t shared = first.doc.size + (size_t)(ak_idl_here(self).at - first.text.bytes);
        fields = ak_json_appended(fields, ak_idl_take_variable(self, type, first.doc));
        while (ak_lexer_accept(lexer, ",")) {
            charge_copy(self, shared);
            fields = ak_json_appended(fields, ak_idl_take_variable(self, type, first.doc));
        }
        json_decref(type);
        ak_lexer_expect(lexer, ";");
    }
    return fields;
}

static void take_record_body(ak_idl_parser *self, json_t *type, const uint8_t *at)
{
    ak_idl_set(self, type, "fields", take_fields(self), at);
}

/* Avro's JSON has no place for a symbol's annotations or doc. */
static void take_enum_body(ak_idl_parser *self, json_t *type, const uint8_t *at)
{
    ak_lexer *lexer = &self->lexer;
    json_t *symbols = json_array();
    ak_lexer_expect(lexer, "{");
    for (bool first = true; ak_lexer_before(lexer, "}"); first = false) {
        if (!first)
            ak_lexer_expect(lexer, ",");
        json_decref(ak_idl_take_annotations(self));
        symbols = ak_json_appended(symbols, json_string(ak_idl_take_name(self, "a symbol")));
    }
    ak_idl_set(self, type, "symbols", symbols, at);
    if (ak_lexer_accept(lexer, "=")) {
        ak_idl_set(self, type, "default", json_string(ak_idl_take_name(self, "a symbol")), at);
        ak_lexer_expect(lexer, ";");
    }
}

static void take_fixed_body(ak_idl_parser *self, json_t *type, const uint8_t *at)
{
    ak_lexer_expect(&self->lexer, "(");
    ak_idl_set(self, type, "size", ak_idl_take_integer(self), at);
    ak_lexer_expect(&self->lexer, ")");
    ak_lexer_expect(&self->lexer, ";");
}

typedef struct declarer {
    const char *keyword;
    void (*take_body)(ak_idl_parser *self, json_t *type, const uint8_t *at);
} declarer;

static const declarer *accept_declarer(ak_idl_parser *self)
{
    static const declarer all[] = {{"record", take_record_body},
                                   {"error", take_record_body},
                                   {"enum", take_enum_body},
                                   {"fixed", take_fixed_body}};
    for (size_t i = 0; i < AK_COUNT(all); i++) {
        if (ak_lexer_accept(&self->lexer, all[i].keyword))
            return &all[i];
    }
    return NULL;
}

/* Takes the name of a type or protocol, and enters its namespace: the one in that name, or else in
 * the annotation, or else the file's. Returns the short name. */
static const char *enter_namespace(ak_idl_parser *self, const preface *before, const char *what)
{
    const char *name = ak_idl_take_name(self, what);
    const char *dot = strrchr(name, '.');
    const json_t *given = json_object_get(before->annotations, "namespace");
    ak_view space = dot ? ak_namespace_of(ak_view_of(name)) : ak_view_of_json(given);
    if (given && !json_is_string(given))
        ak_lexer_fail(&self->lexer, before->place.at, "invalid IDL: @namespace takes a string");
    if (space.bytes) {
        const char *kept = ak_name_text(ak_arena_copy(&self->unit->arena, space));
        self->space = ak_lexer_check(&self->lexer, kept != NULL) ? kept : "";
    }
    json_object_del(before->annotations, "namespace");
    return dot ? dot + 1 : name;
}

static void declare(ak_idl_parser *self, const json_t *type, ak_idl_place place)
{
    ak_lexer *lexer = &self->lexer;
    size_t known = json_object_size(self->unit->declarations);
    if (!lexer->failed &&
        ak_lexer_check(lexer, ak_idl_declare(self->unit, type, ak_view_of(self->space), place)) &&
        json_object_size(self->unit->declarations) == known)
        ak_lexer_fail(lexer, place.at, "%s%s%s is declared twice; rename or remove one",
                      self->space, *self->space ? "." : "",
                      json_string_value(json_object_get(type, "name")));
}

static void take_declaration(ak_idl_parser *self, const declarer *kind, const preface *before)
{
    const char *outer = self->space;
    const uint8_t *at = before->place.at;
    const char *name = enter_namespace(self, before, "the name of a type");
    json_t *type =
        json_pack("{ss ss ss}", "type", kind->keyword, "name", name, "namespace", self->space);
    ak_idl_document(self, type, before->doc, at);
    ak_idl_annotate(self, type, json_incref(before->annotations), at);
    kind->take_body(self, type, at);
    declare(self, type, before->place);
    json_decref(type);
    self->space = outer;
}

static void take_import(ak_idl_parser *self, ak_idl_place place)
{
    static const char *const kinds[] = {
        [AK_IMPORT_IDL] = "idl", [AK_IMPORT_PROTOCOL] = "protocol", [AK_IMPORT_SCHEMA] = "schema"};
    ak_lexer *lexer = &self->lexer;
    size_t kind = 0;
    while (kind < AK_COUNT(kinds) && !ak_lexer_accept(lexer, kinds[kind]))
        kind++;
    json_t *name = kind < AK_COUNT(kinds) ? ak_idl_take_string(lexer)
                                          : ak_lexer_want(lexer, "idl, protocol or schema");
    ak_lexer_expect(lexer, ";");
    if (!lexer->failed && ak_idl_import(self->unit, (ak_idl_import_kind)kind,
                                        json_string_value(name), place, lexer->error))
        ak_lexer_stop(lexer);
    json_decref(name);
}

/* Messages are for remote calls, and say nothing about data. */
static void skip_message(ak_idl_parser *self)
{
    ak_lexer *lexer = &self->lexer;
    json_decref(ak_idl_take_type(self));
    ak_idl_take_name(self, "the name of a message");
    ak_lexer_expect(lexer, "(");
    for (bool first = true; ak_lexer_before(lexer, ")"); first = false) {
        if (!first)
            ak_lexer_expect(lexer, ",");
        json_t *type = ak_idl_take_type(self);
        json_decref(ak_idl_take_variable(self, type, (ak_view){0}));
        json_decref(type);
    }
    if (!ak_lexer_accept(lexer, "oneway") && ak_lexer_accept(lexer, "throws")) {
        do
            ak_idl_take_name(self, "the name of an error");
        while (ak_lexer_accept(lexer, ","));
    }
    ak_lexer_expect(lexer, ";");
}

/* Takes an import or a named type, if one is next: what both syntaxes have. */
static bool accept_item(ak_idl_parser *self, const preface *before)
{
    const declarer *kind = accept_declarer(self);
    if (kind)
        take_declaration(self, kind, before);
    else if (!before->annotations && ak_lexer_accept(&self->lexer, "import"))
        take_import(self, before->place);
    else
        return false;
    return true;
}

static void take_protocol(ak_idl_parser *self, const preface *before)
{
    enter_namespace(self, before, "the name of a protocol");
    ak_lexer_expect(&self->lexer, "{");
    while (ak_lexer_before(&self->lexer, "}")) {
        preface item = take_preface(self);
        if (!accept_item(self, &item))
            skip_message(self);
        json_decref(item.annotations);
    }
    if (self->lexer.token.kind != AK_TOKEN_END)
        ak_lexer_want(&self->lexer, "the end of the file after the protocol");
}

/* That of an imported file does not count. */
static void take_main_schema(ak_idl_parser *self)
{
    ak_idl_place place = ak_idl_here(self);
    json_t *type = ak_idl_take_type(self);
    ak_lexer_expect(&self->lexer, ";");
    if (place.file->imported) {
        json_decref(type);
        return;
    }
    self->unit->main = type;
    self->unit->main_place = place;
}

static void take_file(ak_idl_parser *self)
{
    ak_lexer *lexer = &self->lexer;
    const uint8_t *start = ak_idl_here(self).at;
    if (ak_lexer_accept(lexer, "namespace")) {
        self->space = ak_idl_take_name(self, "a namespace");
        ak_lexer_expect(lexer, ";");
    }
    for (bool has_main = false; lexer->token.kind != AK_TOKEN_END;) {
        preface before = take_preface(self);
        if (before.place.at == start && ak_lexer_accept(lexer, "protocol")) {
            take_protocol(self, &before);
        } else if (!has_main && !before.annotations && ak_lexer_accept(lexer, "schema")) {
            take_main_schema(self);
            has_main = true;
        } else if (!accept_item(self, &before)) {
            ak_lexer_want(lexer, before.place.at == start
                                     ? "protocol, namespace, schema, import or a declaration"
                                     : "record, error, enum, fixed or import");
        }
        json_decref(before.annotations);
    }
}

ak_status ak_idl_parse(ak_idl_unit *unit, const ak_idl_file *file, ak_error *error)
{
    ak_idl_parser self = {.lexer = {.file = file, .error = error}, .unit = unit, .space = ""};
    ak_lexer_start(&self.lexer);
    take_file(&self);
    ak_buffer_clear(&self.lexer.scratch);
    return self.lexer.failed ? error->status : AK_OK;
}
