#include "convert/messages/opener.h"

ak_status ak_opener_look_up(ak_opener *opener, const ak_prefix *prefix, ak_error *error)
{
    const ak_resolution *resolution = ak_prefix_table_get(&opener->known, prefix);
    if (!resolution) {
        if (ak_resolver_look_up(opener->reading->options.resolver, prefix, opener->read_at_ms,
                                &resolution, error))
            return error->status;
        if (!ak_prefix_table_put(&opener->known, prefix, (void *)resolution))
            return ak_error_no_memory(error);
    }
    opener->last_prefix = *prefix;
    opener->last = resolution;
    return AK_OK;
}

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

/* Whether all of a stream reads as Confluent messages, with ids that a registry could have given.
 */
static bool reads_as_confluent(const ak_reading *reading, ak_view bytes, bool ended)
{
    const uint8_t *end = bytes.bytes + bytes.size;
    const uint8_t *in = bytes.bytes;
    for (bool ran_out; in < end;) {
        bool first = in == bytes.bytes;
        if (end - in < AK_CONFLUENT_PREFIX_BYTES)
            return !ended && !first;
        if (in[0] || in[1] || ak_load32(in + 1) == 0)
            return false;
        if (!(in = record_end(reading, in + AK_CONFLUENT_PREFIX_BYTES, end, &ran_out)))
            return ran_out && !ended && !first;
    }
    return true;
}

ak_status ak_refuse_hidden_envelope(const ak_reading *reading, ak_view bytes, bool framed,
                                    bool ended, ak_error *error)
{
    uint64_t fingerprint;
    if (bytes.size >= AK_SOE_PREFIX_BYTES && ak_prefix_size(AK_FORMAT_SOE, bytes)) {
        if (ak_schema_fingerprint(reading->options.schema, &fingerprint, error))
            return error->status;
        if (ak_load64(bytes.bytes + 2) == fingerprint)
            return ak_error_set(
                error, AK_BAD_DATA,
                "this is not raw Avro: it starts with the ten-byte prefix of a single-object "
                "message of this schema; use --from soe");
    }
    if (bytes.size < AK_CONFLUENT_PREFIX_BYTES || bytes.bytes[0] != 0)
        return AK_OK;
    bool ran_out;
    const uint8_t *end = bytes.bytes + bytes.size;
    if (record_end(reading, bytes.bytes, end, &ran_out) == end ||
        (framed
             ? record_end(reading, bytes.bytes + AK_CONFLUENT_PREFIX_BYTES, end, &ran_out) != end &&
                   bytes.bytes[1]
             : !reads_as_confluent(reading, bytes, ended)))
        return AK_OK;
    ak_prefix prefix = ak_prefix_at(bytes.bytes, AK_CONFLUENT_PREFIX_BYTES);
    ak_schema_id id = ak_prefix_id(&prefix);
    return ak_error_set(error, AK_BAD_DATA,
                        "%s: it seems to start with Confluent's five-byte prefix, for schema id "
                        "%s; use --from confluent",
                        framed ? "the message is not one raw record"
                               : "this is unlikely to be raw Avro",
                        ak_schema_id_format(&id).text);
}
