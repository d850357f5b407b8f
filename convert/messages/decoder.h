/* The parallel half of reading messages: from a batch's frames to a run for each message. */
#ifndef AK_CONVERT_MESSAGES_DECODER_H
#define AK_CONVERT_MESSAGES_DECODER_H

#include "convert/json/record.h"
#include "convert/messages/opener.h"
#include "convert/proto/decode.h"
#include "schema/plans.h"
#include "soe/frame.h"

typedef struct ak_message_decoder {
    ak_decoder decoder;
    ak_opener opener;
    ak_framing_kind framing;
    uint64_t offset; /* of `raw` in the input */
    ak_buffer frames;
    size_t next_frame;
    const ak_resolution *bare_protobuf;
    ak_proto_decoder protobuf;
    ak_parser json;
    ak_plans json_plans;
    ak_buffer payload;   /* a copy of one that lay where its record will */
    uint64_t text_ahead; /* of this part */
} ak_message_decoder;

/* Readies the batch for frames. NULL if memory runs out. */
ak_message_decoder *ak_message_decoder_start(ak_batch *batch, const ak_reading *reading,
                                             ak_format envelope);

#endif
