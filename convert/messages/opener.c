#include "convert/messages/opener.h"

ak_status ak_messages_prepare(const ak_reading *reading, ak_format envelope,
                              const ak_resolution **bare_protobuf, ak_error *error)
{
    *bare_protobuf = NULL;
    if (envelope == AK_FORMAT_RAW && !reading->options.schema && !reading->takes_opaque &&
        (reading->need != AK_NEED_COUNTS || reading->options.framing.kind <= AK_FRAMING_NONE))
        return ak_error_set(error, AK_BAD_USAGE,
                            "raw messages do not name their schema: give it with -s");
    return envelope == AK_FORMAT_PROTOBUF
               ? ak_resolver_look_up(reading->options.resolver, &AK_BARE_PROTOBUF, 0, bare_protobuf,
                                     error)
               : AK_OK;
}

ak_status ak_opener_assume_id(ak_opener *opener, ak_view message, ak_error *error)
{
    const ak_source_options *options = &opener->reading->options;
    if (opener->id_met || !options->schema || opener->envelope != AK_FORMAT_CONFLUENT)
        return AK_OK;
    size_t size = message.size ? ak_prefix_size(AK_FORMAT_CONFLUENT, message) : 0;
    if (!(opener->id_met = size && size <= message.size))
        return AK_OK;
    ak_prefix prefix = ak_prefix_at(message.bytes, size);
    return ak_resolver_assume(options->resolver, &prefix, options->schema, error);
}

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

ak_status ak_opener_follow_indexes(ak_opener *opener, ak_view message, size_t *prefix_size,
                                   const ak_resolution **resolution, ak_error *error)
{
    ak_view indexes = {message.bytes + *prefix_size, message.size - *prefix_size};
    ak_prefix prefix = opener->last_prefix;
    if (!(indexes.size = ak_indexes_size(indexes)))
        return ak_error_set(error, AK_BAD_DATA,
                            "the message indexes after the schema id are truncated or malformed");
    *prefix_size += indexes.size;
    if (ak_prefix_add_indexes(&prefix, indexes, error) || ak_opener_look_up(opener, &prefix, error))
        return error->status;
    *resolution = opener->last;
    return AK_OK;
}
