/* The schema model: a graph of types in one arena, which plans are compiled from. */
#ifndef AK_SCHEMA_TYPE_H
#define AK_SCHEMA_TYPE_H

#include "base/names.h"
#include "base/time_text.h"
#include <avrokit/type.h>
#include <jansson.h>
#include <stdatomic.h>

typedef enum ak_logical {
    AK_PLAIN,
    AK_DECIMAL,
    AK_BIG_DECIMAL,
    AK_UUID,
    AK_DURATION,
    AK_TEMPORAL, /* a date, time or timestamp, as `clock` says */
} ak_logical;

/* The attribute of a field whose key in text is no valid Avro name. */
#define AK_ORIGINAL_KEY "avrokit.key"

/* A field of a record, a branch of a union (named by its tag), or a symbol of an enum. */
typedef struct ak_member {
    ak_view name;
    const ak_type *type;
    ak_view key;           /* what plain text calls it: its name, or a field's original key */
    ak_view default_value; /* a field's, in the binary encoding; `bytes` is NULL without one */
    const json_t *json;    /* a field's declaration */
} ak_member;

/* Every name is followed by a NUL. */
struct ak_type {
    ak_kind kind;
    ak_logical logical;
    size_t count;
    ak_member *members;
    const ak_type *item; /* of an array or map */
    size_t size;         /* of a fixed */
    /* No value takes fewer bytes. At zero there is one value only, which nests `empty_depth` deep
     * and is made of `empty_values` nulls, records and the like. */
    uint64_t least_bytes;
    uint64_t empty_depth;
    uint64_t empty_values;
    /* About how much text a value makes however few its bytes: the names of its fields. */
    uint64_t least_text;
    ak_view null_value; /* in the binary encoding; `bytes` is NULL if it holds no null */

    ak_view name;             /* the full name, or else the kind's: the type's tag in a union */
    const char *logical_name; /* NULL if plain */
    ak_clock clock;
    int64_t precision;
    int64_t scale;
    ak_names positions; /* of the members */
    ak_names keys;      /* the same, by their keys */
    uint32_t index;     /* in the schema's `types`, and so in any table beside it */
    uint32_t uses;      /* places that hold this type */
    const json_t *json; /* the declaration */
};

struct ak_schema {
    atomic_size_t owners;
    ak_strictness strictness;
    bool from_json_schema;
    const ak_type *root;
    ak_buffer types; /* of ak_type *, in the order of their declarations */
    ak_view text;
    json_t *json;
    ak_arena arena;
};

const char *ak_kind_name(ak_kind kind);

AK_INLINE size_t ak_schema_type_count(const ak_schema *schema)
{
    return AK_ITEM_COUNT(schema->types, ak_type *);
}

AK_INLINE ak_type *ak_schema_type(const ak_schema *schema, size_t index)
{
    return AK_ITEMS(schema->types, ak_type *)[index];
}

AK_INLINE bool ak_type_is_named(const ak_type *type)
{
    return type->kind == AK_RECORD || type->kind == AK_ENUM || type->kind == AK_FIXED;
}

AK_INLINE const char *ak_name_text(ak_view name)
{
    return (const char *)name.bytes;
}

AK_INLINE ak_view ak_view_of_json(const json_t *string)
{
    return (ak_view){(const uint8_t *)json_string_value(string), json_string_length(string)};
}

AK_INLINE ak_view ak_namespace_of(ak_view full_name)
{
    const uint8_t *dot = memrchr(full_name.bytes, '.', full_name.size);
    return ak_view_between(full_name.bytes, dot ? dot : full_name.bytes);
}

AK_INLINE ak_view ak_simple_name(ak_view full_name)
{
    size_t space = ak_namespace_of(full_name).size;
    size_t skip = space + (space > 0);
    return (ak_view){full_name.bytes + skip, full_name.size - skip};
}

/* The position of a member, or AK_NOT_FOUND. The name needs no padding. */
uint32_t ak_member_named(const ak_type *type, ak_view name);

/* The position of a union's null branch, or AK_NOT_FOUND. */
uint32_t ak_null_branch(const ak_type *type);

/* The encoding of a field that is left out: its default, or else null. `bytes` is NULL if neither
 * will do. */
AK_INLINE ak_view ak_missing_value(const ak_member *field)
{
    return field->default_value.bytes ? field->default_value : field->type->null_value;
}

/* Whether a union is null and one other type. */
AK_INLINE bool ak_union_is_optional(const ak_type *type)
{
    return type->count == 2 &&
           (type->members[0].type->kind == AK_NULL) != (type->members[1].type->kind == AK_NULL);
}

/* For a buffer of ak_schema *. Keeping takes over the caller's reference, even if it fails. */
ak_status ak_schemas_keep(ak_buffer *schemas, ak_schema *schema, ak_error *error);
void ak_schemas_clear(ak_buffer *schemas);

/* The type in a few words: "long", "decimal(9,2)", "record shop.Order", "null or string". */
typedef struct ak_description {
    char text[160];
} ak_description;

ak_description ak_describe(const ak_type *type);

#endif
