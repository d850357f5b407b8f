#include "fingerprint/canonical.h"

#include <stdio.h>
#include <stdlib.h>

static void write_type(ak_buffer *out, bool *declared, const ak_type *type);

static void write_name(ak_buffer *out, const char *before, ak_view name)
{
    ak_buffer_append_text(out, before);
    ak_buffer_append_byte(out, '"');
    ak_buffer_append(out, name.bytes, name.size);
    ak_buffer_append_byte(out, '"');
}

static void write_members(ak_buffer *out, bool *declared, const ak_type *type)
{
    ak_buffer_append_byte(out, '[');
    for (size_t i = 0; i < type->count; i++) {
        const ak_member *member = &type->members[i];
        ak_buffer_append_text(out, i ? "," : "");
        if (type->kind != AK_UNION)
            write_name(out, type->kind == AK_RECORD ? "{\"name\":" : "", member->name);
        ak_buffer_append_text(out, type->kind == AK_RECORD ? ",\"type\":" : "");
        if (member->type)
            write_type(out, declared, member->type);
        ak_buffer_append_text(out, type->kind == AK_RECORD ? "}" : "");
    }
    ak_buffer_append_byte(out, ']');
}

static void write_named(ak_buffer *out, bool *declared, const ak_type *type)
{
    declared[type->index] = true;
    write_name(out, "{\"name\":", type->name);
    write_name(out, ",\"type\":", ak_view_of(ak_kind_name(type->kind)));
    if (type->kind == AK_FIXED) {
        char size[32];
        (void)snprintf(size, sizeof size, ",\"size\":%zu", type->size);
        ak_buffer_append_text(out, size);
    } else {
        ak_buffer_append_text(out, type->kind == AK_ENUM ? ",\"symbols\":" : ",\"fields\":");
        write_members(out, declared, type);
    }
    ak_buffer_append_byte(out, '}');
}

static void write_type(ak_buffer *out, bool *declared, const ak_type *type)
{
    if (type->kind == AK_UNION) {
        write_members(out, declared, type);
    } else if (type->item) {
        write_name(out, "{\"type\":", type->name);
        ak_buffer_append_text(out, type->kind == AK_MAP ? ",\"values\":" : ",\"items\":");
        write_type(out, declared, type->item);
        ak_buffer_append_byte(out, '}');
    } else if (ak_type_is_named(type) && !declared[type->index]) {
        write_named(out, declared, type);
    } else {
        write_name(out, "", type->name);
    }
}

ak_status ak_canonical_write(ak_buffer *out, const ak_schema *schema, ak_error *error)
{
    bool *declared = calloc(ak_schema_type_count(schema), sizeof *declared);
    if (!declared)
        return ak_error_no_memory(error);
    write_type(out, declared, schema->root);
    free(declared);
    return ak_buffer_status(out, error);
}

ak_status ak_schema_canonical(const ak_schema *schema, char **text, ak_error *error)
{
    ak_buffer form = {0};
    if (ak_canonical_write(&form, schema, error)) {
        ak_buffer_clear(&form);
        return error->status;
    }
    *ak_buffer_end(&form) = '\0';
    *text = (char *)form.bytes;
    return AK_OK;
}
