#include "ocf/codec.h"

#include "base/limits.h"
#include <stdlib.h>

static bool copy(ak_codec_state *state, int level, ak_view in, ak_buffer *out)
{
    (void)state;
    (void)level;
    ak_buffer_append(out, in.bytes, in.size);
    return !out->failed;
}

/* Its blocks are read where they lie. */
const ak_codec ak_codec_null = {.name = "null", .compress = copy};

static const ak_codec *const codecs[] = {&ak_codec_null,      &ak_codec_deflate, &ak_codec_snappy,
                                         &ak_codec_zstandard, &ak_codec_bzip2,   &ak_codec_xz};

const ak_codec *ak_codec_find(ak_view name)
{
    for (size_t i = 0; i < AK_COUNT(codecs); i++) {
        if (ak_view_is(name, codecs[i]->name))
            return codecs[i];
    }
    return ak_view_is(name, "zstd") ? &ak_codec_zstandard : NULL;
}

ak_status ak_codec_parse(const char *text, const ak_codec **codec, int *level, ak_error *error)
{
    const char *colon = strchrnul(text, ':');
    ak_view name = {(const uint8_t *)text, (size_t)(colon - text)};
    const ak_codec *found = *codec = ak_codec_find(name);
    if (!found)
        return ak_error_set(error, AK_BAD_USAGE, "unknown codec \"%s\"; there are " AK_CODEC_NAMES,
                            ak_excerpt_of(name).text);
    *level = found->usual_level;
    if (!*colon)
        return AK_OK;
    if (found->most_level == 0)
        return ak_error_set(error, AK_BAD_USAGE, "the %s codec has no levels", found->name);
    char *end;
    long asked = strtol(colon + 1, &end, 10);
    if (end == colon + 1 || *end || asked < found->least_level || asked > found->most_level)
        return ak_error_set(error, AK_BAD_USAGE, "the levels of %s go from %d to %d", found->name,
                            found->least_level, found->most_level);
    *level = (int)asked;
    return AK_OK;
}

void ak_codec_state_clear(ak_codec_state *state)
{
    if (state->codec && state->codec->clear)
        state->codec->clear(state);
    *state = (ak_codec_state){0};
}

static void adopt(const ak_codec *codec, ak_codec_state *state)
{
    if (state->codec != codec)
        ak_codec_state_clear(state);
    state->codec = codec;
}

ak_status ak_codec_compress(const ak_codec *codec, ak_codec_state *state, int level, ak_view in,
                            ak_buffer *out, ak_error *error)
{
    adopt(codec, state);
    return codec->compress(state, level, in, out) ? AK_OK : ak_error_no_memory(error);
}

ak_status ak_codec_decompress(const ak_codec *codec, ak_codec_state *state, ak_view in,
                              const ak_limits *limits, ak_buffer *out, ak_error *error)
{
    adopt(codec, state);
    size_t start = out->size;
    ak_status status = codec->decompress(state, in, limits->block_bytes, out, error);
    if (status == AK_OVER_LIMIT || out->size - start > limits->block_bytes)
        return ak_refuse_size(error, limits, "the decompressed block");
    if (status == AK_BAD_DATA)
        return ak_error_prefix(error, "the %s data is damaged: ", codec->name);
    return status ? ak_error_no_memory(error) : AK_OK;
}

ak_status ak_codec_room(ak_buffer *out, size_t start, size_t most, size_t *room)
{
    size_t made = out->size - start;
    if (made > most)
        return AK_OVER_LIMIT;
    /* One byte more than the limit shows that it is passed. */
    size_t allowed = ak_min(most - made + 1, UINT32_MAX);
    if (!ak_buffer_reserve(out, ak_min(ak_max(made / 4, 256 << 10), allowed)))
        return AK_NO_MEMORY;
    *room = ak_min(out->capacity - out->size, allowed);
    return AK_OK;
}
