/* One input, read straight into the buffer of whoever will work on the bytes. What is read past
 * the last whole record or block is handed back, and starts the next read. */
#ifndef AK_BASE_INPUT_H
#define AK_BASE_INPUT_H

#include "base/stream.h"

/* How long bytes from a slow pipe wait for company: well inside the promised 100 ms. */
enum { AK_LINGER_MS = 20 };

typedef struct ak_input {
    const char *name;
    char *label; /* a URL's name */
    ak_stream *stream;
    ak_buffer unread;
    size_t unread_taken;
    uint64_t offset;  /* of the next byte to be handed out, after any gunzipping */
    ak_error failure; /* it is told once all the bytes before it are handed out */
} ak_input;

/* Borrows `path` and `stops`. */
ak_status ak_input_open(ak_input *input, const char *path, const ak_stops *stops, ak_error *error);
void ak_input_clear(ak_input *input);

/* Appends until the buffer holds `size` bytes. It returns sooner at the end, at the deadline if
 * nothing came, and a moment after the first byte came if the rest is slow. The buffer grows with
 * what arrives, never with `size` alone. It fails only if it appended nothing. */
ak_status ak_input_gather(ak_input *input, ak_buffer *into, size_t size, uint64_t deadline,
                          ak_error *error);
/* The same, but returns sooner only at the end. */
ak_status ak_input_fill(ak_input *input, ak_buffer *into, size_t size, ak_error *error);
/* Hands back all but the first `keep` bytes of a buffer that was filled from this input. */
ak_status ak_input_unread(ak_input *input, ak_buffer *from, size_t keep, ak_error *error);
/* Shows the next `size` bytes, or all that are left, until the next call. */
ak_status ak_input_peek(ak_input *input, size_t size, ak_view *next, ak_error *error);
/* Waits for no byte that it does not need, so a live stream's first short line is not held up. */
ak_status ak_input_starts_with(ak_input *input, ak_view magic, bool *found, ak_error *error);
/* Returns false, having done nothing, if it cannot. `horizon` is as in ak_stream. */
bool ak_input_seek(ak_input *input, uint64_t offset, uint64_t horizon);
/* Passes over `size` bytes without reading them. Returns false, having done nothing, if the
 * input cannot seek or is too short. */
bool ak_input_skip(ak_input *input, uint64_t size);
/* Inflates the rest of the input if it starts as gzip does. */
ak_status ak_input_unwrap_gzip(ak_input *input, ak_error *error);
/* Turns the rest into UTF-8 from `encoding`, or with NULL, from what a byte order mark names. */
ak_status ak_input_decode_text(ak_input *input, const char *encoding, ak_error *error);

AK_INLINE bool ak_input_ended(const ak_input *input)
{
    return input->stream->ended && input->unread_taken == input->unread.size;
}

/* Whether a cut that has nothing whole yet should give up for now. */
AK_INLINE bool ak_input_overdue(const ak_input *input, uint64_t deadline)
{
    return input->stream->may_stall && ak_now_ms() >= deadline;
}

#endif
