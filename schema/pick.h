/* Some of a schema's fields, picked by paths such as "user.address.city". */
#ifndef AK_SCHEMA_PICK_H
#define AK_SCHEMA_PICK_H

#include "schema/type.h"

/* What is picked of one value: all of it, or some of a record's fields, some of a union's branches
 * (the others stay whole), or something of a collection's items. Zeroed, nothing is picked yet. */
typedef struct ak_pick {
    bool whole;
    uint32_t position;     /* among its parent's members */
    struct ak_pick *parts; /* in the order that they were picked */
    struct ak_pick *next;
} ak_pick;

/* What is picked of a member, or NULL. */
const ak_pick *ak_pick_part(const ak_pick *pick, uint32_t position);

/* Adds a path of keys or names. One that leads nowhere is bad usage. */
ak_status ak_pick_add(ak_arena *arena, ak_pick *pick, const ak_type *type, ak_view path,
                      ak_error *error);

#endif
