#include "convert/weigh/weights.h"

const ak_codec *const ak_container_codecs[AK_CONTAINER_CODECS] = {
    &ak_codec_null,      &ak_codec_snappy, &ak_codec_deflate,
    &ak_codec_zstandard, &ak_codec_bzip2,  &ak_codec_xz};
const ak_codec *const ak_message_codecs[AK_MESSAGE_CODECS] = {&ak_codec_snappy, &ak_codec_deflate,
                                                              &ak_codec_zstandard};

void ak_weights_add(ak_weights *sum, const ak_weights *more)
{
    sum->records += more->records;
    sum->batches += more->batches;
    for (size_t format = 0; format < AK_WEIGHED_FORMATS; format++) {
        ak_format_weight *weight = &sum->formats[format];
        weight->bytes += more->formats[format].bytes;
        for (size_t codec = 0; codec < AK_MESSAGE_CODECS; codec++) {
            weight->alone_bytes[codec] += more->formats[format].alone_bytes[codec];
            weight->batched_bytes[codec] += more->formats[format].batched_bytes[codec];
        }
    }
    for (size_t codec = 0; codec < AK_CONTAINER_CODECS; codec++)
        sum->container_bytes[codec] += more->container_bytes[codec];
}
