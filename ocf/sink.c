/* The sink that writes a container file. */
#include "ocf/block.h"
#include "ocf/metadata.h"
#include "ocf/regroup.h"
#include "schema/writer.h"
#include <avrokit/fingerprint.h>
#include <stdlib.h>
#include <unistd.h>

enum { USUAL_BLOCK_BYTES = 128 << 10 };

typedef struct container_sink {
    ak_sink sink;
    ak_block_format format;
    ak_regrouper regrouper;
    ak_metadata metadata;
    ak_schema *schema;
    ak_schema *last_accepted;
    ak_buffer header; /* made by the first batch that knows a schema */
    bool header_written;
    bool told_of_lost_meta;
} container_sink;

typedef struct block_encoder {
    ak_encoder encoder;
    ak_groups groups;
    ak_codec_state codec;
    bool has_header;
} block_encoder;

static void free_encoder(ak_encoder *encoder)
{
    block_encoder *self = (block_encoder *)encoder;
    ak_buffer_clear(&self->groups.list);
    ak_buffer_clear(&self->groups.joined);
    ak_codec_state_clear(&self->codec);
    free(self);
}

static ak_status make_header(container_sink *self, const ak_preamble *input, ak_error *error)
{
    if (ak_metadata_inherit(&self->metadata, input, error))
        return error->status;
    const ak_buffer *entries = &self->metadata.entries;
    ak_header_write(&self->header, self->schema, self->format.codec, AK_ITEMS(*entries, ak_meta),
                    AK_ITEM_COUNT(*entries, ak_meta), self->format.sync);
    return ak_buffer_status(&self->header, error);
}

static ak_status refuse_second_schema(const container_sink *self, const ak_schema *schema,
                                      ak_error *error)
{
    uint64_t first;
    uint64_t second;
    if (ak_schema_fingerprint(self->schema, &first, error) ||
        ak_schema_fingerprint(schema, &second, error))
        return error->status;
    ak_error_prefix(error, "a container holds one schema, but after %s (%s) comes %s (%s): ",
                    ak_describe(self->schema->root).text, ak_fingerprint_format(first).text,
                    ak_describe(schema->root).text, ak_fingerprint_format(second).text);
    return ak_error_append(
        error, first == second ? "; write them to separate files"
                               : "; --reader-schema makes them one, and --to soe keeps both");
}

static ak_status accept_run(container_sink *self, const ak_run *run, ak_error *error)
{
    const ak_schema *schema = run->schema;
    if (!schema || !self->schema)
        return ak_error_set(
            error, AK_BAD_DATA,
            "a container cannot hold a tombstone; --skip-tombstones leaves them out");
    if (schema == self->schema || schema == self->last_accepted)
        return AK_OK;
    if (ak_schema_check_alike(self->schema, schema, error))
        return refuse_second_schema(self, schema, error);
    ak_schema_free(self->last_accepted);
    self->last_accepted = ak_schema_share(schema);
    return AK_OK;
}

static void note_lost_meta(container_sink *self, ak_batch *batch)
{
    const ak_meta *lost = ak_metadata_find_lost(&self->metadata, &batch->preamble);
    if (lost && !self->told_of_lost_meta)
        ak_error_set(&batch->note, AK_OK,
                     "%s: metadata \"%s\" is not kept, since the first input lacks it or has "
                     "another value; choose one with --meta",
                     batch->input_name, ak_excerpt_of(lost->key).text);
    self->told_of_lost_meta |= lost != NULL;
}

static void regroup(ak_sink *sink, ak_batch *batch)
{
    container_sink *self = (container_sink *)sink;
    block_encoder *encoder = ak_batch_encoder(batch, free_encoder, sizeof *encoder);
    if (!encoder)
        return;
    ak_error error;
    if (!self->schema)
        self->schema = ak_schema_share(ak_batch_run_count(batch) ? ak_batch_run(batch, 0)->schema
                                                                 : batch->records_schema);
    encoder->has_header = self->header.size == 0 && self->schema && batch->has_cut;
    bool starved = encoder->has_header && make_header(self, &batch->preamble, &error);
    for (size_t i = 0; i < ak_batch_run_count(batch); i++) {
        if (accept_run(self, ak_batch_run(batch, i), &error))
            ak_batch_fail_at(batch, i, &error);
    }
    note_lost_meta(self, batch);
    self->regrouper.limits = sink->limits;
    if (starved || !ak_regroup(&self->regrouper, batch, &encoder->groups)) {
        ak_error_no_memory(&batch->fault.error);
        encoder->groups.list.size = 0;
        encoder->has_header = false;
    }
}

static void compress_blocks(const ak_sink *sink, ak_batch *batch)
{
    const container_sink *self = (const container_sink *)sink;
    block_encoder *encoder = (block_encoder *)batch->encoder;
    if (!encoder)
        return;
    if (encoder->has_header)
        ak_buffer_append(&batch->out, self->header.bytes, self->header.size);
    for (size_t i = 0; i < AK_ITEM_COUNT(encoder->groups.list, ak_group); i++) {
        const ak_group *group = &AK_ITEMS(encoder->groups.list, ak_group)[i];
        ak_view records = {group->home->bytes + group->start, group->size};
        if (ak_block_write(&batch->out, &self->format, &encoder->codec, records, group->count,
                           &batch->fault.error))
            return;
    }
}

static ak_status write_blocks(ak_sink *sink, const ak_batch *batch, ak_error *error)
{
    ((container_sink *)sink)->header_written |= batch->out.size > 0;
    return ak_sink_write_out(sink, batch, error);
}

/* An output that is still empty needs no mark of failure, since no reader takes it for a file. */
static ak_status finish(ak_sink *sink, ak_status outcome, ak_error *error)
{
    container_sink *self = (container_sink *)sink;
    if (!outcome && !self->header_written)
        return ak_error_set(
            error, AK_BAD_DATA,
            "the input is empty, so no message names a schema for the container; give one with -s");
    if (!outcome || !self->header_written || !ak_output_is_direct(sink->output))
        return AK_OK;
    /* The header's buffer is done with, and has room. */
    self->header.size = 0;
    ak_block_write_failure(&self->header, &self->format);
    return ak_output_write(sink->output, self->header.bytes, self->header.size, error);
}

static void free_sink(ak_sink *sink)
{
    container_sink *self = (container_sink *)sink;
    ak_buffer_clear(&self->regrouper.held);
    ak_metadata_clear(&self->metadata);
    ak_schema_free(self->schema);
    ak_schema_free(self->last_accepted);
    ak_buffer_clear(&self->header);
    free(self);
}

ak_status ak_sink_new_container(ak_output *output, const ak_container_options *options,
                                ak_sink **sink, ak_error *error)
{
    container_sink *self = calloc(1, sizeof *self);
    if (!self)
        return ak_error_no_memory(error);
    self->sink = (ak_sink){regroup,   compress_blocks,       write_blocks,    finish,
                           free_sink, .need = AK_NEED_MARKS, .output = output};
    self->schema = ak_schema_share(options->schema);
    self->regrouper.block_bytes = options->block_bytes ? options->block_bytes : USUAL_BLOCK_BYTES;
    ak_status status = ak_codec_parse(options->codec ? options->codec : ak_codec_snappy.name,
                                      &self->format.codec, &self->format.level, error);
    if (!status)
        status = ak_metadata_choose(&self->metadata, options->meta, options->meta_count, error);
    if (!status && getentropy(self->format.sync, AK_SYNC_BYTES) != 0)
        status = ak_error_from_errno(error, "draw", "a sync marker");
    if (status)
        free_sink(&self->sink);
    else
        *sink = &self->sink;
    return status;
}
