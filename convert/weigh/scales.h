/* Weighing the records of one block in every format and codec. */
#ifndef AK_CONVERT_WEIGH_SCALES_H
#define AK_CONVERT_WEIGH_SCALES_H

#include "convert/json/print_plan.h"
#include "convert/proto/encode.h"
#include "convert/weigh/ledger.h"
#include "schema/plans.h"

/* One thread's working space. Zeroed but for the first two members, it is ready. */
typedef struct ak_scales {
    const ak_limits *limits;
    const ak_dialect *dialect;

    ak_plans print_plans;
    ak_printer printer;
    ak_proto_encoder protobuf;
    ak_codec_state container_packers[AK_CONTAINER_CODECS];
    ak_codec_state message_packers[AK_MESSAGE_CODECS];
    ak_buffer records;  /* of ak_view */
    ak_buffer messages; /* the records in one format, back to back */
    ak_buffer packed;
} ak_scales;

typedef struct ak_weighing {
    ak_weights weights;
    ak_fault no_protobuf; /* if its status is set, the first record that Protobuf cannot hold */
    uint64_t replaced_sequences;
} ak_weighing;

/* The group's records are checked, and its lane is their ledger. Adds to `weighing`, and to
 * `field_bytes`, which lies beside the ledger's fields. */
ak_status ak_scales_weigh(ak_scales *scales, const ak_group *group, ak_weighing *weighing,
                          uint64_t *field_bytes, ak_error *error);
void ak_scales_clear(ak_scales *scales);

#endif
