/* What is weighed, and the sums. */
#ifndef AK_CONVERT_WEIGH_WEIGHTS_H
#define AK_CONVERT_WEIGH_WEIGHTS_H

#include "ocf/codec.h"

typedef enum ak_weighed_format {
    AK_WEIGH_JSON,
    AK_WEIGH_AVRO,
    AK_WEIGH_SOE,
    AK_WEIGH_CONFLUENT,
    AK_WEIGH_PROTOBUF,
    AK_WEIGHED_FORMATS
} ak_weighed_format;

/* Containers are weighed in every codec. Messages are weighed in the few that brokers offer, since
 * bzip2 and xz take far longer to set up than a record takes to compress. */
enum { AK_CONTAINER_CODECS = 6, AK_MESSAGE_CODECS = 3 };
extern const ak_codec *const ak_container_codecs[AK_CONTAINER_CODECS];
extern const ak_codec *const ak_message_codecs[AK_MESSAGE_CODECS];

typedef struct ak_format_weight {
    uint64_t bytes;
    uint64_t alone_bytes[AK_MESSAGE_CODECS];
    uint64_t batched_bytes[AK_MESSAGE_CODECS];
} ak_format_weight;

typedef struct ak_weights {
    uint64_t records;
    uint64_t batches;
    ak_format_weight formats[AK_WEIGHED_FORMATS];
    uint64_t container_bytes[AK_CONTAINER_CODECS];
} ak_weights;

void ak_weights_add(ak_weights *sum, const ak_weights *more);

#endif
