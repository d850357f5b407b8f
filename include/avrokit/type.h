/* Looking into a schema. Types and their names belong to it, and never change. */
#ifndef AVROKIT_TYPE_H
#define AVROKIT_TYPE_H

#include <avrokit/schema.h>

AK_BEGIN_API

typedef enum ak_kind {
    AK_NULL,
    AK_BOOLEAN,
    AK_INT,
    AK_LONG,
    AK_FLOAT,
    AK_DOUBLE,
    AK_BYTES,
    AK_STRING,
    AK_RECORD,
    AK_ENUM,
    AK_FIXED,
    AK_ARRAY,
    AK_MAP,
    AK_UNION
} ak_kind;

typedef struct ak_type ak_type;

const ak_type *ak_schema_root(const ak_schema *schema);
/* The record, enum or fixed with this full name, or NULL. */
const ak_type *ak_schema_find_type(const ak_schema *schema, const char *full_name);

typedef struct ak_type_facts {
    ak_kind kind;
    const char *name;    /* the full name, or else the kind's, such as "long" */
    const char *logical; /* such as "timestamp-millis"; NULL if it has no valid logical type */
    int64_t precision;   /* of a decimal */
    int64_t scale;
    size_t size;         /* of a fixed */
    size_t members;      /* a record's fields, a union's branches or an enum's symbols */
    const ak_type *item; /* of an array or map */
} ak_type_facts;

ak_type_facts ak_type_inspect(const ak_type *type);

/* Both are NULL past the last member. A branch has its type's name, and a symbol has no type. */
const char *ak_type_member_name(const ak_type *type, size_t position);
const ak_type *ak_type_member_type(const ak_type *type, size_t position);
/* The position of the member with this name, or SIZE_MAX. */
size_t ak_type_find_member(const ak_type *type, const char *name);

AK_END_API
#endif
