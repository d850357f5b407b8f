/* From a sketch to the schema that holds everything it saw. */
#include "base/decimal.h"
#include "convert/infer/sketch.h"
#include "schema/emit.h"
#include "schema/name.h"
#include <stdlib.h>

typedef struct chooser {
    ak_arena *arena;
    const ak_sketch *records;
    json_t *type_names;
    ak_error *error;
    ak_status refusal;
} chooser;

/* Each returns a new reference, or NULL if memory runs out or `refusal` is set. */
static json_t *type_of(chooser *self, ak_sketch *sketch, ak_view key, bool optional);

static int by_first_seen(const void *first, const void *second)
{
    const ak_sketch_field *a = *(const ak_sketch_field *const *)first;
    const ak_sketch_field *b = *(const ak_sketch_field *const *)second;
    return (a->first_seen > b->first_seen) - (a->first_seen < b->first_seen);
}

static json_t *record_of(chooser *self, ak_sketch *sketch, ak_view key)
{
    json_t *record =
        json_pack("{ss so}", "type", "record", "name", ak_type_name_for_key(self->type_names, key));
    json_t *taken = json_object();
    if (sketch->field_count)
        qsort((void *)sketch->fields, sketch->field_count, sizeof(ak_sketch_field *),
              by_first_seen);
    size_t reserved = 0;
    while (reserved < sketch->field_count && ak_reserve_key(taken, sketch->fields[reserved]->key))
        reserved++;
    json_t *fields = reserved == sketch->field_count ? json_array() : NULL;
    for (size_t i = 0; fields && i < sketch->field_count; i++) {
        ak_sketch_field *field = sketch->fields[i];
        bool optional = field->objects < sketch->objects || field->value.saw & AK_SAW_NULL;
        json_t *json = ak_json_with(ak_field_for_key(taken, field->key), "type",
                                    type_of(self, &field->value, field->key, optional));
        fields =
            ak_json_appended(fields, optional ? ak_json_with(json, "default", json_null()) : json);
    }
    json_decref(taken);
    return ak_json_with(record, "fields", fields);
}

static json_t *object_of(chooser *self, ak_sketch *sketch, ak_view key)
{
    if (ak_sketch_is_sparse(sketch, sketch == self->records) &&
        !ak_sketch_make_map(self->arena, sketch))
        return NULL;
    return sketch->values ? json_pack("{ss so}", "type", "map", "values",
                                      type_of(self, sketch->values, key, false))
                          : record_of(self, sketch, key);
}

static json_t *decimal_of(chooser *self, const ak_sketch *sketch, ak_view key)
{
    uint64_t precision = (uint64_t)sketch->whole_digits + sketch->places;
    if (sketch->saw & AK_SAW_NONFINITE)
        self->refusal = ak_error_set(
            self->error, AK_BAD_DATA,
            "\"%s\" has both NaN and numbers that only a decimal holds; give a schema with -s",
            ak_excerpt_of(key).text);
    else if (precision > AK_DECIMAL_MAX_DIGITS)
        self->refusal = ak_error_set(self->error, AK_OVER_LIMIT,
                                     "the numbers of \"%s\" pass the fixed limit of %d digits",
                                     ak_excerpt_of(key).text, AK_DECIMAL_MAX_DIGITS);
    return self->refusal
               ? NULL
               : json_pack("{ss ss sI sI}", "type", "bytes", "logicalType", "decimal", "precision",
                           (json_int_t)precision, "scale", (json_int_t)sketch->places);
}

static json_t *type_of(chooser *self, ak_sketch *sketch, ak_view key, bool optional)
{
    unsigned saw = sketch->saw;
    /* A double alone takes a rounded number, but no branch of a union with a long would. */
    bool exact = saw & AK_SAW_EXACT || (saw & AK_SAW_WIDE_WHOLE && saw & AK_SAW_ROUNDED);
    bool real = saw & (AK_SAW_FRACTION | AK_SAW_NONFINITE);
    json_t *branches = json_array();
    if (optional || saw & AK_SAW_NULL || !saw)
        branches = ak_json_appended(branches, json_string("null"));
    if (saw & AK_SAW_BOOLEAN)
        branches = ak_json_appended(branches, json_string("boolean"));
    if (!exact && saw & (real ? AK_SAW_WIDE_WHOLE : AK_SAW_WHOLE))
        branches = ak_json_appended(branches, json_string("long"));
    if (!exact && real)
        branches = ak_json_appended(branches, json_string("double"));
    /* Before the decimal, which would take a string of digits too. */
    if (saw & AK_SAW_STRING)
        branches = ak_json_appended(branches, json_string("string"));
    if (exact)
        branches = ak_json_appended(branches, decimal_of(self, sketch, key));
    if (saw & AK_SAW_ARRAY)
        branches = ak_json_appended(branches, json_pack("{ss so}", "type", "array", "items",
                                                        type_of(self, sketch->items, key, false)));
    if (saw & AK_SAW_OBJECT)
        branches = ak_json_appended(branches, object_of(self, sketch, key));
    if (json_array_size(branches) != 1)
        return branches;
    json_t *only = json_incref(json_array_get(branches, 0));
    json_decref(branches);
    return only;
}

ak_status ak_sketch_to_schema(ak_arena *arena, ak_sketch *records, const ak_limits *limits,
                              ak_schema **schema, ak_error *error)
{
    chooser self = {arena, records, json_object(), error, AK_OK};
    records->saw = records->saw ? records->saw : AK_SAW_OBJECT;
    json_t *json = type_of(&self, records, ak_view_of("record"), false);
    json_decref(self.type_names);
    if (self.refusal || ak_schema_from_json(json, AK_STRICT, limits, schema, error))
        return ak_error_prefix(error, "cannot infer a schema: ");
    return AK_OK;
}
