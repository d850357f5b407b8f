/* bzip2, of one stream or several. */
#include "ocf/codec.h"

#include <bzlib.h>

enum { BYTES_PER_LEVEL = 100000 };

static bool compress(ak_codec_state *state, int level, ak_view in, ak_buffer *out)
{
    (void)state;
    /* The manual's bound. */
    unsigned size = (unsigned)ak_min(in.size + in.size / 100 + 600, UINT32_MAX);
    /* A level only sets how much is sorted at once, so more than the block just wastes memory. */
    level = (int)ak_min((uint64_t)level, in.size / BYTES_PER_LEVEL + 1);
    if (!ak_buffer_reserve(out, size) ||
        BZ2_bzBuffToBuffCompress((char *)ak_buffer_end(out), &size, (char *)in.bytes,
                                 (unsigned)in.size, level, 0, 0) != BZ_OK)
        return false;
    out->size += size;
    return true;
}

static ak_status decompress_stream(bz_stream *bzip, size_t start, size_t most, ak_buffer *out,
                                   ak_error *error)
{
    for (;;) {
        size_t room;
        ak_status status = ak_codec_room(out, start, most, &room);
        if (status)
            return status;
        bzip->next_out = (char *)ak_buffer_end(out);
        bzip->avail_out = (unsigned)room;
        int result = BZ2_bzDecompress(bzip);
        out->size += room - bzip->avail_out;
        if (result == BZ_STREAM_END || result == BZ_MEM_ERROR)
            return result == BZ_MEM_ERROR ? AK_NO_MEMORY : AK_OK;
        if (result != BZ_OK)
            return ak_error_set(error, AK_BAD_DATA, "its structure or checksum is wrong");
        if (bzip->avail_out)
            return ak_error_set(error, AK_BAD_DATA, "it is truncated");
    }
}

static ak_status decompress(ak_codec_state *state, ak_view in, size_t most, ak_buffer *out,
                            ak_error *error)
{
    (void)state;
    bz_stream bzip = {.next_in = (char *)in.bytes, .avail_in = (unsigned)in.size};
    size_t start = out->size;
    ak_status status;
    do {
        if (BZ2_bzDecompressInit(&bzip, 0, 0) != BZ_OK)
            return AK_NO_MEMORY;
        status = decompress_stream(&bzip, start, most, out, error);
        BZ2_bzDecompressEnd(&bzip);
    } while (!status && bzip.avail_in);
    return status;
}

const ak_codec ak_codec_bzip2 = {"bzip2", true, 1, 9, 9, compress, decompress, NULL};
