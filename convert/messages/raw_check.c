/* Noticing raw input that is really in an envelope. */
#include "convert/messages/opener.h"

/* The byte after a record of the user's schema at `in`, or NULL. */
static const uint8_t *record_end(const ak_reading *reading, const uint8_t *in, const uint8_t *end,
                                 bool *ran_out)
{
    ak_fault ignored;
    ak_walk walk = {.end = end, .limits = &reading->options.limits, .fault = &ignored};
    const uint8_t *after = ak_walk_record(&walk, reading->options.schema->root, in);
    *ran_out = walk.ran_out;
    return after;
}

typedef enum likeness { UNLIKE, LIKE_SO_FAR, ALIKE } likeness;

static likeness like_own_single_object(const ak_reading *reading, ak_view bytes)
{
    uint64_t fingerprint;
    ak_error ignored;
    if (bytes.size == 0 || bytes.bytes[0] != 0xc3 ||
        ak_schema_fingerprint(reading->options.schema, &fingerprint, &ignored))
        return UNLIKE;
    ak_prefix own = ak_prefix_of_fingerprint(fingerprint);
    return memcmp(bytes.bytes, own.bytes, ak_min(bytes.size, own.size)) != 0 ? UNLIKE
           : bytes.size < own.size                                           ? LIKE_SO_FAR
                                                                             : ALIKE;
}

/* Whether all of it reads as Confluent messages, with ids that a registry could have given. */
static likeness like_confluent(const ak_reading *reading, ak_view bytes, bool ended)
{
    enum { CONVINCING = 16 };
    const uint8_t *end = bytes.bytes + bytes.size;
    size_t count = 0;
    bool ran_out;
    for (const uint8_t *in = bytes.bytes; in < end; count++) {
        ran_out = end - in < AK_CONFLUENT_PREFIX_BYTES;
        if (in[0] || (end - in > 1 && in[1]) || (!ran_out && ak_load32(in + 1) == 0))
            return UNLIKE;
        if (ran_out || !(in = record_end(reading, in + AK_CONFLUENT_PREFIX_BYTES, end, &ran_out)))
            return !ran_out || ended ? UNLIKE : count < CONVINCING ? LIKE_SO_FAR : ALIKE;
    }
    return count ? ALIKE : UNLIKE;
}

static ak_status refuse_single_object(ak_error *error)
{
    return ak_error_set(error, AK_BAD_DATA,
                        "this is not raw Avro: it starts with the ten-byte prefix of a "
                        "single-object message of this schema; use --from soe");
}

static ak_status refuse_confluent(ak_view bytes, const char *verdict, ak_error *error)
{
    ak_prefix prefix = ak_prefix_at(bytes.bytes, AK_CONFLUENT_PREFIX_BYTES);
    ak_schema_id id = ak_prefix_id(&prefix);
    return ak_error_set(error, AK_BAD_DATA,
                        "%s: it seems to start with Confluent's five-byte prefix, for schema id "
                        "%s; use --from confluent",
                        verdict, ak_schema_id_format(&id).text);
}

ak_status ak_check_raw_message(const ak_reading *reading, ak_view message, ak_error *error)
{
    bool ran_out;
    const uint8_t *end = message.bytes + message.size;
    if (like_own_single_object(reading, message) == ALIKE)
        return refuse_single_object(error);
    if (message.size < AK_CONFLUENT_PREFIX_BYTES || message.bytes[0] ||
        record_end(reading, message.bytes, end, &ran_out) == end ||
        (message.bytes[1] &&
         record_end(reading, message.bytes + AK_CONFLUENT_PREFIX_BYTES, end, &ran_out) != end))
        return AK_OK;
    return refuse_confluent(message, "the message is not one raw record", error);
}

ak_status ak_check_raw_stream(const ak_reading *reading, ak_view start, bool ended, bool *undecided,
                              ak_error *error)
{
    bool ran_out;
    const uint8_t *end = start.bytes + start.size;
    likeness single_object = like_own_single_object(reading, start);
    likeness confluent = like_confluent(reading, start, ended);
    *undecided = !ended && (single_object == LIKE_SO_FAR || confluent == LIKE_SO_FAR);
    if (single_object == ALIKE)
        return refuse_single_object(error);
    if (confluent != ALIKE || record_end(reading, start.bytes, end, &ran_out) == end)
        return AK_OK;
    return refuse_confluent(start, "this is unlikely to be raw Avro", error);
}
