/* A model as one .proto file. Names in the root's package stay as they are. A type from another
 * package goes inside messages that stand for that package, which the wire does not see. */
#include "convert/proto/to_schema.h"
#include <stdio.h>
#include <stdlib.h>

#define GOOGLE "google.protobuf."

enum { DEEPEST_GROUP = 30 };

/* A name in the tree of names, with what it declares, if anything. */
typedef struct node {
    const char *name;
    const ak_proto_message *message;
    const ak_proto_enum *enumeration;
    struct node *first, *last, *next;
} node;

typedef struct printer {
    ak_buffer *out;
    ak_arena arena;
    const char *package;
    json_t *nodes; /* by name within the package */
    json_t *imports;
    json_t *seen;
    ak_buffer queue; /* of const ak_proto_message * */
    node top;
    bool proto2;
    bool starved;
    bool too_deep;
} printer;

static void AK_PRINTF(3) line(printer *self, size_t depth, const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int size = vasprintf(&text, format, arguments);
    va_end(arguments);
    if ((self->starved |= size < 0))
        return;
    while (depth--)
        ak_buffer_append_text(self->out, "  ");
    ak_buffer_append_text(self->out, text);
    ak_buffer_append_byte(self->out, '\n');
    free(text);
}

static const char *import_for(const char *name)
{
    static const char *const files[][2] = {
        {"Any", "any"},
        {"Duration", "duration"},
        {"Empty", "empty"},
        {"FieldMask", "field_mask"},
        {"Struct", "struct"},
        {"Value", "struct"},
        {"ListValue", "struct"},
        {"NullValue", "struct"},
        {"Timestamp", "timestamp"},
    };
    for (size_t i = 0; strncmp(name, GOOGLE, strlen(GOOGLE)) == 0 && i < AK_COUNT(files); i++) {
        if (strcmp(name + strlen(GOOGLE), files[i][0]) == 0)
            return files[i][1];
    }
    return ak_proto_wrapped_type(name) ? "wrappers" : NULL;
}

static const char *local_name(const printer *self, const char *name)
{
    size_t size = strlen(self->package);
    return size && strncmp(name, self->package, size) == 0 && name[size] == '.' ? name + size + 1
                                                                                : name;
}

static node *node_for(printer *self, ak_view name)
{
    const char *key = ak_name_text(ak_arena_copy(&self->arena, name));
    node *found = key ? ak_table_get(self->nodes, key) : NULL;
    if (found || name.size == 0)
        return found ? found : &self->top;
    node *parent = node_for(self, ak_namespace_of(name));
    if ((self->starved |= !key || !(found = ak_arena_take(&self->arena, 1, sizeof *found)) ||
                          !ak_table_put(self->nodes, key, found)))
        return &self->top;
    found->name = ak_short_name(key);
    *(parent->last ? &parent->last->next : &parent->first) = found;
    return parent->last = found;
}

static void visit(printer *self, const ak_proto_message *message)
{
    if (!json_object_get(self->seen, message->name) &&
        ak_table_put(self->seen, message->name, message))
        ak_buffer_append(&self->queue, (const void *)&message, sizeof(ak_proto_message *));
}

static void note_field(printer *self, const ak_proto_field *field)
{
    self->proto2 |= field->label == AK_PROTO_REQUIRED || field->type == AK_PROTO_GROUP ||
                    (field->enumeration && field->enumeration->closed);
    if (ak_proto_is_map(field))
        field = &field->message->fields[1];
    const char *name = field->message       ? field->message->name
                       : field->enumeration ? field->enumeration->name
                                            : NULL;
    if (name && field->type != AK_PROTO_GROUP && import_for(name) &&
        strcmp(self->package, "google.protobuf") != 0) {
        self->starved |= !ak_table_put(self->imports, import_for(name), name);
        return;
    }
    if (field->message)
        visit(self, field->message);
    if (field->message && field->type != AK_PROTO_GROUP)
        node_for(self, ak_view_of(local_name(self, name)))->message = field->message;
    if (field->enumeration)
        node_for(self, ak_view_of(local_name(self, name)))->enumeration = field->enumeration;
}

static void print_doc(printer *self, size_t depth, const char *doc)
{
    for (size_t size; doc && *doc; doc += size + (doc[size] != '\0')) {
        size = strcspn(doc, "\r\n");
        line(self, depth, "// %s", ak_printable((ak_view){(const uint8_t *)doc, size}).message);
    }
}

static const char *type_text(printer *self, const ak_proto_field *field)
{
    const char *name = field->message       ? field->message->name
                       : field->enumeration ? field->enumeration->name
                                            : NULL;
    if (!name)
        return ak_proto_type_names[field->type];
    bool local = *self->package && json_object_get(self->nodes, local_name(self, name));
    const char *text = ak_arena_printf(&self->arena, ".%s%s%s", local ? self->package : "",
                                       local ? "." : "", local_name(self, name));
    self->starved |= !text;
    return text ? text : "";
}

static void print_fields(printer *self, size_t depth, const ak_proto_message *message);

static void print_field(printer *self, size_t depth, const ak_proto_field *field)
{
    static const char *const labels[] = {"", "optional ", "required ", "repeated "};
    bool plain =
        field->label == AK_PROTO_IMPLICIT || (field->label == AK_PROTO_OPTIONAL && field->message);
    const char *label = field->oneof ? "" : labels[plain ? self->proto2 : field->label];
    bool unusual = field->label == AK_PROTO_REPEATED && ak_proto_is_packable(field->type) &&
                   field->packed == self->proto2;
    print_doc(self, depth, field->doc);
    if (ak_proto_is_map(field)) {
        const ak_proto_field *parts = field->message->fields;
        line(self, depth, "map<%s, %s> %s = %u;", type_text(self, &parts[0]),
             type_text(self, &parts[1]), field->name, field->number);
    } else if (field->type != AK_PROTO_GROUP) {
        line(self, depth, "%s%s %s = %u%s;", label, type_text(self, field), field->name,
             field->number,
             !unusual        ? ""
             : field->packed ? " [packed = true]"
                             : " [packed = false]");
    } else if (!(self->too_deep |= depth > DEEPEST_GROUP)) {
        /* protoc names the field after the group, in lower case. */
        line(self, depth, "%sgroup %c%s = %u {", label, field->name[0] & ~0x20, field->name + 1,
             field->number);
        print_fields(self, depth + 1, field->message);
        line(self, depth, "}");
    }
}

static bool same_oneof(const ak_proto_field *a, const ak_proto_field *b)
{
    return a->oneof && b->oneof && strcmp(a->oneof, b->oneof) == 0;
}

static void print_fields(printer *self, size_t depth, const ak_proto_message *message)
{
    const ak_proto_field *end = message->fields + message->count;
    for (const ak_proto_field *field = message->fields; field < end; field++) {
        if (field->oneof && (field == message->fields || !same_oneof(field, field - 1)))
            line(self, depth, "oneof %s {", field->oneof);
        print_field(self, depth + (field->oneof != NULL), field);
        if (field->oneof && (field + 1 == end || !same_oneof(field, field + 1)))
            line(self, depth, "}");
    }
}

static void print_enum(printer *self, size_t depth, const node *it)
{
    const ak_proto_enum *type = it->enumeration;
    json_t *numbers = json_object();
    for (size_t i = 0; i < type->count; i++)
        json_object_setn_new_nocheck(numbers, (const char *)&type->values[i].number,
                                     sizeof(int32_t), json_null());
    line(self, depth, "enum %s {", it->name);
    if (json_object_size(numbers) < type->count)
        line(self, depth + 1, "option allow_alias = true;");
    json_decref(numbers);
    for (size_t i = 0; i < type->count; i++)
        line(self, depth + 1, "%s = %d;", type->values[i].name, type->values[i].number);
}

static void print_node(printer *self, size_t depth, const node *it)
{
    if (it->enumeration) {
        print_enum(self, depth, it);
    } else {
        print_doc(self, depth, it->message ? it->message->doc : NULL);
        line(self, depth, "message %s {", it->name);
        if (it->message)
            print_fields(self, depth + 1, it->message);
        for (const node *inner = it->first; inner; inner = inner->next)
            print_node(self, depth + 1, inner);
    }
    line(self, depth, "}");
}

static void print_file(printer *self)
{
    line(self, 0, "syntax = \"proto%d\";", self->proto2 ? 2 : 3);
    if (*self->package)
        line(self, 0, "\npackage %s;", self->package);
    for (void *it = json_object_iter(self->imports); it;
         it = json_object_iter_next(self->imports, it))
        line(self, 0, "%simport \"google/protobuf/%s.proto\";",
             it == json_object_iter(self->imports) ? "\n" : "", json_object_iter_key(it));
    for (const node *it = self->top.first; it; it = it->next) {
        ak_buffer_append_byte(self->out, '\n');
        print_node(self, 0, it);
    }
}

ak_status ak_proto_print(ak_buffer *out, const ak_proto_message *message, ak_error *error)
{
    printer self = {out, .package = message->package, .nodes = json_object(),
                    .imports = json_object(), .seen = json_object()};
    node_for(&self, ak_view_of(local_name(&self, message->name)))->message = message;
    visit(&self, message);
    for (size_t i = 0; i < AK_ITEM_COUNT(self.queue, ak_proto_message *); i++) {
        const ak_proto_message *next = AK_ITEMS(self.queue, ak_proto_message *)[i];
        for (size_t k = 0; k < next->count; k++)
            note_field(&self, &next->fields[k]);
    }
    print_file(&self);
    bool starved = self.starved || !self.seen || self.queue.failed || out->failed;
    json_decref(self.nodes);
    json_decref(self.imports);
    json_decref(self.seen);
    ak_buffer_clear(&self.queue);
    ak_arena_clear(&self.arena);
    if (self.too_deep)
        return ak_error_set(
            error, AK_BAD_DATA,
            "a group that holds itself cannot be written in proto2; use the original .proto");
    return starved ? ak_error_no_memory(error) : AK_OK;
}
