/* Envelopes: the bytes before a message's payload that name its schema. */
#ifndef AK_SOE_ENVELOPE_H
#define AK_SOE_ENVELOPE_H

#include "base/buffer.h"
#include <avrokit/source.h>

#define AK_SOE_MAGIC "\xc3\x01"

enum { AK_SOE_PREFIX_BYTES = 10, AK_CONFLUENT_PREFIX_BYTES = 5, AK_GUID_PREFIX_BYTES = 17 };

/* A prefix, padded with zeros so that it can be compared and hashed whole. Raw messages have an
 * empty one. */
typedef struct ak_prefix {
    uint8_t bytes[23];
    uint8_t size;
} ak_prefix;

/* The size of the prefix that a padded message starts, or 0 if it is not that envelope's. It may
 * be more than the message holds. */
AK_INLINE size_t ak_prefix_size(ak_format envelope, ak_view message)
{
    const uint8_t *start = message.bytes;
    if (envelope == AK_FORMAT_SOE)
        return start[0] == 0xc3 && (start[1] == 0x01 || message.size == 1) ? AK_SOE_PREFIX_BYTES
                                                                           : 0;
    if (envelope == AK_FORMAT_CONFLUENT)
        return start[0] == 0 ? AK_CONFLUENT_PREFIX_BYTES : start[0] == 1 ? AK_GUID_PREFIX_BYTES : 0;
    return 0;
}

/* From padded bytes. */
AK_INLINE ak_prefix ak_prefix_at(const uint8_t *start, size_t size)
{
    static const uint8_t keep[48] = {255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255,
                                     255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255};
    ak_prefix prefix;
    for (size_t at = 0; at < sizeof prefix; at += 8)
        ak_store64((uint8_t *)&prefix + at,
                   (ak_load64(start + at) & ak_load64(keep + 24 - size + at)) |
                       (at == 16 ? size << 56 : 0));
    return prefix;
}

AK_INLINE bool ak_prefix_equal(const ak_prefix *a, const ak_prefix *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

AK_INLINE bool ak_prefix_has_fingerprint(const ak_prefix *prefix)
{
    return prefix->bytes[0] == 0xc3;
}

ak_prefix ak_prefix_of_fingerprint(uint64_t fingerprint);
ak_prefix ak_prefix_of_id(const ak_schema_id *id);
/* The same for an id that the user may not have given. */
ak_status ak_prefix_for_writing(const ak_schema_id *id, ak_prefix *prefix, ak_error *error);
/* Adds the message indexes that follow an id before a Protobuf message. */
ak_status ak_prefix_add_indexes(ak_prefix *prefix, ak_view indexes, ak_error *error);
uint64_t ak_prefix_fingerprint(const ak_prefix *prefix);
ak_schema_id ak_prefix_id(const ak_prefix *prefix);

/* Says why a message has no whole prefix of this envelope, and what it looks like instead. */
ak_status ak_refuse_envelope(ak_format envelope, ak_view message, ak_error *error);

/* A table from prefixes to pointers that are not NULL. Zeroed, it is empty. */
typedef struct ak_prefix_table {
    struct ak_prefix_slot {
        ak_prefix prefix;
        void *value;
    } * slots;
    size_t mask;
    size_t count;
} ak_prefix_table;

void *ak_prefix_table_get(const ak_prefix_table *table, const ak_prefix *prefix);
/* Returns false if memory runs out. */
bool ak_prefix_table_put(ak_prefix_table *table, const ak_prefix *prefix, void *value);
void ak_prefix_table_clear(ak_prefix_table *table);

#endif
