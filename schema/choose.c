#include "schema/choose.h"

#include "schema/imports.h"
#include <stdlib.h>

enum { MOST_CHOICES_LISTED = 12 };

typedef bool type_test(const ak_type *type, const void *context);

/* The named types that pass a test. */
typedef struct choices {
    const ak_type *first[MOST_CHOICES_LISTED];
    size_t count;
} choices;

static choices find(const ak_schema *schema, type_test *test, const void *context)
{
    choices found = {0};
    for (size_t i = 0; i < ak_schema_type_count(schema); i++) {
        const ak_type *type = ak_schema_type(schema, i);
        /* Nothing uses the second of two declarations that are alike. */
        if (!ak_type_is_named(type) || type->uses == 0 || (test && !test(type, context)))
            continue;
        if (found.count < MOST_CHOICES_LISTED)
            found.first[found.count] = type;
        found.count++;
    }
    return found;
}

static ak_status offer(const choices *all, ak_error *error)
{
    if (all->count == 0)
        return ak_error_append(error, "; it declares no named types");
    ak_error_append(error, "; choose with --type: ");
    for (size_t i = 0; i < ak_min(all->count, MOST_CHOICES_LISTED); i++)
        ak_error_append(error, "%s%s", i ? ", " : "", ak_excerpt_of(all->first[i]->name).text);
    return all->count > MOST_CHOICES_LISTED
               ? ak_error_append(error, " and %zu more", all->count - MOST_CHOICES_LISTED)
               : error->status;
}

/* By way of imports, which bound how deep the types may nest once this one comes first. */
static ak_status take(const ak_schema *schema, const ak_type *type, const ak_limits *limits,
                      ak_schema **taken, ak_error *error)
{
    if (type == schema->root) {
        *taken = ak_schema_share(schema);
        return AK_OK;
    }
    json_t *declarations = json_object();
    json_t *name =
        declarations && ak_declarations_collect(declarations, schema->json, ak_view_of(""))
            ? json_string(ak_name_text(type->name))
            : NULL;
    ak_status status = ak_schema_from_json_with(
        name, schema->strictness, &(ak_imports){.own = declarations}, limits, taken, error);
    json_decref(declarations);
    if (!status)
        (*taken)->from_json_schema = schema->from_json_schema;
    return status;
}

static bool has_name(const ak_type *type, const void *name)
{
    return ak_view_is(type->name, name);
}

static bool ends_with_name(const ak_type *type, const void *name)
{
    size_t size = strlen(name);
    const uint8_t *end = type->name.bytes + type->name.size;
    return type->name.size > size && *(end - size - 1) == '.' &&
           memcmp(end - size, name, size) == 0;
}

static choices find_named(const ak_schema *schema, const char *name)
{
    choices exact = find(schema, has_name, name);
    return exact.count ? exact : find(schema, ends_with_name, name);
}

bool ak_schema_has_type(const ak_schema *schema, const char *name)
{
    return find_named(schema, name).count > 0;
}

ak_status ak_schema_take_named(const ak_schema *schema, const char *name, const ak_limits *limits,
                               ak_schema **taken, ak_error *error)
{
    choices found = find_named(schema, name);
    if (found.count == 1)
        return take(schema, found.first[0], limits, taken, error);
    ak_error_set(error, AK_BAD_USAGE, "%s named \"%s\"",
                 found.count ? "several types are" : "no type is",
                 ak_excerpt_of(ak_view_of(name)).text);
    if (found.count == 0)
        found = find(schema, NULL, NULL);
    return offer(&found, error);
}

static void note_uses(bool *used, const ak_type *user, const ak_type *type)
{
    if (ak_type_is_named(type))
        used[type->index] |= !ak_view_equal(type->name, user->name);
    else if (type->item)
        note_uses(used, user, type->item);
    for (size_t i = 0; type->kind == AK_UNION && i < type->count; i++)
        note_uses(used, user, type->members[i].type);
}

/* An `error` is what a message throws, and not what a file is about. */
static bool is_unused_record(const ak_type *type, const void *used)
{
    return !((const bool *)used)[type->index] &&
           ak_view_is(ak_view_of_json(json_object_get(type->json, "type")), "record");
}

ak_status ak_schema_take_unused(const ak_schema *all, const ak_limits *limits, ak_schema **taken,
                                ak_error *error)
{
    bool *used = calloc(ak_schema_type_count(all), sizeof *used);
    if (!used)
        return ak_error_no_memory(error);
    for (size_t i = 0; i < ak_schema_type_count(all); i++) {
        const ak_type *type = ak_schema_type(all, i);
        for (size_t k = 0; type->kind == AK_RECORD && k < type->count; k++)
            note_uses(used, type, type->members[k].type);
    }
    choices found = find(all, is_unused_record, used);
    free(used);
    if (found.count == 0)
        found = find(all, NULL, NULL);
    if (found.count == 1)
        return take(all, found.first[0], limits, taken, error);
    ak_error_set(error, found.count ? AK_BAD_USAGE : AK_BAD_DATA, "it has no main schema");
    return offer(&found, error);
}
