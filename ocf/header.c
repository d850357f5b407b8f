#include "ocf/header.h"

#include "base/limits.h"
#include "schema/wire.h"
#include <stdlib.h>

enum { FIRST_READ = 4 << 10 };

const ak_meta *ak_meta_find(const ak_meta *meta, size_t count, ak_view key)
{
    while (count--) {
        if (ak_view_equal(meta[count].key, key))
            return &meta[count];
    }
    return NULL;
}

ak_view ak_codec_name_in(const ak_preamble *preamble)
{
    const ak_meta *codec =
        ak_meta_find(preamble->meta, preamble->meta_count, ak_view_of("avro.codec"));
    return codec && codec->value.size ? codec->value : ak_view_of(ak_codec_null.name);
}

bool ak_meta_is_reserved(ak_view key)
{
    return ak_view_starts_with(key, ak_view_of("avro."));
}

/* How the bytes so far look. Once `wanted` or `damaged` is set, the rest does nothing. */
typedef struct scanner {
    const uint8_t *in;
    const uint8_t *end;
    uint64_t wanted; /* more bytes, at least */
    bool damaged;
} scanner;

static bool going(const scanner *scan)
{
    return !scan->wanted && !scan->damaged;
}

static int64_t take_long(scanner *scan)
{
    int64_t value = 0;
    if (!going(scan))
        return 0;
    const uint8_t *after = ak_take_long(scan->in, &value);
    scan->wanted = (after ? after : scan->in + AK_VARINT_MAX_BYTES) > scan->end;
    scan->damaged = !after && !scan->wanted;
    scan->in = after;
    return going(scan) ? value : 0;
}

static ak_view take_bytes(scanner *scan, int64_t size)
{
    ak_view bytes = {scan->in, (size_t)size};
    scan->damaged |= size < 0;
    if (going(scan) && size > scan->end - scan->in)
        scan->wanted = (uint64_t)(size - (scan->end - scan->in));
    if (going(scan))
        scan->in += size;
    return bytes;
}

static scanner scan_header(ak_header *header)
{
    scanner scan = {header->bytes.bytes, ak_buffer_end(&header->bytes), 0, false};
    header->meta.size = 0;
    take_bytes(&scan, AK_OCF_MAGIC_BYTES);
    for (int64_t count; (count = take_long(&scan));) {
        if (count < 0)
            take_long(&scan);
        for (uint64_t left = count < 0 ? -(uint64_t)count : (uint64_t)count; left && going(&scan);
             left--) {
            ak_meta entry;
            entry.key = take_bytes(&scan, take_long(&scan));
            entry.value = take_bytes(&scan, take_long(&scan));
            ak_buffer_append(&header->meta, &entry, sizeof entry);
        }
    }
    header->sync = take_bytes(&scan, AK_SYNC_BYTES).bytes;
    return scan;
}

static ak_status read_bytes(ak_header *header, ak_input *input, const ak_limits *limits,
                            ak_error *error)
{
    ak_buffer *bytes = &header->bytes;
    for (size_t size = FIRST_READ;;) {
        ak_status status = ak_input_gather(input, bytes, size, AK_NO_DEADLINE, error);
        if (status)
            return status;
        scanner scan = scan_header(header);
        if (header->meta.failed)
            return ak_error_no_memory(error);
        if (scan.damaged)
            return ak_error_set(error, AK_BAD_DATA, "the header is damaged");
        if (!scan.wanted)
            return ak_input_unread(input, bytes, (size_t)(scan.in - bytes->bytes), error);
        if (bytes->size + scan.wanted > limits->schema_bytes + FIRST_READ)
            return ak_refuse_schema_size(error, limits, "the header");
        if (ak_input_ended(input))
            return ak_error_set(error, AK_BAD_DATA, "the file is truncated inside its header");
        size = ak_max(bytes->size + scan.wanted + FIRST_READ, 2 * bytes->size);
    }
}

static const ak_meta *entry_of(const ak_header *header, const char *key)
{
    ak_preamble preamble = ak_header_preamble(header);
    return ak_meta_find(preamble.meta, preamble.meta_count, ak_view_of(key));
}

static ak_status interpret(ak_header *header, const ak_limits *limits, const ak_header *earlier,
                           ak_error *error)
{
    ak_preamble preamble = ak_header_preamble(header);
    header->codec_name = ak_codec_name_in(&preamble);
    header->codec = ak_codec_find(header->codec_name);
    const ak_meta *schema = entry_of(header, "avro.schema");
    if (!schema)
        return ak_error_set(error, AK_BAD_DATA, "the header has no schema (avro.schema)");
    if (!earlier || !ak_view_equal(schema->value, entry_of(earlier, "avro.schema")->value))
        return ak_schema_parse(schema->value, AK_LENIENT, limits, &header->schema, error);
    header->schema = ak_schema_share(earlier->schema);
    return AK_OK;
}

ak_status ak_header_read(ak_input *input, const ak_limits *limits, const ak_header *earlier,
                         ak_header **header, ak_error *error)
{
    ak_header *made = calloc(1, sizeof *made);
    if (!made)
        return ak_error_no_memory(error);
    made->owners = 1;
    ak_status status = read_bytes(made, input, limits, error);
    if (!status)
        status = interpret(made, limits, earlier, error);
    if (status)
        ak_header_free(made);
    else
        *header = made;
    return status;
}

ak_header *ak_header_share(ak_header *header)
{
    atomic_fetch_add(&header->owners, 1);
    return header;
}

void ak_header_free(ak_header *header)
{
    if (!header || atomic_fetch_sub(&header->owners, 1) > 1)
        return;
    ak_schema_free(header->schema);
    ak_buffer_clear(&header->bytes);
    ak_buffer_clear(&header->meta);
    free(header);
}

ak_preamble ak_header_preamble(const ak_header *header)
{
    return (ak_preamble){header->schema, AK_ITEMS(header->meta, ak_meta),
                         AK_ITEM_COUNT(header->meta, ak_meta)};
}

static void write_entry(ak_buffer *out, ak_view key, ak_view value)
{
    ak_buffer_append_sized(out, key);
    ak_buffer_append_sized(out, value);
}

void ak_header_write_up_to_marker(ak_buffer *out, const ak_schema *schema, const ak_codec *codec,
                                  const ak_meta *meta, size_t meta_count)
{
    ak_buffer_append_text(out, AK_OCF_MAGIC);
    ak_buffer_append_long(out, (int64_t)meta_count + 2);
    write_entry(out, ak_view_of("avro.schema"), ak_schema_text(schema));
    write_entry(out, ak_view_of("avro.codec"), ak_view_of(codec->name));
    for (size_t i = 0; i < meta_count; i++)
        write_entry(out, meta[i].key, meta[i].value);
    ak_buffer_append_byte(out, 0);
}
