/* A model for an Avro schema that did not come from Protobuf. All its types share one package. */

#include "convert/proto/naming.h"
#include "convert/proto/to_schema.h"
#include "schema/name.h"

/* Protobuf keeps these field numbers for itself. */
enum { FIRST_RESERVED = 19000, RESERVED_COUNT = 1000 };

typedef struct inventor {
    ak_arena *arena;
    const char *package;
    json_t *taken; /* types and enum values, which share the package's scope */
    void **made;   /* by Avro type */
    ak_proto_message *timestamp;
    ak_proto_message *nothing;
} inventor;

/* Each returns false or NULL if memory runs out. `hint` names a message that has no Avro name. */
static bool describe_field(inventor *self, ak_proto_field *field, const ak_type *type,
                           const char *hint);
static bool describe_value(inventor *self, ak_proto_field *field, const ak_type *type,
                           const char *hint);

static const char *full_name(inventor *self, const char *wish)
{
    const char *name = ak_name_unique(self->arena, self->taken, wish);
    return name && *self->package ? ak_arena_printf(self->arena, "%s.%s", self->package, name)
                                  : name;
}

static ak_proto_message *new_message(inventor *self, const char *wish, size_t count)
{
    ak_proto_message *message = ak_proto_new_message(self->arena, full_name(self, wish), count);
    if (message)
        message->package = self->package;
    return message;
}

static const char *own_name(const ak_type *type)
{
    return type->name.size ? ak_short_name(ak_name_text(type->name)) : "Record";
}

static const char *hint_for(inventor *self, const char *outer, const char *member)
{
    /* Cut short, so that deep nesting does not make long names. */
    char *hint = ak_arena_printf(self->arena, "%.40s%s", ak_short_name(outer), member);
    char *letter = hint ? hint + strlen(hint) - strlen(member) : NULL;
    if (letter && *letter >= 'a' && *letter <= 'z')
        *letter -= 'a' - 'A';
    return hint;
}

/* A record's fields, or a union's branches but null as one oneof. */
static ak_proto_message *message_of_members(inventor *self, const ak_type *type, const char *name)
{
    ak_proto_message *message = self->made[type->index] = new_message(self, name, type->count);
    const char **names = ak_member_names(self->arena, type);
    if (!message || !names)
        return NULL;
    message->doc = json_string_value(json_object_get(type->json, "doc"));
    message->count = 0;
    for (size_t i = 0; i < type->count; i++) {
        const ak_member *member = &type->members[i];
        bool branch = type->kind == AK_UNION;
        if (branch && member->type->kind == AK_NULL)
            continue;
        ak_proto_field *field = &message->fields[message->count++];
        *field = (ak_proto_field){
            names[i], json_string_value(json_object_get(member->json, "doc")),
            branch ? "kind" : NULL,
            (uint32_t)(message->count + (message->count >= FIRST_RESERVED ? RESERVED_COUNT : 0)),
            .label = branch ? AK_PROTO_OPTIONAL : AK_PROTO_IMPLICIT};
        const char *hint = hint_for(self, message->name, names[i]);
        if (!hint || !(branch ? describe_value : describe_field)(self, field, member->type, hint))
            return NULL;
    }
    return message;
}

static ak_proto_message *wrap(inventor *self, const ak_type *type, const char *hint)
{
    ak_proto_message *message = new_message(self, hint, 1);
    const char *inner = hint_for(self, hint, "Value");
    if (!message || !inner)
        return NULL;
    message->fields[0] = (ak_proto_field){"value", .number = 1};
    return describe_field(self, &message->fields[0], type, inner) ? message : NULL;
}

static ak_proto_enum *enum_of(inventor *self, const ak_type *type)
{
    ak_proto_enum *made = self->made[type->index] = ak_arena_take(self->arena, 1, sizeof *made);
    if (!made || !(made->name = full_name(self, own_name(type))) ||
        !(made->values = ak_arena_take(self->arena, type->count + 1, sizeof *made->values)))
        return NULL;
    const char *prefix = ak_name_snake(self->arena, ak_short_name(made->name), true);
    for (; prefix && made->count <= type->count; made->count++) {
        const char *symbol =
            made->count ? ak_name_text(type->members[made->count - 1].name) : "UNSPECIFIED";
        const char *name = ak_name_unique(self->arena, self->taken,
                                          ak_arena_printf(self->arena, "%s_%s", prefix, symbol));
        if (!name)
            return NULL;
        made->values[made->count] = (ak_proto_value){name, (int32_t)made->count};
    }
    return prefix ? made : NULL;
}

static ak_proto_message *message_of(inventor *self, const ak_type *type, const char *hint)
{
    if (type->kind == AK_RECORD)
        return self->made[type->index] ? self->made[type->index]
                                       : message_of_members(self, type, own_name(type));
    if (type->kind == AK_UNION && !ak_union_is_optional(type))
        return message_of_members(self, type, hint);
    if (type->kind == AK_NULL)
        return self->nothing ? self->nothing : (self->nothing = new_message(self, "Null", 0));
    return wrap(self, type, hint);
}

static bool describe_value(inventor *self, ak_proto_field *field, const ak_type *type,
                           const char *hint)
{
    static const ak_proto_type scalars[AK_UNION + 1] = {
        [AK_BOOLEAN] = AK_PROTO_BOOL,  [AK_INT] = AK_PROTO_SINT32,    [AK_LONG] = AK_PROTO_SINT64,
        [AK_FLOAT] = AK_PROTO_FLOAT,   [AK_DOUBLE] = AK_PROTO_DOUBLE, [AK_BYTES] = AK_PROTO_BYTES,
        [AK_STRING] = AK_PROTO_STRING, [AK_FIXED] = AK_PROTO_BYTES,   [AK_ENUM] = AK_PROTO_ENUM,
    };
    bool decimal = type->logical == AK_DECIMAL || type->logical == AK_BIG_DECIMAL;
    field->type = decimal                                        ? AK_PROTO_STRING
                  : type->clock.has_zone || !scalars[type->kind] ? AK_PROTO_MESSAGE
                                                                 : scalars[type->kind];
    if (field->type == AK_PROTO_ENUM)
        return (field->enumeration =
                    self->made[type->index] ? self->made[type->index] : enum_of(self, type));
    if (field->type != AK_PROTO_MESSAGE)
        return true;
    if (field->label == AK_PROTO_IMPLICIT)
        field->label = AK_PROTO_OPTIONAL;
    return (field->message = type->clock.has_zone ? self->timestamp : message_of(self, type, hint));
}

static bool describe_field(inventor *self, ak_proto_field *field, const ak_type *type,
                           const char *hint)
{
    if (type->kind == AK_UNION && ak_union_is_optional(type)) {
        field->label = AK_PROTO_OPTIONAL;
        return describe_value(self, field, type->members[!ak_null_branch(type)].type, hint);
    }
    if (!type->item)
        return describe_value(self, field, type, hint);
    field->label = AK_PROTO_REPEATED;
    if (!describe_value(self, field, type->item, hint))
        return false;
    field->packed = type->kind == AK_ARRAY && ak_proto_is_packable(field->type);
    if (type->kind == AK_ARRAY)
        return true;
    field->message = ak_proto_new_entry(self->arena, "a map's entry", AK_PROTO_STRING, field);
    field->type = AK_PROTO_MESSAGE;
    field->enumeration = NULL;
    return field->message != NULL;
}

static const char *package_of(ak_arena *arena, const ak_type *root)
{
    ak_view space = ak_namespace_of(root->name);
    bool usable = ak_name_is_valid(space, true);
    for (size_t i = 0; i < space.size; i++)
        usable &= space.bytes[i] < 0x80;
    return usable ? ak_name_text(ak_arena_copy(arena, space)) : "";
}

ak_status ak_proto_from_schema(ak_arena *arena, const ak_schema *schema,
                               const ak_proto_message **message, ak_error *error)
{
    if (ak_schema_came_from_proto(schema))
        return ak_proto_from_attributes(arena, schema, message, error);
    inventor self = {arena,
                     package_of(arena, schema->root),
                     json_object(),
                     (void **)ak_arena_take(arena, ak_schema_type_count(schema), sizeof(void *)),
                     ak_proto_new_well_known(arena, AK_PROTO_TIMESTAMP),
                     NULL};
    *message = self.package && self.taken && self.made && self.timestamp
                   ? message_of(&self, schema->root, "Value")
                   : NULL;
    json_decref(self.taken);
    return *message ? AK_OK : ak_error_no_memory(error);
}
