/* Frames: finding them in a stream, opening them, and writing them. */
#ifndef AK_SOE_FRAME_H
#define AK_SOE_FRAME_H

#include "base/buffer.h"
#include <avrokit/framing.h>
#include <avrokit/limits.h>

/* Offsets in the stream's buffer. A frame starts where the one before it ends. */
typedef struct ak_frame {
    size_t start; /* of the message, or of the text that holds it */
    size_t size;
    size_t end;
} ak_frame;

/* In place of a frame's size. */
#define AK_TOMBSTONE SIZE_MAX

typedef struct ak_splitter {
    const ak_framing *framing;
    const ak_limits *limits;
    size_t at;       /* the end of the last whole frame */
    size_t searched; /* how far the next frame's end has been looked for */
    ak_buffer *frames;
} ak_splitter;

AK_INLINE void ak_splitter_add(ak_splitter *splitter, size_t start, size_t size, size_t end)
{
    ak_buffer *frames = splitter->frames;
    if (ak_buffer_reserve(frames, sizeof(ak_frame))) {
        *(ak_frame *)(void *)ak_buffer_end(frames) = (ak_frame){start, size, end};
        frames->size += sizeof(ak_frame);
    }
    splitter->at = splitter->searched = end;
}

/* Adds every whole frame of the padded bytes after `at`. If they have `ended`, what is left is the
 * last frame, or an error. Any framing but none. */
ak_status ak_frames_split(ak_splitter *splitter, ak_view bytes, bool ended, ak_error *error);

/* Appends the message that a frame of a text framing holds. `*present` is false for an event with
 * no data. */
ak_status ak_frame_decode(ak_framing_kind kind, ak_view text, ak_buffer *out, bool *present,
                          ak_error *error);

/* Appends one message, given in two padded parts. Fails if it holds the delimiter. */
ak_status ak_frame_write(ak_buffer *out, const ak_framing *framing, ak_view head, ak_view body,
                         ak_buffer *scratch, ak_error *error);
void ak_frame_write_tombstone(ak_buffer *out);

#endif
