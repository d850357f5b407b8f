/* Bytes from somewhere: a file, a pipe, or a filter over another stream. */
#ifndef AK_BASE_STREAM_H
#define AK_BASE_STREAM_H

#include "base/buffer.h"

/* Deadlines are milliseconds of ak_now_ms. */
#define AK_NO_DEADLINE UINT64_MAX
#define AK_UNKNOWN_SIZE UINT64_MAX

uint64_t ak_now_ms(void);

/* A wait ends with AK_STOPPED when either is requested. Either may be NULL. */
typedef struct ak_stops {
    const ak_stop *from_caller;
    const ak_stop *from_pipeline;
} ak_stops;

ak_status ak_stops_status(const ak_stops *stops, ak_error *error);

typedef struct ak_stream ak_stream;
struct ak_stream {
    /* Appends up to `most` bytes, for which the buffer has room. It appends none only at the end
     * or at the deadline. What it appended before failing is good. */
    ak_status (*read)(ak_stream *stream, ak_buffer *into, size_t most, uint64_t deadline,
                      ak_error *error);
    /* NULL if it cannot. */
    bool (*seek)(ak_stream *stream, uint64_t offset);
    void (*free)(ak_stream *stream);
    bool ended;
    bool may_stall; /* a pipe, socket or terminal */
    uint64_t size;  /* of one that seeks, once it is known */
    uint64_t
        horizon; /* how far the reader expects to go, for a stream that pays for asking too much */
    uint64_t least_skip; /* less is quicker to read than to seek over */
};

/* What messages call a path: "-" is standard input. A URL is not named, since only its label is
 * safe. */
const char *ak_path_name(const char *path);
bool ak_path_is_url(const char *path);

/* Borrows `path` and `stops`. */
ak_status ak_stream_open_file(const char *path, const ak_stops *stops, ak_stream **stream,
                              ak_error *error);
/* Borrows `name` and `stops`. */
ak_status ak_stream_open_url(const char *url, const char *name, const ak_stops *stops,
                             ak_stream **stream, ak_error *error);
/* Replaces `*stream` with one that inflates `start` and then the rest of it. */
ak_status ak_stream_add_gunzip(ak_stream **stream, ak_view start, ak_error *error);
/* The same, for turning text into UTF-8. Borrows `encoding`. */
ak_status ak_stream_add_iconv(ak_stream **stream, const char *encoding, ak_view start,
                              ak_error *error);

/* A larger pipe means fewer switches between processes. Does nothing to other descriptors. */
void ak_enlarge_pipe(int descriptor);

#endif
