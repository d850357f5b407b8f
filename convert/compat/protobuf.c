#include "convert/compat/protobuf.h"

#include <stdio.h>

typedef struct checker {
    const ak_compat_options *options;
    ak_finding about;
    json_t *readers; /* the reader's messages, by name */
    json_t *queued;
    json_t *enums;   /* by a writer's name, the reader's that it was last compared with */
    ak_buffer queue; /* of the writer's messages */
    ak_error *error;
    ak_status status;
} checker;

/* One message in both versions, with each one's fields by number and by name. */
typedef struct pair {
    const ak_proto_message *old;
    const ak_proto_message *new;
    json_t *old_fields;
    json_t *new_fields;
    /* By a oneof's name, one of the writer's fields that the reader has in a oneof. */
    json_t *old_oneofs;
    json_t *new_oneofs;
} pair;

static void AK_PRINTF(5) find(checker *self, bool breaks, const ak_proto_message *message,
                              const ak_proto_field *field, const char *format, ...)
{
    ak_error said;
    ak_error path;
    va_list arguments;
    va_start(arguments, format);
    ak_error_vset(&said, AK_OK, format, arguments);
    va_end(arguments);
    ak_error_set(&path, AK_OK, "%s%s%s", message ? message->name : "", field ? "." : "",
                 field ? field->name : "");
    ak_finding finding = {breaks, self->about.reader, self->about.writer, path.message,
                          said.message};
    if (!self->status)
        self->status = self->options->visit(self->options->context, &finding, self->error);
}

static void put(checker *self, json_t *table, const char *name, const void *value)
{
    if (!self->status && !ak_table_put(table, name, value))
        self->status = ak_error_no_memory(self->error);
}

static void enqueue(checker *self, const ak_proto_message *message)
{
    if (message->map_entry || ak_table_get(self->queued, message->name))
        return;
    put(self, self->queued, message->name, message);
    ak_proto_queue_add(&self->queue, message);
}

/* No name is all digits, so one table serves for both. */
static const ak_proto_field *by_number(const json_t *fields, uint32_t number)
{
    char key[16];
    (void)snprintf(key, sizeof key, "%u", number);
    return ak_table_get(fields, key);
}

static json_t *index_fields(checker *self, const ak_proto_message *message)
{
    json_t *fields = json_object();
    for (size_t i = 0; i < message->count; i++) {
        const ak_proto_field *field = &message->fields[i];
        char key[16];
        (void)snprintf(key, sizeof key, "%u", field->number);
        put(self, fields, key, field);
        put(self, fields, field->name, field);
    }
    return fields;
}

static void index_oneofs(checker *self, const pair *it)
{
    /* Backwards, so that the first stands. */
    for (size_t i = it->old->count; i-- > 0;) {
        const ak_proto_field *old = &it->old->fields[i];
        const ak_proto_field *new = by_number(it->new_fields, old->number);
        if (!new || !new->oneof)
            continue;
        put(self, it->new_oneofs, new->oneof, old);
        if (old->oneof)
            put(self, it->old_oneofs, old->oneof, old);
    }
}

/* Types of one group can stand for each other on the wire. */
static ak_proto_type group_of(ak_proto_type type)
{
    static const uint8_t groups[AK_PROTO_TYPE_END] = {
        [AK_PROTO_INT64] = AK_PROTO_INT32,      [AK_PROTO_UINT32] = AK_PROTO_INT32,
        [AK_PROTO_UINT64] = AK_PROTO_INT32,     [AK_PROTO_BOOL] = AK_PROTO_INT32,
        [AK_PROTO_ENUM] = AK_PROTO_INT32,       [AK_PROTO_SINT64] = AK_PROTO_SINT32,
        [AK_PROTO_BYTES] = AK_PROTO_STRING,     [AK_PROTO_SFIXED32] = AK_PROTO_FIXED32,
        [AK_PROTO_SFIXED64] = AK_PROTO_FIXED64,
    };
    return groups[type] ? groups[type] : type;
}

/* Within a group. */
static bool holds_all(ak_proto_type reader, ak_proto_type writer)
{
    return reader == writer || writer == AK_PROTO_BOOL || reader == AK_PROTO_BYTES ||
           reader == AK_PROTO_SINT64 || (reader == AK_PROTO_INT64 && writer != AK_PROTO_UINT64) ||
           (reader == AK_PROTO_UINT64 && writer == AK_PROTO_UINT32) ||
           (reader == AK_PROTO_INT32 && writer == AK_PROTO_ENUM);
}

static const char *type_name(const ak_proto_field *field)
{
    return ak_proto_is_map(field) ? "a map"
           : field->message       ? field->message->name
                                  : ak_proto_type_names[field->type];
}

static void check_values(checker *self, const pair *it, const ak_proto_field *field,
                         const ak_proto_enum *old, const ak_proto_enum *new)
{
    if (ak_table_get(self->enums, old->name) == new)
        return;
    put(self, self->enums, old->name, new);
    json_t *values = json_object();
    for (size_t i = 0; i < new->count; i++)
        put(self, values, new->values[i].name, &new->values[i]);
    for (const ak_proto_value *value = old->values; value < old->values + old->count; value++) {
        const ak_proto_value *namesake = ak_table_get(values, value->name);
        if (namesake && namesake->number != value->number)
            find(self, false, it->old, field,
                 "%s is %d for the writer and %d for the reader, so it will be misread; keep its "
                 "number",
                 value->name, value->number, namesake->number);
    }
    json_decref(values);
}

/* `field` is the one to blame, where the others are a map's key or value. */
static void check_type(checker *self, const pair *it, const ak_proto_field *field,
                       const ak_proto_field *old, const ak_proto_field *new)
{
    if (ak_proto_is_map(old) && ak_proto_is_map(new)) {
        check_type(self, it, field, &old->message->fields[0], &new->message->fields[0]);
        check_type(self, it, field, &old->message->fields[1], &new->message->fields[1]);
    } else if (group_of(old->type) != group_of(new->type) ||
               (old->message && strcmp(type_name(old), type_name(new)) != 0)) {
        find(self, true, it->old, field,
             "the writer's %s cannot be read as %s; keep the type, or use a new field number",
             type_name(old), type_name(new));
    } else if (old->message) {
        enqueue(self, old->message);
    } else if (!holds_all(new->type, old->type)) {
        find(self, false, it->old, field,
             "some of the writer's %s values will change or fail as %s; keep the type",
             type_name(old), type_name(new));
    } else if (old->enumeration && new->enumeration) {
        check_values(self, it, field, old->enumeration, new->enumeration);
    }
}

static bool spells_label(const ak_proto_field *field)
{
    return field->label != AK_PROTO_IMPLICIT && !field->oneof;
}

static void check_label(checker *self, const pair *it, const ak_proto_field *old,
                        const ak_proto_field *new)
{
    if (old->label != new->label && spells_label(old) && spells_label(new) &&
        ak_proto_is_packable(old->type))
        find(self, true, it->old, old,
             "it is %s for the writer and %s for the reader; keep the label, or use a new field "
             "number",
             ak_proto_label_names[old->label], ak_proto_label_names[new->label]);
    else if (old->label == AK_PROTO_REPEATED && new->label != AK_PROTO_REPEATED)
        find(self, false, it->old, old,
             "the reader keeps at most one of the writer's repeated values; keep it repeated");
    else if (new->label == AK_PROTO_REQUIRED && old->label != AK_PROTO_REQUIRED)
        find(self, false, it->old, old,
             "the reader requires it, and the writer may leave it out; keep it optional");
}

static void check_removed(checker *self, const pair *it, const ak_proto_field *old)
{
    if (old->label == AK_PROTO_REQUIRED)
        find(self, true, it->old, old, "the reader lacks this required field; keep it");
    else if (old->oneof && ak_table_get(it->old_oneofs, old->oneof))
        find(self, true, it->old, old,
             "the reader's oneof %s lacks this member, and would take it for none; keep it",
             old->oneof);
}

/* Fields that the writer could set together must not share a oneof. */
static void check_oneof(checker *self, const pair *it, const ak_proto_field *old,
                        const ak_proto_field *new)
{
    const ak_proto_field *first = new->oneof ? ak_table_get(it->new_oneofs, new->oneof) : NULL;
    if (first && first != old && !ak_proto_share_oneof(old, first))
        find(self, true, it->old, old,
             "the writer can set it together with %s, but the reader's oneof %s holds one; leave "
             "it outside",
             first->name, new->oneof);
}

static void check_fields(checker *self, const pair *it)
{
    for (size_t i = 0; i < it->old->count; i++) {
        const ak_proto_field *old = &it->old->fields[i];
        const ak_proto_field *new = by_number(it->new_fields, old->number);
        const ak_proto_field *namesake = ak_table_get(it->new_fields, old->name);
        if (namesake && namesake != new)
            find(self, false, it->old, old,
                 "it is number %u for the writer and %u for the reader, so its values will be "
                 "lost; keep its number",
                 old->number, namesake->number);
        if (!new) {
            check_removed(self, it, old);
            continue;
        }
        check_type(self, it, old, old, new);
        check_label(self, it, old, new);
        check_oneof(self, it, old, new);
    }
    for (size_t i = 0; i < it->new->count; i++) {
        const ak_proto_field *new = &it->new->fields[i];
        if (new->label == AK_PROTO_REQUIRED && !by_number(it->old_fields, new->number))
            find(self, true, it->new, new,
                 "the reader requires a field that the writer lacks; make it optional");
    }
}

static void check_message(checker *self, const ak_proto_message *old)
{
    pair it = {.old = old, .new = ak_table_get(self->readers, old->name)};
    if (!it.new) {
        find(self, true, old, NULL, "the reader lacks this message; keep it, under the same name");
        return;
    }
    it.old_fields = index_fields(self, old);
    it.new_fields = index_fields(self, it.new);
    it.old_oneofs = json_object();
    it.new_oneofs = json_object();
    index_oneofs(self, &it);
    check_fields(self, &it);
    json_decref(it.old_fields);
    json_decref(it.new_fields);
    json_decref(it.old_oneofs);
    json_decref(it.new_oneofs);
}

static void enqueue_own(checker *self, const ak_proto_message *first)
{
    for (const ak_proto_message *message = first; message; message = message->next_sibling) {
        enqueue(self, message);
        enqueue_own(self, message->first_nested);
    }
}

ak_status ak_compat_check_protobuf(const ak_descriptors *writer, const ak_descriptors *reader,
                                   ak_finding about, const ak_compat_options *options,
                                   ak_error *error)
{
    checker self = {options, about, json_object(), json_object(), json_object(), .error = error};
    const ak_proto_message *message;
    for (size_t i = 0; (message = ak_proto_queue_at(&reader->messages, i)); i++)
        put(&self, self.readers, message->name, message);
    const ak_proto_file *old = ak_descriptors_main_file(writer);
    const ak_proto_file *new = ak_descriptors_main_file(reader);
    if (strcmp(old->package, new->package) != 0)
        find(&self, true, NULL, NULL,
             "the package is \"%s\" for the writer and \"%s\" for the reader; keep it",
             old->package, new->package);
    else
        enqueue_own(&self, old->first_message);
    for (size_t i = 0; !self.status && (message = ak_proto_queue_at(&self.queue, i)); i++)
        check_message(&self, message);
    ak_status status = self.status ? self.status : ak_buffer_status(&self.queue, error);
    json_decref(self.readers);
    json_decref(self.queued);
    json_decref(self.enums);
    ak_buffer_clear(&self.queue);
    return status;
}
