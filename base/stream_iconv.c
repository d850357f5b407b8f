/* A stream that turns another encoding into UTF-8. */
#include "base/stream.h"

#include "base/lines.h"
#include <errno.h>
#include <iconv.h>
#include <inttypes.h>
#include <stdlib.h>

enum { READ_BYTES = 64 << 10, LONGEST_CHARACTER = 16 };

typedef struct iconv_stream {
    ak_stream stream;
    ak_stream *inner;
    const char *encoding;
    iconv_t converter;
    ak_buffer foreign;
    ak_buffer converted;
    size_t given;
    uint64_t lines; /* that have been converted whole */
    bool stuck;     /* at bytes that are no character */
} iconv_stream;

static void convert(iconv_stream *self)
{
    size_t left = self->foreign.size;
    self->converted.size = self->given = 0;
    if (!ak_buffer_reserve(&self->converted, LONGEST_CHARACTER * left))
        return;
    char *in = (char *)self->foreign.bytes;
    char *out = (char *)self->converted.bytes;
    size_t room = self->converted.capacity;
    if (left && iconv(self->converter, &in, &left, &out, &room) == (size_t)-1)
        self->stuck = errno != EINVAL || self->inner->ended;
    /* Some encodings hold a letter back, in case an accent follows. */
    if (self->inner->ended)
        iconv(self->converter, NULL, NULL, &out, &room);
    ak_buffer_end_at(&self->converted, (uint8_t *)out);
    self->lines += AK_BEST_VARIANT(ak_count_lines)(ak_buffer_view(&self->converted));
    memmove(self->foreign.bytes, in, left);
    self->foreign.size = left;
}

static ak_status read_converted(ak_stream *stream, ak_buffer *into, size_t most, uint64_t deadline,
                                ak_error *error)
{
    iconv_stream *self = (iconv_stream *)stream;
    while (self->given == self->converted.size) {
        if (self->stuck)
            return ak_error_set(error, AK_BAD_DATA,
                                "line %" PRIu64
                                " is not valid %s; name the right encoding with --encoding",
                                self->lines + 1, self->encoding);
        size_t had = self->foreign.size;
        if (!ak_buffer_reserve(&self->foreign, READ_BYTES))
            return ak_error_no_memory(error);
        if (!self->inner->ended &&
            self->inner->read(self->inner, &self->foreign, READ_BYTES, deadline, error))
            return error->status;
        bool paused = self->foreign.size == had;
        convert(self);
        if (ak_buffer_status(&self->converted, error))
            return error->status;
        if (paused && !self->converted.size && !self->stuck) {
            stream->ended = self->inner->ended;
            return AK_OK;
        }
    }
    size_t size = ak_min(most, self->converted.size - self->given);
    ak_buffer_append(into, self->converted.bytes + self->given, size);
    self->given += size;
    return AK_OK;
}

static void free_converted(ak_stream *stream)
{
    iconv_stream *self = (iconv_stream *)stream;
    self->inner->free(self->inner);
    iconv_close(self->converter);
    ak_buffer_clear(&self->foreign);
    ak_buffer_clear(&self->converted);
    free(self);
}

ak_status ak_stream_add_iconv(ak_stream **stream, const char *encoding, ak_view start,
                              ak_error *error)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return errno == ENOMEM
                   ? ak_error_no_memory(error)
                   : ak_error_set(error, AK_BAD_USAGE,
                                  "\"%s\" is not a known encoding; iconv -l lists them", encoding);
    iconv_stream *self = malloc(sizeof *self);
    if (!self) {
        iconv_close(converter);
        return ak_error_no_memory(error);
    }
    *self = (iconv_stream){{read_converted, NULL, free_converted, .may_stall = (*stream)->may_stall,
                            .size = AK_UNKNOWN_SIZE},
                           *stream,
                           encoding,
                           .converter = converter};
    *stream = &self->stream;
    ak_buffer_append(&self->foreign, start.bytes, start.size);
    return ak_buffer_status(&self->foreign, error);
}
