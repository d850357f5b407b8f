/* From a message's envelope to its schema. Each thread has its own opener, which remembers what
 * the resolver said and so takes no lock for a prefix that it has met. */
#ifndef AK_CONVERT_MESSAGES_OPENER_H
#define AK_CONVERT_MESSAGES_OPENER_H

#include "convert/resolver.h"
#include "schema/cutter.h"

typedef struct ak_opener {
    const ak_reading *reading;
    ak_format envelope;
    uint64_t read_at_ms; /* as for ak_resolver_look_up */
    ak_prefix last_prefix;
    const ak_resolution *last;
    bool id_met;
    ak_prefix_table known;
} ak_opener;

/* Checks that messages can be read so, and finds what bare Protobuf is, or else gives NULL. */
ak_status ak_messages_prepare(const ak_reading *reading, ak_format envelope,
                              const ak_resolution **bare_protobuf, ak_error *error);

/* Where the user's schema is to stand for the first Confluent id, and the padded message has one,
 * it takes that id. */
ak_status ak_opener_assume_id(ak_opener *opener, ak_view message, ak_error *error);

ak_status ak_opener_look_up(ak_opener *opener, const ak_prefix *prefix, ak_error *error);

/* Resolves the message indexes after the last prefix, a Protobuf id, and adds them to its size. */
ak_status ak_opener_follow_indexes(ak_opener *opener, ak_view message, size_t *prefix_size,
                                   const ak_resolution **resolution, ak_error *error);

/* For a padded message with a whole prefix of that size. */
AK_INLINE ak_status ak_opener_resolve(ak_opener *opener, const uint8_t *message, size_t prefix_size,
                                      const ak_resolution **resolution, ak_error *error)
{
    ak_prefix prefix = ak_prefix_at(message, prefix_size);
    ak_status status = ak_prefix_equal(&prefix, &opener->last_prefix)
                           ? AK_OK
                           : ak_opener_look_up(opener, &prefix, error);
    *resolution = opener->last;
    return status;
}

/* Confluent's serializers write a top-level bytes with no length. */
AK_INLINE bool ak_payload_is_bare_bytes(ak_format envelope, const ak_schema *schema)
{
    return envelope == AK_FORMAT_CONFLUENT && schema->root->kind == AK_BYTES;
}

/* raw_check.c. These refuse raw input that is really in an envelope, which other tools read as
 * records of zeros. One takes a whole message, and the other the start of an unframed stream, of
 * which it may need to see more. */
ak_status ak_check_raw_message(const ak_reading *reading, ak_view message, ak_error *error);
ak_status ak_check_raw_stream(const ak_reading *reading, ak_view start, bool ended, bool *undecided,
                              ak_error *error);

#endif
