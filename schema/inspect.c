/* The public view of a schema's types. */
#include "schema/type.h"

const ak_type *ak_schema_root(const ak_schema *schema)
{
    return schema->root;
}

const ak_type *ak_schema_find_type(const ak_schema *schema, const char *full_name)
{
    for (size_t i = 0; i < ak_schema_type_count(schema); i++) {
        const ak_type *type = ak_schema_type(schema, i);
        if (ak_type_is_named(type) && ak_view_is(type->name, full_name))
            return type;
    }
    return NULL;
}

ak_type_facts ak_type_inspect(const ak_type *type)
{
    return (ak_type_facts){type->kind,         ak_name_text(type->name),
                           type->logical_name, type->precision,
                           type->scale,        type->size,
                           type->count,        type->item};
}

const char *ak_type_member_name(const ak_type *type, size_t position)
{
    return position < type->count ? ak_name_text(type->members[position].name) : NULL;
}

const ak_type *ak_type_member_type(const ak_type *type, size_t position)
{
    return position < type->count && type->kind != AK_ENUM ? type->members[position].type : NULL;
}

size_t ak_type_find_member(const ak_type *type, const char *name)
{
    uint32_t position = ak_member_named(type, ak_view_of(name));
    return position == AK_NOT_FOUND ? SIZE_MAX : position;
}
