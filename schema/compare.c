#include "schema/compare.h"

#include "schema/fault.h"
#include <stdlib.h>

typedef struct comparison {
    /* A name has one meaning in a schema, so each type of `a` is looked into once. */
    bool *seen;
    ak_fault fault;
} comparison;

static bool compare(comparison *self, const ak_type *a, const ak_type *b);

static bool differ(comparison *self, const char *what, const char *a, const char *b)
{
    ak_fault_set(&self->fault, AK_BAD_DATA, "%s differs: %s against %s", what, a, b);
    return false;
}

static bool carries_meaning(const char *attribute)
{
    return strncmp(attribute, "proto.", strlen("proto.")) == 0 ||
           strcmp(attribute, AK_ORIGINAL_KEY) == 0;
}

static const char *attribute_not_in(const json_t *json, const json_t *other)
{
    json_t *object = (json_t *)json;
    for (void *it = json_object_iter(object); it; it = json_object_iter_next(object, it)) {
        const char *key = json_object_iter_key(it);
        if (carries_meaning(key) &&
            !json_equal(json_object_iter_value(it), json_object_get(other, key)))
            return key;
    }
    return NULL;
}

static bool compare_attributes(comparison *self, const json_t *a, const json_t *b)
{
    const char *key = attribute_not_in(a, b);
    if (!key && !(key = attribute_not_in(b, a)))
        return true;
    return !ak_fault_set(&self->fault, AK_BAD_DATA, "the attribute \"%s\" differs", key);
}

static bool compare_heads(comparison *self, const ak_type *a, const ak_type *b)
{
    const char *what = NULL;
    if (a->kind != b->kind || (a->kind == AK_UNION && a->count != b->count))
        what = "the type";
    else if (a->logical != b->logical ||
             (a->logical && strcmp(a->logical_name, b->logical_name) != 0))
        what = a->logical == b->logical ? "the time unit" : "the logical type";
    else if (a->scale != b->scale || a->precision != b->precision)
        what = a->scale != b->scale ? "the scale" : "the precision";
    else if (a->size != b->size)
        what = "the size";
    if (what)
        return differ(self, what, ak_describe(a).text, ak_describe(b).text);
    if (!ak_view_equal(a->name, b->name))
        return differ(self, "the name", ak_excerpt_of(a->name).text, ak_excerpt_of(b->name).text);
    return self->seen[a->index] || compare_attributes(self, a->json, b->json);
}

static ak_view member_name(const ak_type *type, size_t position)
{
    return position < type->count ? type->members[position].name : ak_view_of("(none)");
}

static bool compare_members(comparison *self, const ak_type *a, const ak_type *b)
{
    for (size_t i = 0; i < ak_max(a->count, b->count); i++) {
        ak_view name = member_name(a, i);
        if (a->kind != AK_UNION &&
            (i >= ak_min(a->count, b->count) || !ak_view_equal(name, member_name(b, i))))
            return differ(self, a->kind == AK_ENUM ? "a symbol" : "a field",
                          ak_excerpt_of(name).text, ak_excerpt_of(member_name(b, i)).text);
        if (a->kind != AK_ENUM &&
            !(compare_attributes(self, a->members[i].json, b->members[i].json) &&
              compare(self, a->members[i].type, b->members[i].type))) {
            if (a->kind == AK_RECORD)
                ak_fault_in_field(&self->fault, name);
            return false;
        }
    }
    return true;
}

static bool compare(comparison *self, const ak_type *a, const ak_type *b)
{
    if (a == b)
        return true;
    if (!compare_heads(self, a, b))
        return false;
    if (self->seen[a->index])
        return true;
    self->seen[a->index] = true;
    return a->item ? compare(self, a->item, b->item) : compare_members(self, a, b);
}

ak_status ak_types_check_alike(const ak_schema *schema, const ak_type *a, const ak_type *b,
                               ak_error *error)
{
    comparison self = {.seen = calloc(ak_schema_type_count(schema), sizeof(bool))};
    if (!self.seen)
        return ak_error_no_memory(error);
    bool alike = compare(&self, a, b);
    free(self.seen);
    if (alike)
        return AK_OK;
    *error = self.fault.error;
    const char *path = self.fault.path;
    return path[0] ? ak_error_prefix(error, "in field %s, ", path + 1) : AK_BAD_DATA;
}

ak_status ak_schema_check_alike(const ak_schema *a, const ak_schema *b, ak_error *error)
{
    return ak_types_check_alike(a, a->root, b->root, error);
}
