/* Finding one message among descriptors: by name, by Confluent's indexes, or as the only choice. */
#include "base/varint.h"
#include "convert/proto/descriptors.h"
#include "schema/emit.h"

static const ak_proto_file *main_file(const ak_descriptors *descriptors)
{
    return (const ak_proto_file *)(void *)ak_buffer_end(&descriptors->files) - 1;
}

static bool is_own_top_level(const ak_descriptors *descriptors, const ak_proto_message *message)
{
    return !message->parent && !message->map_entry &&
           !AK_ITEMS(descriptors->files, ak_proto_file)[message->file].imported;
}

static bool lies_in(const char *name, const char *outer)
{
    size_t size = strlen(outer);
    return strncmp(name, outer, size) == 0 && (name[size] == '\0' || name[size] == '.');
}

/* The names of messages that another uses. Use from inside a message does not count. */
static json_t *used_names(const ak_descriptors *descriptors)
{
    json_t *used = json_object();
    const ak_proto_message *user;
    for (size_t i = 0; used && (user = ak_proto_queue_at(&descriptors->messages, i)); i++) {
        for (const ak_proto_field *field = user->fields; field < user->fields + user->count;
             field++) {
            if (field->message && !lies_in(user->name, field->message->name))
                ak_table_put(used, field->message->name, field->message);
        }
    }
    return used;
}

static bool ends_in(const char *full, const char *name)
{
    size_t extra = strlen(full) - strlen(name);
    return strlen(full) > strlen(name) && full[extra - 1] == '.' && strcmp(full + extra, name) == 0;
}

static ak_status refuse(const ak_descriptors *descriptors, const char *name, size_t matches,
                        ak_error *error)
{
    if (name)
        ak_error_set(error, AK_BAD_USAGE, "%s message is named \"%s\"",
                     matches ? "more than one" : "no", name);
    else
        ak_error_set(error, AK_BAD_USAGE, "it is not clear which message is meant");
    const char *joiner = "; choose with --message from ";
    const ak_proto_message *it;
    for (size_t i = 0; (it = ak_proto_queue_at(&descriptors->messages, i)); i++) {
        if (name && matches ? ends_in(it->name, name) : is_own_top_level(descriptors, it)) {
            ak_error_append(error, "%s%s", joiner, it->name);
            joiner = ", ";
        }
    }
    return AK_BAD_USAGE;
}

ak_status ak_descriptors_find(const ak_descriptors *descriptors, const char *name,
                              const ak_proto_message **message, ak_error *error)
{
    json_t *used = name ? NULL : used_names(descriptors);
    if (!name && !used)
        return ak_error_no_memory(error);
    name = name && name[0] == '.' ? name + 1 : name;
    size_t matches = 0;
    const ak_proto_message *it;
    for (size_t i = 0; (it = ak_proto_queue_at(&descriptors->messages, i)); i++) {
        if (name && strcmp(it->name, name) == 0) {
            *message = it;
            return AK_OK;
        }
        if (name ? ends_in(it->name, name)
                 : is_own_top_level(descriptors, it) && !ak_table_get(used, it->name)) {
            *message = it;
            matches++;
        }
    }
    json_decref(used);
    return matches == 1 ? AK_OK : refuse(descriptors, name, matches, error);
}

size_t ak_indexes_size(ak_view bytes)
{
    const uint8_t *end = bytes.bytes + bytes.size;
    int64_t count;
    const uint8_t *in = ak_take_small_long(bytes.bytes, &count);
    for (int64_t index; in && in <= end && count > 0; count--)
        in = ak_take_small_long(in, &index);
    return in && in <= end && count == 0 ? (size_t)(in - bytes.bytes) : 0;
}

ak_status ak_descriptors_follow(const ak_descriptors *descriptors, const uint8_t *indexes,
                                const ak_proto_message **message, ak_error *error)
{
    int64_t count;
    indexes = ak_take_long(indexes, &count);
    const ak_proto_message *it = main_file(descriptors)->first_message;
    for (int64_t index; it && count--; it = it && count ? it->first_nested : it) {
        indexes = ak_take_long(indexes, &index);
        for (; it && index; index--)
            it = it->next_sibling;
    }
    *message = it;
    return it ? AK_OK
              : ak_error_set(error, AK_BAD_DATA,
                             "the message indexes lead to no message of the schema");
}

json_t *ak_indexes_of(const ak_proto_message *message)
{
    return ak_json_appended(message->parent ? ak_indexes_of(message->parent) : json_array(),
                            json_integer((json_int_t)message->position));
}

ak_status ak_indexes_append(ak_buffer *out, const json_t *indexes, ak_error *error)
{
    size_t count = json_array_size(indexes);
    if (count == 1 && json_integer_value(json_array_get(indexes, 0)) == 0)
        count = 0;
    ak_buffer_append_long(out, (int64_t)count);
    for (size_t i = 0; i < count; i++)
        ak_buffer_append_long(out, json_integer_value(json_array_get(indexes, i)));
    return ak_buffer_status(out, error);
}

ak_status ak_descriptors_append_indexes(const ak_descriptors *descriptors,
                                        const ak_proto_message *message, ak_buffer *out,
                                        ak_error *error)
{
    if (&AK_ITEMS(descriptors->files, ak_proto_file)[message->file] != main_file(descriptors) ||
        message->map_entry)
        return ak_error_set(error, AK_BAD_USAGE,
                            "Confluent's envelope can only name messages of the schema's own file, "
                            "and %s is imported",
                            message->name);
    json_t *indexes = ak_indexes_of(message);
    ak_status status = indexes ? ak_indexes_append(out, indexes, error) : ak_error_no_memory(error);
    json_decref(indexes);
    return status;
}
