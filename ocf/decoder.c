#include "ocf/decoder.h"

#include <stdlib.h>

enum {
    LARGE_BYTES = 4 << 20,
    LARGE_RECORDS = 1 << 18,
    SLICE_RECORDS = 1 << 14,
};

typedef struct slice {
    size_t size;
    uint64_t count;
} slice;

/* Gives the run its bytes: those in `raw`, or their decompression. */
static bool open_block(ak_ocf_decoder *self, ak_batch *batch, const ak_block *block, ak_run *run)
{
    const ak_header *header = self->header;
    const ak_limits *limits = &self->reading->options.limits;
    ak_error *error = &batch->fault.error;
    run->home = &batch->raw;
    run->start = block->start;
    run->size = block->size;
    if (header->codec == &ak_codec_null || block->size == 0)
        return true;
    if (!header->codec)
        return !ak_error_set(error, AK_BAD_DATA, "unknown codec \"%s\"; there are " AK_CODEC_NAMES,
                             ak_excerpt_of(header->codec_name).text);
    ak_view packed = ak_run_view(run);
    run->home = &batch->data;
    run->start = batch->data.size;
    if (ak_codec_decompress(header->codec, &self->codec, packed, limits, &batch->data, error))
        return false;
    run->size = batch->data.size - run->start;
    return !ak_block_check_count(block->count, run->size, header->schema, limits, error);
}

/* Checks the whole block, since nothing of a bad one may come out, and notes where to cut it. */
static bool plan_slices(ak_ocf_decoder *self, ak_batch *batch, const ak_run *run, ak_checks checks)
{
    ak_walk walk = ak_run_walk(batch, run, &self->reading->options.limits, checks);
    const uint8_t *in = ak_run_view(run).bytes;
    slice next = {0};
    for (uint64_t record = 1; record <= run->count; record++) {
        const uint8_t *after = ak_walk_record(&walk, run->schema->root, in);
        if (!after) {
            ak_run_place_fault(batch, run, record);
            return false;
        }
        next = (slice){next.size + (size_t)(after - in), next.count + 1};
        in = after;
        if (next.size >= AK_BATCH_BYTES || next.count == SLICE_RECORDS ||
            ak_text_ahead(self->reading, run->schema, next.count) >= AK_PART_BYTES ||
            record == run->count) {
            ak_buffer_append(&self->slices, &next, sizeof next);
            next = (slice){0};
        }
    }
    return !ak_buffer_status(&self->slices, &batch->fault.error) &&
           ak_run_check_end(batch, run, in);
}

/* A reject is saved as a block of its own, which makes the file of rejects a container. */
static bool save_reject(ak_decoder *decoder, ak_batch *batch, const ak_run *run, ak_view record)
{
    (void)run;
    ak_ocf_decoder *self = (ak_ocf_decoder *)decoder;
    size_t start = batch->rejected_bytes.size;
    const ak_header *header = self->header;
    ak_block_format format = {header->codec, header->codec->usual_level, {0}};
    memcpy(format.sync, header->sync, AK_SYNC_BYTES);
    if (ak_block_write(&batch->rejected_bytes, &format, &self->codec, record, 1,
                       &batch->fault.error))
        return false;
    batch->rejects_header = ak_buffer_view(&header->bytes);
    ak_batch_add_reject(batch, start);
    return true;
}

/* Adds a run of sound structure, less the records whose content is bad. */
static bool add_without_rejects(ak_ocf_decoder *self, ak_batch *batch, ak_run rest)
{
    ak_walk walk = ak_run_walk(batch, &rest, &self->reading->options.limits, self->reading->checks);
    const uint8_t *in = ak_run_view(&rest).bytes;
    for (uint64_t good = 0; good < rest.count;) {
        ak_view record = {in, ak_run_marks(batch, &rest)[good].size};
        in += record.size;
        if (ak_walk_record(&walk, rest.schema->root, record.bytes)) {
            good++;
            continue;
        }
        ak_run_place_fault(batch, &rest, good + 1);
        ak_run before = rest;
        ak_run_narrow(batch, &before, 0, good);
        ak_batch_add_run(batch, before);
        if (!save_reject(&self->decoder, batch, &rest, record))
            return false;
        batch->progress.records++;
        ak_run_drop_front(&rest, good + 1, before.size + record.size);
        good = 0;
    }
    ak_batch_add_run(batch, rest);
    return true;
}

static ak_checks checks_that_stop(const ak_reading *reading)
{
    return reading->keeps_rejects ? (ak_checks){0} : reading->checks;
}

static bool add_run(ak_ocf_decoder *self, ak_batch *batch, ak_run run)
{
    const ak_reading *reading = self->reading;
    run.records_before = batch->progress.records;
    if ((reading->need == AK_NEED_MARKS || reading->keeps_rejects) &&
        !ak_run_mark(batch, &run, &reading->options.limits, checks_that_stop(reading)))
        return false;
    if (reading->keeps_rejects)
        return add_without_rejects(self, batch, run);
    ak_batch_add_run(batch, run);
    return true;
}

static bool has_slices(const ak_ocf_decoder *self)
{
    return self->next_slice < AK_ITEM_COUNT(self->slices, slice);
}

static bool add_slice(ak_ocf_decoder *self, ak_batch *batch)
{
    slice next = AK_ITEMS(self->slices, slice)[self->next_slice++];
    ak_run run = self->large;
    run.size = next.size;
    run.count = next.count;
    self->large.start += next.size;
    return add_run(self, batch, run);
}

/* Leaves out the records whose content is bad, closing the gaps in place. Returns false if none is
 * left, or if the structure is bad too, since then no record can be trusted. */
static bool salvage_records(const ak_ocf_decoder *self, ak_batch *batch, ak_run *run,
                            ak_checks checks)
{
    ak_fault ignored = {0};
    uint8_t *start = run->home->bytes + run->start;
    ak_walk structure = ak_run_walk(batch, run, &self->reading->options.limits, (ak_checks){0});
    structure.fault = &ignored;
    ak_walk content = structure;
    content.checks = checks;
    const uint8_t *in = start;
    slice kept = {0};
    for (uint64_t record = 0; record < run->count; record++) {
        const uint8_t *after = ak_walk_record(&structure, run->schema->root, in);
        if (!after)
            return false;
        if (ak_walk_record(&content, run->schema->root, in)) {
            memmove(start + kept.size, in, (size_t)(after - in));
            kept = (slice){kept.size + (size_t)(after - in), kept.count + 1};
        }
        in = after;
    }
    if (in != structure.end || kept.count == 0)
        return false;
    run->size = kept.size;
    run->count = kept.count;
    ak_error_append(&batch->fault.error, "; the rest of the block is sound");
    return true;
}

/* Opens and walks the block, and notes any damage. Returns false if it is no good. If only some
 * records are, the run is left open with those; otherwise it is left alone. */
static bool inspect_block(ak_ocf_decoder *self, ak_batch *batch, const ak_block *block,
                          ak_run *salvaged)
{
    ak_run run = *salvaged;
    size_t data = batch->data.size;
    size_t marks = batch->marks.size;
    uint64_t end = block->offset + block->head_size + block->size + AK_SYNC_BYTES;
    ak_checks checks = {.strings = true};
    /* Marking is the quicker walk, but its memory follows the count. */
    /* A codec that we lack is no damage. Only the block's head and marker can then be checked. */
    bool opaque = !self->header->codec;
    bool opened = !opaque && open_block(self, batch, block, &run);
    bool whole =
        opaque || (opened && (run.count < LARGE_RECORDS
                                  ? ak_run_mark(batch, &run, &self->reading->options.limits, checks)
                                  : plan_slices(self, batch, &run, checks)));
    self->slices.size = self->next_slice = 0;
    bool partial = opened && !whole && batch->fault.error.status == AK_BAD_DATA &&
                   salvage_records(self, batch, &run, checks);
    bool good = whole || partial;
    if (partial)
        *salvaged = run;
    else
        batch->data.size = data;
    batch->marks.size = marks;
    if (good) {
        batch->checked.blocks++;
        batch->checked.records += run.count;
        batch->checked.bytes += run.size;
        batch->checked.lacks_checksum |=
            block->size && !ak_block_has_checksum(block, &batch->raw, self->header);
        if (whole && block->bad_marker)
            ak_fault_set(&batch->fault, AK_BAD_DATA,
                         "the sync marker is damaged, but the block before it is whole");
    }
    if (ak_status_blames_data(batch->fault.error.status))
        ak_batch_add_damage(batch, &batch->fault, whole ? end - AK_SYNC_BYTES : block->offset, end,
                            block->count - (good ? run.count : 0));
    return good;
}

static bool add_block(ak_ocf_decoder *self, ak_batch *batch, const ak_block *block)
{
    ak_run run = {self->header->schema, .count = block->count,
                  .records_before = batch->progress.records, .unit = "block",
                  .offset = block->offset};
    if (self->reading->inspects && !inspect_block(self, batch, block, &run))
        return !batch->fault.error.status;
    bool salvaged = run.home;
    if (!salvaged && self->reading->keeps_blocks && self->header->codec) {
        run.codec = self->header->codec;
        run.home = &batch->raw;
        run.start = block->start;
        run.size = block->size;
    }
    /* A block of no records is opened all the same, since a damaged count would hide some. */
    if (self->reading->need == AK_NEED_COUNTS || (run.codec && run.count && run.size)) {
        ak_batch_add_run(batch, run);
        return true;
    }
    run.codec = NULL;
    if (!salvaged && !open_block(self, batch, block, &run)) {
        ak_run_place_fault(batch, &run, 0);
        return false;
    }
    if (run.size < LARGE_BYTES && run.count < LARGE_RECORDS &&
        ak_text_ahead(self->reading, run.schema, run.count) < LARGE_BYTES)
        return add_run(self, batch, run);
    self->slices.size = self->next_slice = 0;
    self->large = run;
    return plan_slices(self, batch, &run, checks_that_stop(self->reading));
}

/* A large block's bytes stay where they are while its slices go out: emptying `data` for the next
 * part does not touch them, and nothing is added to it until the last slice is done. */
static bool decode(ak_decoder *decoder, ak_batch *batch)
{
    ak_ocf_decoder *self = (ak_ocf_decoder *)decoder;
    size_t block_count = AK_ITEM_COUNT(self->blocks, ak_block);
    bool counting = self->reading->need == AK_NEED_COUNTS || self->reading->keeps_blocks;
    while (!has_slices(self) && self->next_block < block_count &&
           batch->data.size < AK_PART_BYTES &&
           (counting || batch->progress.records < LARGE_RECORDS)) {
        if (!add_block(self, batch, &AK_ITEMS(self->blocks, ak_block)[self->next_block++]))
            return false;
    }
    if (has_slices(self) && !add_slice(self, batch))
        return false;
    return has_slices(self) || self->next_block < block_count;
}

static void free_decoder(ak_decoder *decoder)
{
    ak_ocf_decoder *self = (ak_ocf_decoder *)decoder;
    ak_header_free(self->header);
    ak_buffer_clear(&self->blocks);
    ak_buffer_clear(&self->slices);
    ak_codec_state_clear(&self->codec);
    free(self);
}

ak_ocf_decoder *ak_ocf_decoder_start(ak_batch *batch, const ak_reading *reading, ak_header *header)
{
    ak_ocf_decoder *self =
        ak_batch_decoder(batch, &(ak_decoder){decode, free_decoder, save_reject}, sizeof *self);
    if (!self)
        return NULL;
    ak_header *previous = self->header;
    self->header = ak_header_share(header);
    ak_header_free(previous);
    self->reading = reading;
    self->blocks.size = self->next_block = self->slices.size = self->next_slice = 0;
    batch->preamble = ak_header_preamble(header);
    return self;
}
