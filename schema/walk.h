/* Walking encoded records without converting them: to find where they end, to check them, and to
 * say what is wrong with one. Plans only notice that a record is bad; the walk explains it. */
#ifndef AK_SCHEMA_WALK_H
#define AK_SCHEMA_WALK_H

#include "base/vector.h"
#include "schema/fault.h"
#include "schema/type.h"

/* What is checked beyond the structure. */
typedef struct ak_checks {
    bool strings;       /* are UTF-8 */
    bool bytes_as_text; /* plain bytes and fixed are UTF-8 too */
    bool decimals;      /* can be printed */
} ak_checks;

typedef struct ak_walk {
    const uint8_t *end; /* with padding after it */
    const ak_limits *limits;
    ak_checks checks;
    ak_fault *fault;
    uint64_t empty_items; /* so far in this block */
    bool ran_out;         /* the fault is that the bytes ended */
    uint64_t claimed;     /* and a length asked for this many */
} ak_walk;

/* Returns the byte after one record, or NULL with the fault's cause and path set. */
typedef const uint8_t *ak_walker(ak_walk *walk, const ak_type *type, const uint8_t *in);
AK_DECLARE_VARIANTS(ak_walker, ak_walk_record);

AK_INLINE const uint8_t *ak_walk_record(ak_walk *walk, const ak_type *type, const uint8_t *in)
{
    return AK_BEST_VARIANT(ak_walk_record)(walk, type, in);
}

#endif
