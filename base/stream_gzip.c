/* A stream that inflates gzip, of one member or many. */
#include "base/stream.h"

#include <limits.h>
#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>

enum { PACKED_BYTES = 64 << 10, GZIP_ONLY = 16 };

typedef struct gzip_stream {
    ak_stream stream;
    ak_stream *inner;
    ak_buffer packed;
    z_stream zlib;
    bool inside_member;
} gzip_stream;

static ak_status inflate_some(gzip_stream *gzip, ak_buffer *into, size_t most, ak_error *error)
{
    z_stream *zlib = &gzip->zlib;
    /* Tape and block devices pad the last member with zeros, which gzip ignores too. */
    for (; !gzip->inside_member && zlib->avail_in && *zlib->next_in == 0; zlib->avail_in--)
        zlib->next_in++;
    gzip->inside_member |= zlib->avail_in > 0;
    zlib->next_out = ak_buffer_end(into);
    zlib->avail_out = (uInt)ak_min(most, UINT_MAX);
    int result = inflate(zlib, Z_NO_FLUSH);
    ak_buffer_end_at(into, zlib->next_out);
    if (result == Z_STREAM_END) {
        gzip->inside_member = false;
        result = inflateReset(zlib);
    }
    if (result == Z_MEM_ERROR)
        return ak_error_no_memory(error);
    if (result != Z_OK && result != Z_BUF_ERROR)
        return ak_error_set(error, AK_BAD_DATA, "the gzip data is damaged (%s)",
                            zlib->msg ? zlib->msg : zError(result));
    return AK_OK;
}

static ak_status read_gzip(ak_stream *stream, ak_buffer *into, size_t most, uint64_t deadline,
                           ak_error *error)
{
    gzip_stream *gzip = (gzip_stream *)stream;
    for (size_t had = into->size;;) {
        ak_status status = inflate_some(gzip, into, most, error);
        if (status || into->size > had)
            return status;
        if (gzip->zlib.avail_in)
            continue;
        if (gzip->inner->ended) {
            stream->ended = !gzip->inside_member;
            return stream->ended ? AK_OK
                                 : ak_error_set(error, AK_BAD_DATA, "the gzip data is truncated");
        }
        gzip->packed.size = 0;
        status = gzip->inner->read(gzip->inner, &gzip->packed, PACKED_BYTES, deadline, error);
        gzip->zlib.next_in = gzip->packed.bytes;
        gzip->zlib.avail_in = (uInt)gzip->packed.size;
        if (status || (gzip->packed.size == 0 && !gzip->inner->ended))
            return status;
    }
}

static void free_gzip(ak_stream *stream)
{
    gzip_stream *gzip = (gzip_stream *)stream;
    if (gzip->inner)
        gzip->inner->free(gzip->inner);
    inflateEnd(&gzip->zlib);
    ak_buffer_clear(&gzip->packed);
    free(gzip);
}

ak_status ak_stream_add_gunzip(ak_stream **stream, ak_view start, ak_error *error)
{
    gzip_stream *gzip = calloc(1, sizeof *gzip);
    if (!gzip)
        return ak_error_no_memory(error);
    gzip->stream = (ak_stream){read_gzip, NULL, free_gzip, .may_stall = (*stream)->may_stall,
                               .size = AK_UNKNOWN_SIZE};
    ak_buffer_append(&gzip->packed, start.bytes, start.size);
    if (gzip->packed.failed || !ak_buffer_reserve(&gzip->packed, PACKED_BYTES) ||
        inflateInit2(&gzip->zlib, MAX_WBITS + GZIP_ONLY) != Z_OK) {
        free_gzip(&gzip->stream);
        return ak_error_no_memory(error);
    }
    gzip->zlib.next_in = gzip->packed.bytes;
    gzip->zlib.avail_in = (uInt)start.size;
    (*stream)->horizon = AK_UNKNOWN_SIZE;
    gzip->inner = *stream;
    *stream = &gzip->stream;
    return AK_OK;
}
