/* A schema as an outline: a line for each field, with the fields of its records beneath it. */
#include "schema/dump.h"
#include "schema/type.h"
#include <avrokit/show.h>
#include <stdlib.h>

typedef struct printer {
    ak_buffer out;
    bool *met;         /* for each type */
    ak_buffer waiting; /* a stack of the named types that a line was the first to mention */
} printer;

static void put(printer *self, const char *text)
{
    ak_buffer_append_text(&self->out, text);
}

static void indent(printer *self, size_t depth)
{
    while (depth--)
        put(self, "  ");
}

static void put_heading(printer *self, const ak_type *type)
{
    put(self, ak_kind_name(type->kind));
    put(self, type->name.size ? " " : "");
    ak_dump_printable(&self->out, type->name);
}

static void put_symbols(printer *self, const ak_type *type)
{
    put(self, " {");
    for (size_t i = 0; i < type->count; i++) {
        put(self, i ? ", " : "");
        ak_dump_printable(&self->out, type->members[i].name);
    }
    const json_t *fallback = json_object_get(type->json, "default");
    put(self, fallback ? "; otherwise " : "");
    ak_dump_printable(&self->out, ak_view_of_json(fallback));
    put(self, "}");
}

static void put_named(printer *self, const ak_type *type)
{
    if (self->met[type->index]) {
        ak_dump_printable(&self->out, type->name);
        return;
    }
    self->met[type->index] = true;
    ak_buffer_append(&self->waiting, (const void *)&type, sizeof(ak_type *));
    put_heading(self, type);
    if (type->kind == AK_ENUM)
        put_symbols(self, type);
    if (type->kind == AK_FIXED) {
        put(self, "(");
        ak_dump_integer(&self->out, (int64_t)type->size);
        put(self, type->logical ? ") as " : ")");
        put(self, type->logical ? ak_describe(type).text : "");
    }
}

static void put_type(printer *self, const ak_type *type)
{
    if (ak_type_is_named(type)) {
        put_named(self, type);
    } else if (type->item) {
        put(self, type->kind == AK_MAP ? "map<" : "array<");
        put_type(self, type->item);
        put(self, ">");
    } else if (type->count == 0) {
        put(self, ak_describe(type).text);
    }
    for (size_t i = 0; type->kind == AK_UNION && i < type->count; i++) {
        put(self, i ? " | " : "");
        put_type(self, type->members[i].type);
    }
}

static const char *doc_of(const json_t *json)
{
    const char *doc = json_string_value(json_object_get(json, "doc"));
    return doc ? doc + strspn(doc, " \t\r\n") : "";
}

static void end_line(printer *self, const char *doc)
{
    put(self, *doc ? "  # " : "");
    ak_dump_printable(&self->out, (ak_view){(const uint8_t *)doc, strcspn(doc, "\r\n")});
    put(self, "\n");
}

static void put_member(printer *self, const ak_member *member, size_t depth);

static void put_fields(printer *self, const ak_type *type, size_t depth)
{
    for (size_t i = 0; type->kind == AK_RECORD && i < type->count; i++) {
        indent(self, depth);
        ak_dump_printable(&self->out, type->members[i].key);
        put(self, ": ");
        put_member(self, &type->members[i], depth + 1);
    }
}

static const ak_type *waiting_at(const printer *self, size_t position)
{
    return AK_ITEMS(self->waiting, const ak_type *)[position];
}

/* Where a line brings several types, each record gets a heading to tell whose fields follow. */
static void put_records(printer *self, size_t first, size_t end, size_t depth)
{
    bool several = end - first > 1;
    for (size_t i = first; i < end; i++) {
        const ak_type *type = waiting_at(self, i);
        if (several && type->kind == AK_RECORD) {
            indent(self, depth);
            put_heading(self, type);
            end_line(self, doc_of(type->json));
        }
        put_fields(self, type, depth + several);
    }
}

static void put_member(printer *self, const ak_member *member, size_t depth)
{
    size_t first = AK_ITEM_COUNT(self->waiting, ak_type *);
    put_type(self, member->type);
    size_t end = AK_ITEM_COUNT(self->waiting, ak_type *);
    const json_t *value = json_object_get(member->json, "default");
    if (value) {
        put(self, " = ");
        ak_dump_json(&self->out, value);
    }
    const char *doc = doc_of(member->json);
    end_line(self, !*doc && end - first == 1 ? doc_of(waiting_at(self, first)->json) : doc);
    put_records(self, first, end, depth);
    self->waiting.size = first * sizeof(ak_type *);
}

ak_status ak_write_tree(ak_output *output, const ak_schema *schema, ak_error *error)
{
    printer self = {.met = calloc(ak_schema_type_count(schema), sizeof(bool))};
    if (self.met)
        put_member(&self, &(ak_member){.type = schema->root}, 1);
    ak_status status = !self.met || self.out.failed || self.waiting.failed
                           ? ak_error_no_memory(error)
                           : ak_output_write(output, self.out.bytes, self.out.size, error);
    free(self.met);
    ak_buffer_clear(&self.waiting);
    ak_buffer_clear(&self.out);
    return status;
}
