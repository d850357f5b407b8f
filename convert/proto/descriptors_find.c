/* Finding one message among descriptors: by name, or as the only choice. */
#include "convert/proto/descriptors.h"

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
