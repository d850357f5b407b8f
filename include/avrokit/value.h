/* Values: what readers give, and writers take.
 *
 * A value owns nothing. One that was read borrows from its reader; one to be written is made on
 * the stack, and borrows its strings and items from the caller:
 *
 *     ak_value fields[] = {ak_named("id", ak_long(7)), ak_named("total", ak_string("42.50"))};
 *     ak_value order = ak_record_of(fields, 2);
 */
#ifndef AVROKIT_VALUE_H
#define AVROKIT_VALUE_H

#include <avrokit/type.h>
#include <string.h>

AK_BEGIN_API

typedef struct ak_value ak_value;

typedef struct ak_items {
    const ak_value *first;
    size_t count;
} ak_items;

/* A union is read as its branch, and a logical type as what underlies it. */
struct ak_value {
    ak_kind kind;        /* never AK_UNION */
    uint32_t position;   /* of the symbol of an enum that was read */
    const ak_type *type; /* that it was read as; for writing, see ak_typed */
    ak_view name;        /* of a record's field, or the key of a map's entry */
    union {
        bool boolean;
        int64_t integer; /* AK_INT, AK_LONG */
        float single;    /* AK_FLOAT */
        double real;     /* AK_DOUBLE */
        ak_view bytes;   /* AK_BYTES, AK_FIXED; UTF-8 with no NUL after it for AK_STRING, AK_ENUM */
        ak_items items;  /* AK_RECORD, AK_ARRAY, AK_MAP */
    };
};

/* Reading. Each call accepts NULL, which is no value at all, so a chain needs one check:
 *
 *     if (!ak_as_long(ak_get(ak_get(order, "customer"), "id"), &id))
 */

/* How many fields, items or entries it has. */
static inline size_t ak_count(const ak_value *value)
{
    return value && (value->kind == AK_RECORD || value->kind == AK_ARRAY || value->kind == AK_MAP)
               ? value->items.count
               : 0;
}

/* NULL past the last. A record's fields are in its schema's order. */
static inline const ak_value *ak_at(const ak_value *value, size_t index)
{
    return index < ak_count(value) ? &value->items.first[index] : NULL;
}

/* A record's field, in constant time, or a map's entry, by a search. NULL if there is none. */
const ak_value *ak_get(const ak_value *value, const char *name);

static inline bool ak_is_null(const ak_value *value)
{
    return value && value->kind == AK_NULL;
}

/* Each returns false, and sets nothing, for a value of another kind. */
static inline bool ak_as_boolean(const ak_value *value, bool *boolean)
{
    if (!value || value->kind != AK_BOOLEAN)
        return false;
    *boolean = value->boolean;
    return true;
}

/* An int or a long. */
static inline bool ak_as_long(const ak_value *value, int64_t *integer)
{
    if (!value || (value->kind != AK_INT && value->kind != AK_LONG))
        return false;
    *integer = value->integer;
    return true;
}

/* A float or a double. */
static inline bool ak_as_double(const ak_value *value, double *real)
{
    if (!value || (value->kind != AK_FLOAT && value->kind != AK_DOUBLE))
        return false;
    *real = value->kind == AK_FLOAT ? (double)value->single : value->real;
    return true;
}

/* A string, or an enum's symbol. */
static inline bool ak_as_string(const ak_value *value, ak_view *text)
{
    if (!value || (value->kind != AK_STRING && value->kind != AK_ENUM))
        return false;
    *text = value->bytes;
    return true;
}

/* Bytes or a fixed. */
static inline bool ak_as_bytes(const ak_value *value, ak_view *bytes)
{
    if (!value || (value->kind != AK_BYTES && value->kind != AK_FIXED))
        return false;
    *bytes = value->bytes;
    return true;
}

/* Spells a decimal, UUID, date, time or timestamp that was read, or copies a string or symbol, with
 * a NUL after it. It fails for any other value, for a string that holds a NUL, for a time outside
 * the years 1 to 9999, and if `room` is too small. */
ak_status ak_as_text(const ak_value *value, char *text, size_t room, ak_error *error);

/* Writing. A value is taken wherever the schema's type holds it exactly:
 *
 *   - a number as any numeric type, unless it would be rounded or overflow;
 *   - a string as an enum's symbol, or as the text of a decimal, UUID, date, time or timestamp;
 *   - bytes as a fixed of that size, or as the encoding of a decimal within its precision;
 *   - a value in a union as the branch that suits it best. A tie is an error: see ak_typed. */

/* Member by member, since after a memset or an initializer GCC copies the value through memory. */
static inline ak_value ak_value_of_kind(ak_kind kind)
{
    ak_value value;
    value.kind = kind;
    value.position = 0;
    value.type = NULL;
    value.name.bytes = value.bytes.bytes = NULL;
    value.name.size = value.bytes.size = 0;
    return value;
}

static inline ak_value ak_null(void)
{
    return ak_value_of_kind(AK_NULL);
}

static inline ak_value ak_boolean(bool boolean)
{
    ak_value value = ak_value_of_kind(AK_BOOLEAN);
    value.boolean = boolean;
    return value;
}

static inline ak_value ak_long(int64_t integer)
{
    ak_value value = ak_value_of_kind(AK_LONG);
    value.integer = integer;
    return value;
}

static inline ak_value ak_float(float single)
{
    ak_value value = ak_value_of_kind(AK_FLOAT);
    value.single = single;
    return value;
}

static inline ak_value ak_double(double real)
{
    ak_value value = ak_value_of_kind(AK_DOUBLE);
    value.real = real;
    return value;
}

static inline ak_value ak_bytes(const void *bytes, size_t size)
{
    ak_view content = {(const unsigned char *)bytes, size};
    ak_value value = ak_value_of_kind(AK_BYTES);
    value.bytes = content;
    return value;
}

static inline ak_value ak_sized_string(const char *text, size_t size)
{
    ak_view content = {(const unsigned char *)text, size};
    ak_value value = ak_value_of_kind(AK_STRING);
    value.bytes = content;
    return value;
}

/* A NULL pointer makes a null. */
static inline ak_value ak_string(const char *text)
{
    return text ? ak_sized_string(text, strlen(text)) : ak_null();
}

static inline ak_value ak_array_of(const ak_value *items, size_t count)
{
    ak_items content = {items, count};
    ak_value value = ak_value_of_kind(AK_ARRAY);
    value.items = content;
    return value;
}

/* Each entry is named, and no two alike. */
static inline ak_value ak_map_of(const ak_value *entries, size_t count)
{
    ak_items content = {entries, count};
    ak_value value = ak_value_of_kind(AK_MAP);
    value.items = content;
    return value;
}

/* Either every field, in the schema's order and with no names; or named fields in any order, where
 * one that is left out takes its default, or else null if it can. */
static inline ak_value ak_record_of(const ak_value *fields, size_t count)
{
    ak_items content = {fields, count};
    ak_value value = ak_value_of_kind(AK_RECORD);
    value.items = content;
    return value;
}

/* The value as a record's field or a map's entry. */
static inline ak_value ak_named(const char *name, ak_value value)
{
    value.name = ak_string(name).bytes;
    return value;
}

/* Says which branch of a union is meant. A value that was read has its type already, and is refused
 * where the logical type would give it another meaning. */
static inline ak_value ak_typed(const ak_type *type, ak_value value)
{
    value.type = type;
    return value;
}

AK_END_API
#endif
