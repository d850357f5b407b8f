/* From an Avro record to a Protobuf message, in one pass. */
#ifndef AK_CONVERT_PROTO_ENCODE_H
#define AK_CONVERT_PROTO_ENCODE_H

#include "convert/proto/link.h"
#include "schema/batch.h"

/* One thread's working space. Zeroed but for the first two members, it is ready. */
typedef struct ak_proto_encoder {
    const ak_limits *limits;
    ak_fault *fault;
    ak_buffer message;
    uint64_t dropped_fields;

    const uint8_t *end; /* of the record */
    const uint8_t *room_end;
    /* A length gets one byte before its size is known. Widening a long one at once would move the
     * innermost bytes again at every level, so those are all widened together at the end. */
    ak_buffer late_lengths;
    size_t late_bytes;
    ak_buffer oneofs; /* for each oneof of each message under way, the member that is set */
} ak_proto_encoder;

/* Replaces `message` with that of a record which has been checked, or fails with the fault's cause
 * and path set. */
bool ak_proto_encode(ak_proto_encoder *encoder, const ak_link *link, ak_view record);
void ak_proto_encoder_clear(ak_proto_encoder *encoder);

#endif
