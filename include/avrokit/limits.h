/* Bounds on what input may ask for. Passing one fails with AK_OVER_LIMIT. */
#ifndef AVROKIT_LIMITS_H
#define AVROKIT_LIMITS_H

#include <stdint.h>

/* A member left at zero takes its default, so a zeroed struct is the usual choice. */
typedef struct ak_limits {
    uint64_t block_bytes;  /* A block or record, decompressed. 1 GiB. */
    uint64_t schema_bytes; /* A schema's text, or a container's header. 64 MiB. */
    uint64_t depth;        /* Records, arrays and maps inside each other. 1,000. */
    uint64_t empty_items;  /* Items or records of zero bytes in one block. 2^24. */
} ak_limits;

/* No limit rises above these. */
#define AK_MOST_BYTES UINT64_C(0xffffffff)
#define AK_MOST_DEPTH UINT64_C(1000000)
#define AK_MOST_EMPTY_ITEMS UINT64_C(0xffffffff)

#endif
