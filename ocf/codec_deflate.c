/* Raw deflate. Bytes after the stream are ignored: Python leaves part of a zlib trailer there. */
#include "ocf/codec.h"

#include <libdeflate.h>
#define ZLIB_CONST
#include <zlib.h>

enum {
    /* libdeflate must start again when its room runs out, so it gets only so much. */
    LARGEST_GUESS = 64 << 20,
    BETWEEN_DEFLATE_BLOCKS = 128, /* in z_stream's data_type */
};

static bool compress_block(ak_codec_state *state, int level, ak_view in, ak_buffer *out)
{
    if (!state->compressor && !(state->compressor = libdeflate_alloc_compressor(level)))
        return false;
    size_t room = libdeflate_deflate_compress_bound(state->compressor, in.size);
    if (!ak_buffer_reserve(out, room))
        return false;
    size_t size =
        libdeflate_deflate_compress(state->compressor, in.bytes, in.size, ak_buffer_end(out), room);
    out->size += size;
    return size != 0;
}

/* Slower, but it can grow its output, and takes a stream that was flushed and never finished. */
static ak_status inflate_with_zlib(ak_view in, size_t most, ak_buffer *out, ak_error *error)
{
    z_stream zlib = {.next_in = in.bytes, .avail_in = (uInt)in.size};
    if (inflateInit2(&zlib, -MAX_WBITS) != Z_OK)
        return AK_NO_MEMORY;
    size_t start = out->size;
    size_t room;
    ak_status status;
    int result = Z_OK;
    while (!(status = ak_codec_room(out, start, most, &room))) {
        zlib.next_out = ak_buffer_end(out);
        zlib.avail_out = (uInt)room;
        result = inflate(&zlib, Z_SYNC_FLUSH);
        ak_buffer_end_at(out, zlib.next_out);
        if (result != Z_OK || zlib.avail_out ||
            (!zlib.avail_in && zlib.data_type & BETWEEN_DEFLATE_BLOCKS))
            break;
    }
    bool flushed = result == Z_OK && zlib.data_type & BETWEEN_DEFLATE_BLOCKS;
    if (result == Z_MEM_ERROR)
        status = AK_NO_MEMORY;
    else if (!status && result != Z_STREAM_END && !flushed)
        status = ak_error_set(error, AK_BAD_DATA, "%s", zlib.msg ? zlib.msg : "it is truncated");
    inflateEnd(&zlib);
    return status;
}

static ak_status decompress_block(ak_codec_state *state, ak_view in, size_t most, ak_buffer *out,
                                  ak_error *error)
{
    if (!state->decompressor && !(state->decompressor = libdeflate_alloc_decompressor()))
        return AK_NO_MEMORY;
    size_t guess = ak_min(ak_max(4 * in.size, 256 << 10), most);
    for (;; guess *= 4) {
        if (!ak_buffer_reserve(out, guess))
            return AK_NO_MEMORY;
        size_t size;
        guess = out->capacity - out->size;
        enum libdeflate_result result = libdeflate_deflate_decompress(
            state->decompressor, in.bytes, in.size, ak_buffer_end(out), guess, &size);
        if (result == LIBDEFLATE_SUCCESS) {
            out->size += size;
            return AK_OK;
        }
        if (result != LIBDEFLATE_INSUFFICIENT_SPACE || guess >= ak_min(most, LARGEST_GUESS))
            return inflate_with_zlib(in, most, out, error);
    }
}

static void clear(ak_codec_state *state)
{
    libdeflate_free_compressor(state->compressor);
    libdeflate_free_decompressor(state->decompressor);
}

const ak_codec ak_codec_deflate = {"deflate",        false, 0, 12, 6, compress_block,
                                   decompress_block, clear};
