#include "convert/compat/protobuf.h"

#include <stdio.h>

typedef struct checker {
    const ak_compat_options *options;
    ak_finding about;
    json_t *readers; /* the reader's messages, by name */
    json_t *queued;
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

static void enqueue(checker *self, const ak_proto_message *message)
{
    if (!message->map_entry && !json_object_get(self->queued, message->name) &&
        ak_table_put(self->queued, message->name, message))
        ak_buffer_append(&self->queue, (const void *)&message, sizeof(ak_proto_message *));
}

/* No name is all digits, so one table serves for both. */
static const ak_proto_field *by_number(const json_t *fields, uint32_t number)
{
    char key[16];
    (void)snprintf(key, sizeof key, "%u", number);
    return ak_table_get(fields, key);
}

static json_t *index_fields(const ak_proto_message *message)
{
    json_t *fields = json_object();
    for (const ak_proto_field *field = message->fields;
         fields && field < message->fields + message->count; field++) {
        char key[16];
        (void)snprintf(key, sizeof key, "%u", field->number);
        if (!ak_table_put(fields, key, field) || !ak_table_put(fields, field->name, field)) {
            json_decref(fields);
            return NULL;
        }
    }
    return fields;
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
    json_t *numbers = json_object();
    for (size_t i = 0; i < new->count; i++)
        json_object_set_new(numbers, new->values[i].name, json_integer(new->values[i].number));
    for (const ak_proto_value *value = old->values; value < old->values + old->count; value++) {
        const json_t *number = json_object_get(numbers, value->name);
        if (number && json_integer_value(number) != value->number)
            find(self, false, it->old, field,
                 "%s is %d for the writer and %d for the reader, so it will be misread; keep its "
                 "number",
                 value->name, value->number, (int)json_integer_value(number));
    }
    json_decref(numbers);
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

static bool same_oneof(const ak_proto_field *a, const ak_proto_field *b)
{
    return a->oneof && b->oneof && strcmp(a->oneof, b->oneof) == 0;
}

static void check_removed(checker *self, const pair *it, const ak_proto_field *old)
{
    bool others_remain = false;
    for (const ak_proto_field *other = it->old->fields;
         old->oneof && other < it->old->fields + it->old->count; other++) {
        const ak_proto_field *now = by_number(it->new_fields, other->number);
        others_remain |= same_oneof(old, other) && now && now->oneof;
    }
    if (old->label == AK_PROTO_REQUIRED)
        find(self, true, it->old, old, "the reader lacks this required field; keep it");
    else if (others_remain)
        find(self, true, it->old, old,
             "the reader's oneof %s lacks this member, and would take it for none; keep it",
             old->oneof);
}

/* Fields that the writer could set together must not share a oneof. */
static void check_oneof(checker *self, const pair *it, const ak_proto_field *old,
                        const ak_proto_field *new)
{
    for (const ak_proto_field *other = it->new->fields; new->oneof &&other < new; other++) {
        const ak_proto_field *was = by_number(it->old_fields, other->number);
        if (same_oneof(new, other) && was && !same_oneof(old, was)) {
            find(self, true, it->old, old,
                 "the writer can set it together with %s, but the reader's oneof %s holds one; "
                 "leave it outside",
                 was->name, new->oneof);
            return;
        }
    }
}

static void check_fields(checker *self, const pair *it)
{
    for (const ak_proto_field *old = it->old->fields; old < it->old->fields + it->old->count;
         old++) {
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
    for (const ak_proto_field *new = it->new->fields; new < it->new->fields + it->new->count;
         new ++) {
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
    if ((it.old_fields = index_fields(old)) && (it.new_fields = index_fields(it.new)))
        check_fields(self, &it);
    else
        self->status = ak_error_no_memory(self->error);
    json_decref(it.old_fields);
    json_decref(it.new_fields);
}

static const ak_proto_message *first_message(const ak_descriptors *descriptors)
{
    return ((const ak_proto_file *)(void *)ak_buffer_end(&descriptors->files) - 1)->first_message;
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
    checker self = {options, about, json_object(), json_object(), .error = error};
    bool starved = !self.queued;
    for (size_t i = 0; i < AK_ITEM_COUNT(reader->messages, ak_proto_message *); i++) {
        const ak_proto_message *message = AK_ITEMS(reader->messages, ak_proto_message *)[i];
        starved |= !ak_table_put(self.readers, message->name, message);
    }
    const ak_proto_message *old = first_message(writer);
    const ak_proto_message *new = first_message(reader);
    if (old && new &&strcmp(old->package, new->package) != 0)
        find(&self, true, NULL, NULL,
             "the package is \"%s\" for the writer and \"%s\" for the reader; keep it",
             old->package, new->package);
    else if (!starved)
        enqueue_own(&self, old);
    for (size_t i = 0; !self.status && i < AK_ITEM_COUNT(self.queue, ak_proto_message *); i++)
        check_message(&self, AK_ITEMS(self.queue, ak_proto_message *)[i]);
    starved |= self.queue.failed;
    json_decref(self.readers);
    json_decref(self.queued);
    ak_buffer_clear(&self.queue);
    return starved ? ak_error_no_memory(error) : self.status;
}
