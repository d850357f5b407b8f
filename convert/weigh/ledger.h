/* The records of one schema: how to encode them, and what they have weighed so far. */
#ifndef AK_CONVERT_WEIGH_LEDGER_H
#define AK_CONVERT_WEIGH_LEDGER_H

#include "convert/proto/link.h"
#include "convert/weigh/fields.h"
#include "convert/weigh/weights.h"
#include "ocf/metadata.h"
#include "ocf/regroup.h"
#include "soe/envelope.h"

typedef struct ak_ledger {
    /* These never change, so every thread may read them. */
    ak_schema *schema;
    uint64_t fingerprint;
    ak_prefix prefixes[AK_WEIGHED_FORMATS];
    const ak_proto_message *message;
    const ak_link *link; /* NULL if the schema has no Protobuf form */
    ak_buffer fields;    /* of ak_weighed_field */
    uint64_t canonical_bytes;
    ak_arena arena;

    /* For the ordered step before the weighing. */
    ak_regrouper regrouper;
    struct ak_ledger *next;

    /* For the ordered step after it, as are the fields' sums. */
    ak_weights weights;
    uint64_t descriptor_bytes;
    /* If its status is set, why that figure is missing. */
    ak_error no_protobuf;
    ak_error no_descriptor;
} ak_ledger;

/* It starts with the weight of the containers' headers, which hold this metadata. */
ak_status ak_ledger_new(const ak_schema *schema, const ak_metadata *metadata,
                        const ak_limits *limits, ak_ledger **ledger, ak_error *error);
void ak_ledger_free(ak_ledger *ledger);

#endif
