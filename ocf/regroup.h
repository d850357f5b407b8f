/* Regrouping records into blocks of one size. Where a block ends depends only on the records, not
 * on how they came in batches, unless a batch asks for a flush. */
#ifndef AK_OCF_REGROUP_H
#define AK_OCF_REGROUP_H

#include "schema/batch.h"

/* The records of one block, uncompressed. */
typedef struct ak_group {
    const ak_buffer *home;
    size_t start;
    size_t size;
    uint64_t count;
    uint64_t empty_items;
} ak_group;

/* What passes from batch to batch: the records that have not filled a block yet. */
typedef struct ak_regrouper {
    size_t block_bytes;
    const ak_limits *limits;
    ak_group open;
    ak_buffer held;
} ak_regrouper;

/* One batch's blocks. Most lie in the batch; those that span runs are copied into `joined`. */
typedef struct ak_groups {
    ak_buffer list; /* of ak_group */
    ak_buffer joined;
} ak_groups;

/* Takes a batch of marked runs. Returns false if memory runs out. */
bool ak_regroup(ak_regrouper *regrouper, const ak_batch *batch, ak_groups *groups);

#endif
