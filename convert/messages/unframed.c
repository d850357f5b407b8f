#include "convert/messages/unframed.h"

#include "base/limits.h"

typedef struct search {
    ak_opener *opener;
    ak_view rest; /* from the message's start */
    bool ended;
    ak_fault *fault;
    size_t size; /* the answer; 0 if the message has not all arrived */
} search;

static ak_status take_rest(search *it)
{
    it->size = it->ended ? it->rest.size : 0;
    return AK_OK;
}

static ak_status take_record(search *it, const ak_schema *schema, size_t prefix_size)
{
    const ak_reading *reading = it->opener->reading;
    /* In raw input bad content is a sign of misreading, so it must show before anything goes out.
     */
    bool wary = prefix_size == 0 && !reading->keeps_rejects;
    ak_walk walk = {.end = it->rest.bytes + it->rest.size,
                    .limits = &reading->options.limits,
                    .checks = wary ? reading->checks : (ak_checks){0},
                    .fault = it->fault};
    const uint8_t *end = ak_walk_record(&walk, schema->root, it->rest.bytes + prefix_size);
    if (end == it->rest.bytes)
        return ak_fault_set(it->fault, AK_BAD_DATA,
                            "this schema's records take no bytes, but the input has some");
    if (end)
        it->size = (size_t)(end - it->rest.bytes);
    else if (walk.claimed > walk.limits->block_bytes && !it->ended)
        ak_refuse_size(&it->fault->error, walk.limits, "the size that a value claims");
    else if (walk.ran_out && !it->ended)
        it->fault->error.status = AK_OK;
    else if (walk.ran_out)
        ak_error_set(&it->fault->error, AK_BAD_DATA,
                     "the input is truncated inside a message, or has another schema or framing");
    return it->fault->error.status;
}

/* Listing fingerprints needs no schema while every later magic has the same fingerprint after it.
 * Any other might be a message or just data, and then the failure to resolve stands. */
static ak_status take_until_same_prefix(search *it)
{
    const uint8_t *after = it->rest.bytes + AK_SOE_PREFIX_BYTES;
    const uint8_t *end = it->rest.bytes + it->rest.size;
    const uint8_t *next = memmem(after, (size_t)(end - after), AK_SOE_MAGIC, 2);
    bool whole = next && end - next >= AK_SOE_PREFIX_BYTES;
    if (whole && memcmp(next, it->rest.bytes, AK_SOE_PREFIX_BYTES) != 0)
        return ak_error_append(&it->fault->error, ". Without it, the next message cannot be found");
    it->fault->error.status = AK_OK;
    it->size = whole ? (size_t)(next - it->rest.bytes) : 0;
    return whole ? AK_OK : take_rest(it);
}

static ak_status take_enveloped(search *it)
{
    ak_opener *opener = it->opener;
    ak_error *error = &it->fault->error;
    size_t size = ak_prefix_size(opener->envelope, it->rest);
    if (size > it->rest.size && !it->ended)
        return AK_OK;
    if (size == 0 || size > it->rest.size)
        return ak_refuse_envelope(opener->envelope, it->rest, error);
    if (!opener->last && ak_opener_assume_id(opener, it->rest, error))
        return error->status;
    const ak_resolution *resolution;
    ak_status status = ak_opener_resolve(opener, it->rest.bytes, size, &resolution, error);
    if (status == AK_BAD_DATA && opener->reading->need == AK_NEED_FINGERPRINTS &&
        size == AK_SOE_PREFIX_BYTES)
        return take_until_same_prefix(it);
    if (status || !resolution)
        return status;
    return resolution->descriptors || resolution->is_json ||
                   ak_payload_is_bare_bytes(opener->envelope, resolution->schema)
               ? take_rest(it)
               : take_record(it, resolution->schema, size);
}

ak_status ak_unframed_split(ak_opener *opener, ak_splitter *splitter, ak_view bytes, bool ended,
                            ak_fault *fault)
{
    const ak_schema *schema = opener->reading->options.schema;
    ak_fault_unplace(fault);
    while (splitter->at < bytes.size) {
        search it = {
            opener, {bytes.bytes + splitter->at, bytes.size - splitter->at}, ended, fault, 0};
        ak_status status = opener->envelope < AK_FORMAT_RAW ? take_enveloped(&it)
                           : opener->envelope == AK_FORMAT_RAW && schema
                               ? take_record(&it, schema, 0)
                               : take_rest(&it);
        if (!status && (it.size ? it.size : it.rest.size) > splitter->limits->block_bytes)
            status = ak_refuse_size(&fault->error, splitter->limits, "the message");
        if (status || it.size == 0)
            return status;
        ak_splitter_add(splitter, splitter->at, it.size, splitter->at + it.size);
    }
    return AK_OK;
}
