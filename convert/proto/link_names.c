/* Which field of a message stands for each field of a record, or each branch of a union. */
#include "convert/proto/link.h"
#include "convert/proto/naming.h"

/* The ways to match, in the order that they are tried. The last is for branches alone. */
enum { BY_NAME, BY_FOLDED_NAME, BY_FOLDED_TYPE, WAYS };

typedef struct matcher {
    ak_arena *arena;
    const ak_type *type;
    const ak_proto_message *message;
    ak_link_matches *matches;
    json_t *fields[WAYS]; /* a folded name that two fields share leads to neither */
} matcher;

static bool list_folded(matcher *self, json_t *table, const char *name, const ak_proto_field *field)
{
    const char *folded = ak_name_folded(self->arena, name);
    return folded && ak_table_put(table, folded, json_object_get(table, folded) ? NULL : field);
}

static bool list_fields(matcher *self)
{
    const ak_proto_field *end = self->message->fields + self->message->count;
    for (const ak_proto_field *field = self->message->fields; field < end; field++) {
        const char *type = ak_proto_named_type(field);
        if (!ak_table_put(self->fields[BY_NAME], field->name, field) ||
            !list_folded(self, self->fields[BY_FOLDED_NAME], field->name, field) ||
            (type && !list_folded(self, self->fields[BY_FOLDED_TYPE], ak_short_name(type), field)))
            return false;
    }
    return true;
}

/* The name to seek for each member, or NULL for one that no field stands for: those that
 * --print-proto gives if the message has them all and not all of the members' own. */
static const char **names_to_seek(matcher *self)
{
    const ak_type *type = self->type;
    const char **names = ak_member_names(self->arena, type);
    bool all_printed = true;
    bool all_own = true;
    uint32_t null = ak_null_branch(type);
    for (size_t i = 0; names && i < type->count; i++) {
        if (i == null || json_object_get(type->members[i].json, "proto.unknown")) {
            names[i] = NULL;
        } else {
            all_printed &= ak_table_get(self->fields[BY_NAME], names[i]) != NULL;
            all_own &=
                ak_table_get(self->fields[BY_NAME], ak_name_text(type->members[i].name)) != NULL;
        }
    }
    for (size_t i = 0; names && (all_own || !all_printed) && i < type->count; i++)
        names[i] = names[i] ? ak_short_name(ak_name_text(type->members[i].name)) : NULL;
    return names;
}

static void match_if_free(matcher *self, size_t member, const ak_proto_field *field)
{
    if (field && !self->matches->taken[field - self->message->fields]) {
        self->matches->taken[field - self->message->fields] = true;
        self->matches->fields[member] = field;
    }
}

static bool match_all(matcher *self)
{
    const ak_type *type = self->type;
    const ak_proto_field **found = self->matches->fields;
    const char **names = names_to_seek(self);
    if (!names)
        return false;
    for (size_t way = 0; way < (type->kind == AK_UNION ? WAYS : BY_FOLDED_TYPE); way++) {
        for (size_t i = 0; i < type->count; i++) {
            if (!names[i] || found[i])
                continue;
            const char *name = way == BY_NAME ? names[i] : ak_name_folded(self->arena, names[i]);
            if (!name)
                return false;
            match_if_free(self, i, ak_table_get(self->fields[way], name));
        }
    }
    /* Where a union and a oneof are of one size, the branches that no name settles go in order. */
    size_t count = self->message->count;
    bool in_order =
        type->kind == AK_UNION && count == type->count - (ak_null_branch(type) != AK_NOT_FOUND);
    for (size_t i = 0, next = 0; in_order && i < type->count; i++) {
        while (names[i] && !found[i] && next < count)
            match_if_free(self, i, &self->message->fields[next++]);
    }
    return true;
}

bool ak_link_match_names(ak_arena *arena, const ak_type *type, const ak_proto_message *message,
                         ak_link_matches *matches)
{
    matcher self = {arena, type, message, matches, {json_object(), json_object(), json_object()}};
    matches->fields =
        (const ak_proto_field **)ak_arena_take(arena, type->count, sizeof(ak_proto_field *));
    matches->taken = ak_arena_take(arena, message->count, sizeof(bool));
    bool fine = matches->fields && matches->taken && list_fields(&self) && match_all(&self);
    for (size_t way = 0; way < WAYS; way++)
        json_decref(self.fields[way]);
    return fine;
}
