/* Which branch of a reader's union takes a writer's values. Any other type is a union of one. */
#ifndef AK_SCHEMA_MATCH_BRANCH_H
#define AK_SCHEMA_MATCH_BRANCH_H

#include "schema/type.h"

/* With this, a wide union whose types were all renamed takes linear time. */
typedef struct ak_branch_index {
    json_t *notes; /* an object, empty at first */
    bool *indexed; /* by the reader's type */
    ak_buffer key;
    bool starved;
} ak_branch_index;

AK_INLINE const ak_type *ak_branch_at(const ak_type *reader, uint32_t position)
{
    return reader->kind == AK_UNION ? reader->members[position].type : reader;
}

/* The branch of the writer's name, or of an alias or its short name, or else the first that it can
 * be promoted to. AK_NOT_FOUND without one. */
uint32_t ak_closest_branch(ak_branch_index *self, const ak_type *writer, const ak_type *reader);

#endif
