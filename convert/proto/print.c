/* A model as one .proto file. Names in the root's package stay as they are. A type from another
 * package goes inside messages that stand for that package, which the wire does not see. */
#include "convert/proto/naming.h"
#include "convert/proto/to_schema.h"
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#define GOOGLE "google.protobuf."

enum { MOST_NAME_PARTS = 200 };

/* The oldest that can say all that the wire needs. */
typedef enum syntax { PROTO3, PROTO2, EDITION } syntax;

/* A name in the tree of names, with what it declares, if anything. */
typedef struct node {
    const char *name;
    const ak_proto_message *message;
    const ak_proto_enum *enumeration;
    bool is_group; /* which proto2 declares at its field */
    struct node *first, *last, *next;
} node;

typedef struct printer {
    ak_buffer *out;
    ak_arena arena;
    const char *package;
    json_t *nodes; /* by name within the package */
    json_t *imports;
    bool declares_all; /* Google's types too, in place of importing them */
    ak_buffer queue;   /* of messages */
    node top;
    syntax syntax;
    const char *unprintable; /* the name of a type that has no place */
    bool starved;
} printer;

static void AK_PRINTF(3) line(printer *self, size_t depth, const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int size = vasprintf(&text, format, arguments);
    va_end(arguments);
    self->starved |= size < 0;
    if (size < 0)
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

static node *node_for(printer *self, ak_view name, size_t parts)
{
    const char *key = ak_name_text(ak_arena_copy(&self->arena, name));
    node *found = key ? ak_table_get(self->nodes, key) : NULL;
    if (found || name.size == 0)
        return found ? found : &self->top;
    node *parent =
        parts < MOST_NAME_PARTS ? node_for(self, ak_namespace_of(name), parts + 1) : NULL;
    if (!parent ||
        (self->starved |= !key || !(found = ak_arena_take(&self->arena, 1, sizeof *found)) ||
                          !ak_table_put(self->nodes, key, found)))
        return NULL;
    found->name = ak_short_name(key);
    *(parent->last ? &parent->last->next : &parent->first) = found;
    return parent->last = found;
}

/* Gives the field's message or enum its place in the tree. Returns NULL if it can have none. */
static node *declare(printer *self, const ak_proto_field *field)
{
    const char *name = ak_proto_named_type(field);
    node *it = node_for(self, ak_view_of(local_name(self, name)), 0);
    if (it && !it->message && !it->enumeration) {
        it->enumeration = field->enumeration;
        if ((it->message = field->message))
            ak_proto_queue_add(&self->queue, field->message);
    }
    if (it && it->message == field->message && it->enumeration == field->enumeration)
        return it;
    self->unprintable = name;
    return NULL;
}

/* proto2 declares a group's message inside its owner, and names the field after it in lower case.
 */
static bool is_proto2_group(const ak_proto_message *owner, const ak_proto_field *field)
{
    ak_view outer = ak_namespace_of(ak_view_of(field->message->name));
    const char *name = ak_short_name(field->message->name);
    size_t same = 0;
    while (name[same] && tolower((uint8_t)name[same]) == field->name[same])
        same++;
    return ak_view_is(outer, owner->name) && isupper((uint8_t)name[0]) && !name[same] &&
           !field->name[same];
}

static syntax syntax_for(const ak_proto_message *owner, const ak_proto_field *field)
{
    if (field->type == AK_PROTO_GROUP)
        return !import_for(field->message->name) && is_proto2_group(owner, field) ? PROTO2
                                                                                  : EDITION;
    return field->label == AK_PROTO_REQUIRED || (field->enumeration && field->enumeration->closed)
               ? PROTO2
               : PROTO3;
}

static void note_field(printer *self, const ak_proto_message *owner, const ak_proto_field *field)
{
    if (ak_proto_is_map(field))
        field = &field->message->fields[1];
    syntax needed = syntax_for(owner, field);
    self->syntax = needed > self->syntax ? needed : self->syntax;
    const char *name = ak_proto_named_type(field);
    if (name && import_for(name) && !self->declares_all) {
        self->starved |= !ak_table_put(self->imports, import_for(name), name);
        return;
    }
    node *it = name ? declare(self, field) : NULL;
    if (it)
        it->is_group |= field->type == AK_PROTO_GROUP;
}

/* Only proto2 lets two fields differ in nothing but case and underscores. */
static bool has_fields_alike(printer *self, const ak_proto_message *message)
{
    json_t *names = json_object();
    for (const ak_proto_field *it = message->fields; it < message->fields + message->count; it++)
        self->starved |= !ak_table_put(names, ak_name_folded(&self->arena, it->name), it);
    bool alike = json_object_size(names) < message->count;
    json_decref(names);
    return alike;
}

static void note_all(printer *self, const ak_proto_message *root)
{
    json_object_clear(self->nodes);
    json_object_clear(self->imports);
    self->top = (node){0};
    self->queue.size = 0;
    declare(self, &(ak_proto_field){.message = (ak_proto_message *)root});
    const ak_proto_message *next;
    for (size_t i = 0; (next = ak_proto_queue_at(&self->queue, i)); i++) {
        if (self->syntax == PROTO3 && has_fields_alike(self, next))
            self->syntax = PROTO2;
        for (size_t k = 0; k < next->count; k++)
            note_field(self, next, &next->fields[k]);
    }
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
    const char *name = ak_proto_named_type(field);
    if (!name)
        return ak_proto_type_names[field->type];
    bool local = *self->package && json_object_get(self->nodes, local_name(self, name));
    const char *text = ak_arena_printf(&self->arena, ".%s%s%s", local ? self->package : "",
                                       local ? "." : "", local_name(self, name));
    self->starved |= !text;
    return text ? text : "";
}

static const char *label_text(const printer *self, const ak_proto_field *field)
{
    if (field->label == AK_PROTO_REPEATED)
        return "repeated ";
    if (field->oneof || self->syntax == EDITION)
        return "";
    if (self->syntax == PROTO2)
        return field->label == AK_PROTO_REQUIRED ? "required " : "optional ";
    return field->label == AK_PROTO_OPTIONAL && !field->message ? "optional " : "";
}

static const char *options_text(const printer *self, const ak_proto_field *field)
{
    bool editions = self->syntax == EDITION;
    if (field->label == AK_PROTO_REPEATED && ak_proto_is_packable(field->type) &&
        field->packed == (self->syntax == PROTO2))
        return editions        ? " [features.repeated_field_encoding = EXPANDED]"
               : field->packed ? " [packed = true]"
                               : " [packed = false]";
    if (!editions)
        return "";
    if (field->type == AK_PROTO_GROUP)
        return field->label == AK_PROTO_REQUIRED ? " [features.message_encoding = DELIMITED, "
                                                   "features.field_presence = LEGACY_REQUIRED]"
                                                 : " [features.message_encoding = DELIMITED]";
    return field->label == AK_PROTO_REQUIRED   ? " [features.field_presence = LEGACY_REQUIRED]"
           : field->label == AK_PROTO_IMPLICIT ? " [features.field_presence = IMPLICIT]"
                                               : "";
}

static void print_body(printer *self, size_t depth, const node *it);

static void print_field(printer *self, size_t depth, const ak_proto_field *field)
{
    print_doc(self, depth, field->doc);
    if (ak_proto_is_map(field)) {
        const ak_proto_field *parts = field->message->fields;
        line(self, depth, "map<%s, %s> %s = %u;", type_text(self, &parts[0]),
             type_text(self, &parts[1]), field->name, field->number);
    } else if (field->type == AK_PROTO_GROUP && self->syntax == PROTO2) {
        const node *group = ak_table_get(self->nodes, local_name(self, field->message->name));
        line(self, depth, "%sgroup %s = %u {", label_text(self, field), group->name, field->number);
        print_body(self, depth, group);
    } else {
        line(self, depth, "%s%s %s = %u%s;", label_text(self, field), type_text(self, field),
             field->name, field->number, options_text(self, field));
    }
}

static void print_oneof(printer *self, size_t depth, const ak_proto_field *first,
                        const ak_proto_field *last)
{
    line(self, depth, "oneof %s {", first->oneof);
    for (const ak_proto_field *field = first; field <= last; field++) {
        if (ak_proto_share_oneof(field, first))
            print_field(self, depth + 1, field);
    }
    line(self, depth, "}");
}

/* Reordering a record's fields may have parted the members of a oneof. */
static void print_fields(printer *self, size_t depth, const ak_proto_message *message)
{
    const ak_proto_field *end = message->fields + message->count;
    json_t *last_members = json_object();
    for (const ak_proto_field *field = message->fields; field < end; field++)
        self->starved |= field->oneof && !ak_table_put(last_members, field->oneof, field);
    for (const ak_proto_field *field = message->fields; field < end; field++) {
        const ak_proto_field *last = ak_table_get(last_members, field->oneof);
        if (!field->oneof)
            print_field(self, depth, field);
        else if (last && !json_object_del(last_members, field->oneof))
            print_oneof(self, depth, field, last);
    }
    json_decref(last_members);
}

static void print_enum(printer *self, size_t depth, const node *it)
{
    const ak_proto_enum *type = it->enumeration;
    json_t *numbers = json_object();
    for (size_t i = 0; i < type->count; i++)
        self->starved |=
            0 != json_object_setn_new_nocheck(numbers, (const char *)&type->values[i].number,
                                              sizeof(int32_t), json_null());
    line(self, depth, "enum %s {", it->name);
    if (json_object_size(numbers) < type->count)
        line(self, depth + 1, "option allow_alias = true;");
    json_decref(numbers);
    if (type->closed && self->syntax == EDITION)
        line(self, depth + 1, "option features.enum_type = CLOSED;");
    for (size_t i = 0; i < type->count; i++)
        line(self, depth + 1, "%s = %d;", type->values[i].name, type->values[i].number);
    line(self, depth, "}");
}

static void print_node(printer *self, size_t depth, const node *it)
{
    if (it->enumeration) {
        print_enum(self, depth, it);
    } else if (!it->is_group || self->syntax == EDITION) {
        print_doc(self, depth, it->message ? it->message->doc : NULL);
        line(self, depth, "message %s {", it->name);
        print_body(self, depth, it);
    }
}

static void print_body(printer *self, size_t depth, const node *it)
{
    if (it->message)
        print_fields(self, depth + 1, it->message);
    for (const node *inner = it->first; inner; inner = inner->next)
        print_node(self, depth + 1, inner);
    line(self, depth, "}");
}

static void print_file(printer *self)
{
    static const char *const first_lines[] = {"syntax = \"proto3\"", "syntax = \"proto2\"",
                                              "edition = \"2023\""};
    line(self, 0, "%s;", first_lines[self->syntax]);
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
                    .imports = json_object(),
                    .declares_all = strcmp(message->package, "google.protobuf") == 0};
    note_all(&self, message);
    /* A message named google would clash with the package of the imports. */
    if (!*self.package && json_object_get(self.nodes, "google")) {
        self.declares_all = true;
        note_all(&self, message);
    }
    if (!self.unprintable && !self.queue.failed)
        print_file(&self);
    bool starved = self.starved || self.queue.failed || out->failed;
    json_decref(self.nodes);
    json_decref(self.imports);
    ak_buffer_clear(&self.queue);
    ak_arena_clear(&self.arena);
    if (self.unprintable && !starved)
        return ak_error_set(
            error, AK_BAD_DATA,
            "the name %s is taken or too deep for one file; use the original .proto",
            ak_excerpt_of(ak_view_of(self.unprintable)).text);
    return starved ? ak_error_no_memory(error) : AK_OK;
}
