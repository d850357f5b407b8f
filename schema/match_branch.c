#include "schema/match_branch.h"

/* A note tells the first of a reader's branches of some kind that answers to an alias, to a short
 * name, or to any name. */
typedef enum topic { ALIAS, SHORT_NAME, KIND } topic;

/* Sets the key for `recall` and `note`. */
static void set_key(ak_branch_index *self, const ak_type *reader, topic about, ak_kind kind,
                    ak_view name)
{
    uint32_t head[] = {reader->index, about, kind};
    self->key.size = 0;
    ak_buffer_append(&self->key, head, sizeof head);
    ak_buffer_append(&self->key, name.bytes, name.size);
}

static uint32_t recall(const ak_branch_index *self)
{
    const json_t *found =
        json_object_getn(self->notes, (const char *)self->key.bytes, self->key.size);
    return found && !self->key.failed ? (uint32_t)json_integer_value(found) : AK_NOT_FOUND;
}

/* The first note under a key stands. */
static void note(ak_branch_index *self, uint32_t number)
{
    self->starved |= self->key.failed ||
                     (recall(self) == AK_NOT_FOUND &&
                      json_object_setn_new_nocheck(self->notes, (const char *)self->key.bytes,
                                                   self->key.size, json_integer(number)));
}

static uint32_t look_up(ak_branch_index *self, const ak_type *reader, topic about, ak_kind kind,
                        ak_view name)
{
    set_key(self, reader, about, kind, name);
    return recall(self);
}

static void index_branch(ak_branch_index *self, const ak_type *reader, uint32_t position,
                         const ak_type *branch)
{
    set_key(self, reader, KIND, branch->kind, ak_view_of(""));
    note(self, position);
    set_key(self, reader, SHORT_NAME, branch->kind, ak_simple_name(branch->name));
    note(self, position);
    const json_t *aliases = json_object_get(branch->json, "aliases");
    for (size_t i = 0; i < json_array_size(aliases); i++) {
        const char *alias = json_string_value(json_array_get(aliases, i));
        if (!alias)
            continue;
        set_key(self, reader, ALIAS, branch->kind, ak_view_of(alias + (alias[0] == '.')));
        note(self, position);
        if (strchr(alias, '.'))
            continue;
        /* An alias with no dots lies in its type's namespace. */
        set_key(self, reader, ALIAS, branch->kind,
                ak_view_between(branch->name.bytes, ak_simple_name(branch->name).bytes));
        ak_buffer_append_text(&self->key, alias);
        note(self, position);
    }
}

static bool promotes(ak_kind from, ak_kind to)
{
    return (from >= AK_INT && from < to && to <= AK_DOUBLE) ||
           (from == AK_STRING && to == AK_BYTES) || (from == AK_BYTES && to == AK_STRING);
}

static uint32_t related_branch(ak_branch_index *self, const ak_type *writer, const ak_type *reader)
{
    uint32_t count = reader->kind == AK_UNION ? (uint32_t)reader->count : 1;
    for (uint32_t i = 0; !self->indexed[reader->index] && i < count; i++)
        index_branch(self, reader, i, ak_branch_at(reader, i));
    self->indexed[reader->index] = true;
    uint32_t found = look_up(self, reader, ALIAS, writer->kind, writer->name);
    /* Some writers give their records no name at all. */
    if (found == AK_NOT_FOUND)
        found = look_up(self, reader, writer->name.size ? SHORT_NAME : KIND, writer->kind,
                        ak_simple_name(writer->name));
    for (ak_kind kind = AK_LONG; kind <= AK_STRING; kind++) {
        if (promotes(writer->kind, kind))
            found = (uint32_t)ak_min(found, look_up(self, reader, KIND, kind, ak_view_of("")));
    }
    return found;
}

uint32_t ak_closest_branch(ak_branch_index *self, const ak_type *writer, const ak_type *reader)
{
    uint32_t found = reader->kind == AK_UNION ? ak_names_find(&reader->positions, writer->name)
                     : ak_view_equal(writer->name, reader->name) ? 0
                                                                 : AK_NOT_FOUND;
    return found != AK_NOT_FOUND && ak_branch_at(reader, found)->kind == writer->kind
               ? found
               : related_branch(self, writer, reader);
}
