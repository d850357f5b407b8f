#include "schema/type.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

const char *ak_kind_name(ak_kind kind)
{
    static const char *const names[] = {"null",   "boolean", "int",    "long",   "float",
                                        "double", "bytes",   "string", "record", "enum",
                                        "fixed",  "array",   "map",    "union"};
    return names[kind];
}

uint32_t ak_member_named(const ak_type *type, ak_view name)
{
    uint8_t padded[8] = {0};
    if (name.size < sizeof padded)
        name.bytes = name.size ? memcpy(padded, name.bytes, name.size) : padded;
    return type->count ? ak_names_find(&type->positions, name) : AK_NOT_FOUND;
}

uint32_t ak_null_branch(const ak_type *type)
{
    for (uint32_t i = 0; type->kind == AK_UNION && i < type->count; i++) {
        if (type->members[i].type->kind == AK_NULL)
            return i;
    }
    return AK_NOT_FOUND;
}

static void describe_union(const ak_type *type, char *text, size_t room)
{
    size_t size = (size_t)snprintf(text, room, "%s", type->count ? "" : "an empty union");
    for (size_t i = 0; i < type->count && size < room; i++) {
        const char *separator = i == 0 ? "" : i + 1 < type->count ? ", " : " or ";
        size += (size_t)snprintf(text + size, room - size, "%s%s", separator,
                                 ak_describe(type->members[i].type).text);
    }
    if (size >= room)
        memcpy(text + room - sizeof "...", "...", sizeof "...");
}

ak_description ak_describe(const ak_type *type)
{
    ak_description said;
    const char *kind = ak_kind_name(type->kind);
    if (type->kind == AK_UNION)
        describe_union(type, said.text, sizeof said.text);
    else if (type->logical == AK_DECIMAL)
        (void)snprintf(said.text, sizeof said.text, "decimal(%" PRId64 ",%" PRId64 ")",
                       type->precision, type->scale);
    else if (ak_type_is_named(type) && !type->logical)
        (void)snprintf(said.text, sizeof said.text, "%s %s", kind, ak_excerpt_of(type->name).text);
    else
        (void)snprintf(said.text, sizeof said.text, "%s",
                       type->logical ? type->logical_name : kind);
    return said;
}

ak_view ak_schema_text(const ak_schema *schema)
{
    return schema->text;
}

ak_schema *ak_schema_share(const ak_schema *schema)
{
    ak_schema *shared = (ak_schema *)schema;
    if (shared)
        atomic_fetch_add(&shared->owners, 1);
    return shared;
}

void ak_schema_free(ak_schema *schema)
{
    if (!schema || atomic_fetch_sub(&schema->owners, 1) > 1)
        return;
    json_decref(schema->json);
    ak_buffer_clear(&schema->types);
    ak_arena_clear(&schema->arena);
    free(schema);
}

ak_status ak_schemas_keep(ak_buffer *schemas, ak_schema *schema, ak_error *error)
{
    size_t had = schemas->size;
    ak_buffer_append(schemas, (const void *)&schema, sizeof(ak_schema *));
    if (schemas->size > had)
        return AK_OK;
    ak_schema_free(schema);
    return ak_error_no_memory(error);
}

void ak_schemas_clear(ak_buffer *schemas)
{
    for (size_t i = 0; i < AK_ITEM_COUNT(*schemas, ak_schema *); i++)
        ak_schema_free(AK_ITEMS(*schemas, ak_schema *)[i]);
    ak_buffer_clear(schemas);
}
