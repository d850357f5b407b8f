/* How a record's Avro bytes divide among its fields. */
#ifndef AK_CONVERT_WEIGH_FIELDS_H
#define AK_CONVERT_WEIGH_FIELDS_H

#include "schema/walk.h"

/* A list of these is a tree, whose first entry stands for the whole record. */
typedef struct ak_weighed_field {
    const char *path; /* such as .lines[].qty */
    const ak_type *type;
    size_t parent;
    const ak_type *record; /* whose fields are its children; NULL if it is only weighed whole */
    size_t first_child;    /* the others follow it */
    uint64_t bytes;        /* for the list's owner to sum in */
} ak_weighed_field;

/* Fills an empty list, with the paths in the arena. Returns false if memory runs out. */
bool ak_fields_list(ak_buffer *fields, ak_arena *arena, const ak_type *root);

/* Adds the size of each field of a checked record to `bytes`, which lies beside the list. Returns
 * the byte after the record. */
const uint8_t *ak_fields_weigh(const ak_buffer *fields, ak_walk *walk, const uint8_t *in,
                               uint64_t *bytes);

#endif
