/* The sink that writes each record as a message. */
#include "base/varint.h"
#include "convert/messages/opener.h"
#include "schema/plans.h"
#include "schema/writer.h"
#include "soe/frame.h"
#include <stdlib.h>

typedef struct message_sink {
    ak_sink sink;
    ak_message_options options;
    /* The rest is for the ordered step, which also makes registering follow the input's order. */
    ak_plans prefixes;
    ak_schema *sole_schema; /* that the given id stands for */
    bool wrote_any;
    bool wrote_open_ended;
} message_sink;

typedef struct message_encoder {
    ak_encoder encoder;
    ak_buffer prefixes; /* one for each run */
    ak_buffer scratch;
} message_encoder;

static void free_encoder(ak_encoder *encoder)
{
    ak_buffer_clear(&((message_encoder *)encoder)->prefixes);
    ak_buffer_clear(&((message_encoder *)encoder)->scratch);
    free(encoder);
}

/* Messages under the wrong id would be misread for ever, so a registry, if there is one, is asked.
 */
static ak_status check_given_id(message_sink *self, const ak_schema *schema, ak_error *error)
{
    const ak_message_options *options = &self->options;
    const ak_schema *meant = self->sole_schema;
    if (!meant && options->resolver && options->resolver->options.registry.url &&
        ak_resolve_id(options->resolver, &options->id, &meant, error))
        return error->status;
    if (meant && ak_schema_check_alike(schema, meant, error))
        return ak_error_prefix(error, "schema id %s stands for another schema than this record's: ",
                               ak_schema_id_format(&options->id).text);
    if (!self->sole_schema)
        self->sole_schema = ak_schema_share(schema);
    return AK_OK;
}

static ak_status make_prefix(message_sink *self, const ak_schema *schema, ak_prefix *prefix,
                             ak_error *error)
{
    const ak_message_options *options = &self->options;
    ak_status status;
    if (options->envelope == AK_FORMAT_SOE) {
        uint64_t fingerprint;
        if (!(status = ak_schema_fingerprint(schema, &fingerprint, error)))
            *prefix = ak_prefix_of_fingerprint(fingerprint);
        return status;
    }
    ak_schema_id id = options->id;
    if (options->subject)
        status = ak_resolver_find_id(options->resolver, options->subject, schema,
                                     options->registers, &id, error);
    else if (id.size)
        status = check_given_id(self, schema, error);
    else
        status = ak_error_set(
            error, AK_BAD_USAGE,
            "Confluent messages need a schema id: give --schema-id, or --subject and a registry");
    if (!status)
        *prefix = ak_prefix_of_id(&id);
    return status;
}

static void *new_prefix(ak_arena *arena, const ak_schema *schema, const void *options)
{
    (void)schema, (void)options;
    return ak_arena_take(arena, 1, sizeof(ak_prefix));
}

static ak_status choose_prefix(message_sink *self, const ak_run *run, ak_prefix *prefix,
                               ak_error *error)
{
    const ak_message_options *options = &self->options;
    *prefix = (ak_prefix){0};
    if (options->envelope == AK_FORMAT_RAW || run->tombstone)
        return AK_OK;
    bool same_envelope =
        (run->prefix_size == AK_SOE_PREFIX_BYTES) == (options->envelope == AK_FORMAT_SOE);
    if (run->prefix_size && same_envelope && !options->subject && !options->id.size) {
        *prefix = ak_prefix_at(ak_run_view(run).bytes - run->prefix_size, run->prefix_size);
        return AK_OK;
    }
    ak_prefix *known = ak_plans_get(&self->prefixes, run->schema, new_prefix, NULL);
    if (!known)
        return ak_error_no_memory(error);
    ak_status status = known->size ? AK_OK : make_prefix(self, run->schema, known, error);
    *prefix = *known;
    return status;
}

static ak_status check_framing(message_sink *self, const ak_run *run, ak_error *error)
{
    const ak_message_options *options = &self->options;
    if (run->tombstone && options->framing.kind != AK_FRAMING_LEN32)
        return ak_error_set(
            error, AK_BAD_DATA,
            "only --out-framing len32 can hold a tombstone; --skip-tombstones leaves them out");
    if (options->framing.kind != AK_FRAMING_NONE)
        return AK_OK;
    bool open_ended = !run->schema || ak_payload_is_bare_bytes(options->envelope, run->schema);
    bool vanishes = options->envelope == AK_FORMAT_RAW && run->size == 0;
    if (vanishes || self->wrote_open_ended || (open_ended && (self->wrote_any || run->count > 1)))
        return ak_error_set(
            error, AK_BAD_USAGE,
            "these messages do not show where they end, so they need --out-framing");
    self->wrote_any = true;
    self->wrote_open_ended = open_ended;
    return AK_OK;
}

static void choose_prefixes(ak_sink *sink, ak_batch *batch)
{
    message_sink *self = (message_sink *)sink;
    message_encoder *encoder = ak_batch_encoder(batch, free_encoder, sizeof *encoder);
    size_t count = ak_batch_run_count(batch);
    if (!encoder || !ak_buffer_reserve(&encoder->prefixes, count * sizeof(ak_prefix))) {
        ak_error_no_memory(&batch->fault.error);
        ak_batch_drop_from(batch, 0);
        return;
    }
    ak_error error;
    for (size_t i = 0; i < count; i++) {
        const ak_run *run = ak_batch_run(batch, i);
        if (check_framing(self, run, &error) ||
            choose_prefix(self, run, &AK_ITEMS(encoder->prefixes, ak_prefix)[i], &error)) {
            ak_batch_fail_at(batch, i, &error);
            return;
        }
    }
}

/* Returns how many of the run's records it wrote. */
static uint64_t write_run(const message_sink *self, message_encoder *encoder, ak_batch *batch,
                          const ak_run *run, const ak_prefix *prefix, ak_error *error)
{
    if (run->tombstone) {
        ak_frame_write_tombstone(&batch->out);
        return 1;
    }
    bool bare = run->schema && ak_payload_is_bare_bytes(self->options.envelope, run->schema);
    const uint8_t *in = ak_run_view(run).bytes;
    for (uint64_t i = 0; i < run->count; i++) {
        ak_view body = {in, run->schema ? ak_run_marks(batch, run)[i].size : run->size};
        in += body.size;
        if (bare)
            ak_take_sized(body.bytes, in, &body);
        if (ak_frame_write(&batch->out, &self->options.framing,
                           (ak_view){prefix->bytes, prefix->size}, body, &encoder->scratch, error))
            return i;
    }
    return run->count;
}

static void write_messages(const ak_sink *sink, ak_batch *batch)
{
    message_encoder *encoder = (message_encoder *)batch->encoder;
    ak_error error;
    for (size_t i = 0; i < ak_batch_run_count(batch); i++) {
        ak_run *run = ak_batch_run(batch, i);
        uint64_t written = write_run((const message_sink *)sink, encoder, batch, run,
                                     &AK_ITEMS(encoder->prefixes, ak_prefix)[i], &error);
        if (written < run->count) {
            run->records_before += written;
            ak_batch_fail_at(batch, i, &error);
        }
    }
}

static void free_sink(ak_sink *sink)
{
    ak_plans_clear(&((message_sink *)sink)->prefixes);
    ak_schema_free(((message_sink *)sink)->sole_schema);
    free(sink);
}

ak_status ak_sink_new_messages(ak_output *output, const ak_message_options *options, ak_sink **sink,
                               ak_error *error)
{
    if (options->subject && !(options->resolver && options->resolver->options.registry.url))
        return ak_error_set(error, AK_BAD_USAGE,
                            "--subject needs a registry: give its URL with -r");
    message_sink *self = malloc(sizeof *self);
    if (!self)
        return ak_error_no_memory(error);
    *self = (message_sink){
        .sink = {choose_prefixes, write_messages, ak_sink_write_out, NULL, free_sink,
                 .need = AK_NEED_MARKS, .takes_opaque = options->envelope == AK_FORMAT_RAW,
                 .output = output},
        .options = *options,
    };
    if (self->options.framing.kind == AK_FRAMING_DEFAULT)
        self->options.framing.kind = AK_FRAMING_NONE;
    *sink = &self->sink;
    return AK_OK;
}
