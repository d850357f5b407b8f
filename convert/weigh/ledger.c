#include "convert/weigh/ledger.h"

#include "convert/proto/to_schema.h"
#include "fingerprint/canonical.h"
#include <stdlib.h>

/* Every numbered id takes four bytes, so which one it is hardly matters. */
static const ak_schema_id any_id = {{0, 0, 0, 1}, 4};

static ak_status weigh_schema(ak_ledger *self, const ak_metadata *metadata, ak_error *error)
{
    ak_buffer text = {0};
    ak_status status = ak_canonical_write(&text, self->schema, error);
    self->canonical_bytes = text.size;
    for (size_t codec = 0; !status && codec < AK_CONTAINER_CODECS; codec++) {
        text.size = 0;
        ak_header_write_up_to_marker(&text, self->schema, ak_container_codecs[codec],
                                     AK_ITEMS(metadata->entries, ak_meta),
                                     AK_ITEM_COUNT(metadata->entries, ak_meta));
        self->weights.container_bytes[codec] = text.size + AK_SYNC_BYTES;
        status = ak_buffer_status(&text, error);
    }
    ak_buffer_clear(&text);
    return status;
}

/* Only a lack of memory fails: a schema with no Protobuf form is weighed in the other formats. */
static ak_status link_to_protobuf(ak_ledger *self, ak_error *error)
{
    ak_error cause;
    if (!ak_proto_from_schema(&self->arena, self->schema, &self->message, &cause) &&
        !ak_link_compile(&self->arena, self->schema, self->message,
                         (ak_link_rules){.to_proto = true}, &self->link, &cause))
        return AK_OK;
    self->link = NULL;
    ak_error_prefix(&cause, "%s: ", ak_describe(self->schema->root).text);
    self->no_protobuf = self->no_descriptor = cause;
    return cause.status == AK_NO_MEMORY ? ak_error_no_memory(error) : AK_OK;
}

ak_status ak_ledger_new(const ak_schema *schema, const ak_metadata *metadata,
                        const ak_limits *limits, ak_ledger **ledger, ak_error *error)
{
    ak_ledger *self = calloc(1, sizeof *self);
    if (!self)
        return ak_error_no_memory(error);
    self->schema = ak_schema_share(schema);
    self->regrouper =
        (ak_regrouper){.most_bytes = ak_min(AK_USUAL_BLOCK_BYTES, limits->block_bytes),
                       .most_empty_items = limits->empty_items,
                       .file_records = UINT64_MAX,
                       .lane = self};
    if (ak_schema_fingerprint(schema, &self->fingerprint, error) ||
        weigh_schema(self, metadata, error) || link_to_protobuf(self, error) ||
        (!ak_fields_list(&self->fields, &self->arena, schema->root) && ak_error_no_memory(error))) {
        ak_ledger_free(self);
        return error->status;
    }
    self->prefixes[AK_WEIGH_SOE] = ak_prefix_of_fingerprint(self->fingerprint);
    self->prefixes[AK_WEIGH_CONFLUENT] = ak_prefix_of_id(&any_id);
    *ledger = self;
    return AK_OK;
}

void ak_ledger_free(ak_ledger *ledger)
{
    if (!ledger)
        return;
    ak_schema_free(ledger->schema);
    ak_buffer_clear(&ledger->fields);
    ak_buffer_clear(&ledger->regrouper.held);
    ak_arena_clear(&ledger->arena);
    free(ledger);
}
