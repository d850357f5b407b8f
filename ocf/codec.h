/* Block codecs. Each lives in codec_NAME.c and is listed in codec.c. */
#ifndef AK_OCF_CODEC_H
#define AK_OCF_CODEC_H

#include "base/buffer.h"
#include <avrokit/limits.h>

typedef struct ak_codec ak_codec;

/* What a codec reuses between blocks, for one thread at a time. Zeroed, it is empty. */
typedef struct ak_codec_state {
    const ak_codec *codec;
    void *compressor;
    void *decompressor;
} ak_codec_state;

/* Both directions append to `out`. */
struct ak_codec {
    const char *name;
    bool has_checksum;
    int least_level; /* all three are 0 without levels */
    int most_level;
    int usual_level;
    /* Returns false if memory runs out. The level is the same in every call with one state. */
    bool (*compress)(ak_codec_state *state, int level, ak_view in, ak_buffer *out);
    /* Gives AK_OVER_LIMIT rather than append much more than `most` bytes, and sets `error` only
     * for AK_BAD_DATA. */
    ak_status (*decompress)(ak_codec_state *state, ak_view in, size_t most, ak_buffer *out,
                            ak_error *error);
    void (*clear)(ak_codec_state *state); /* may be NULL */
};

extern const ak_codec ak_codec_null, ak_codec_deflate, ak_codec_snappy, ak_codec_zstandard,
    ak_codec_bzip2, ak_codec_xz;

#define AK_CODEC_NAMES "null, deflate, snappy, zstandard, bzip2 and xz"

/* NULL for an unknown name. */
const ak_codec *ak_codec_find(ak_view name);
/* Reads NAME or NAME:LEVEL. */
ak_status ak_codec_parse(const char *text, const ak_codec **codec, int *level, ak_error *error);

ak_status ak_codec_compress(const ak_codec *codec, ak_codec_state *state, int level, ak_view in,
                            ak_buffer *out, ak_error *error);
ak_status ak_codec_decompress(const ak_codec *codec, ak_codec_state *state, ak_view in,
                              const ak_limits *limits, ak_buffer *out, ak_error *error);
void ak_codec_state_clear(ak_codec_state *state);

/* For codecs that stream: makes room to add to a block that began at `start`, in step with what
 * it holds so far, and says how much (under 4 GiB). */
ak_status ak_codec_room(ak_buffer *out, size_t start, size_t most, size_t *room);

#endif
