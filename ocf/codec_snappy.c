/* Snappy, followed by the big-endian CRC-32 of the uncompressed bytes. */
#include "ocf/codec.h"

#include "ocf/snappy_bridge.h"
#include <libdeflate.h>
#include <snappy-c.h>

enum {
    CHECKSUM_BYTES = 4,
    /* The densest element copies 64 bytes and takes 3. */
    MOST_GROWTH = 22,
};

static uint32_t checksum_of(const uint8_t *bytes, size_t size)
{
    return __builtin_bswap32(libdeflate_crc32(0, bytes, size));
}

static bool compress(ak_codec_state *state, int level, ak_view in, ak_buffer *out)
{
    (void)state;
    (void)level;
    size_t size = snappy_max_compressed_length(in.size);
    if (!ak_buffer_reserve(out, size + CHECKSUM_BYTES) ||
        !ak_snappy_compress((const char *)in.bytes, in.size, (char *)ak_buffer_end(out), &size))
        return false;
    out->size += size;
    uint32_t checksum = checksum_of(in.bytes, in.size);
    ak_buffer_append(out, &checksum, CHECKSUM_BYTES);
    return true;
}

static ak_status decompress(ak_codec_state *state, ak_view in, size_t most, ak_buffer *out,
                            ak_error *error)
{
    (void)state;
    const char *packed = (const char *)in.bytes;
    size_t packed_size = in.size - CHECKSUM_BYTES;
    size_t size;
    if (in.size < CHECKSUM_BYTES || snappy_uncompressed_length(packed, packed_size, &size))
        return ak_error_set(error, AK_BAD_DATA, "it is too short, or its length is unreadable");
    if (size > most)
        return AK_OVER_LIMIT;
    if (size > MOST_GROWTH * packed_size)
        return ak_error_set(error, AK_BAD_DATA, "it claims more bytes than it could hold");
    if (!ak_buffer_reserve(out, size))
        return AK_NO_MEMORY;
    if (snappy_uncompress(packed, packed_size, (char *)ak_buffer_end(out), &size))
        return ak_error_set(error, AK_BAD_DATA, "it does not decompress");
    if (checksum_of(ak_buffer_end(out), size) != ak_load32(in.bytes + packed_size))
        return ak_error_set(error, AK_BAD_DATA, "its CRC-32 checksum does not match");
    out->size += size;
    return AK_OK;
}

const ak_codec ak_codec_snappy = {"snappy", true, 0, 0, 0, compress, decompress, NULL};
