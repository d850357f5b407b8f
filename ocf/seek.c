#include "ocf/seek.h"

enum { WINDOW = 64 << 10, HEADER_SIGN_BYTES = 12 };

/* The magic, and soon after it the first key. */
static const uint8_t *find_header(ak_view bytes)
{
    const uint8_t *end = bytes.bytes + bytes.size;
    for (const uint8_t *at = bytes.bytes;
         (at = memmem(at, (size_t)(end - at), AK_OCF_MAGIC, AK_OCF_MAGIC_BYTES)); at++) {
        if (memmem(at, ak_min((size_t)(end - at), HEADER_SIGN_BYTES), "avro.", strlen("avro.")))
            return at;
    }
    return NULL;
}

/* Reads on to just past the next marker that starts before `end`, and says whether there is one.
 * If `header_at` is given, it gets the offset of the first header on the way. */
static ak_status pass_marker(ak_input *input, const uint8_t *marker, uint64_t end, bool *found,
                             uint64_t *header_at, ak_error *error)
{
    ak_buffer window = {0};
    ak_status status = AK_OK;
    for (bool last = *found = false; !status && !last && !*found; window.size = 0) {
        uint64_t start = input->offset;
        if (start >= end ||
            (status = ak_input_fill(input, &window, ak_min(WINDOW, end - start) + AK_SYNC_BYTES - 1,
                                    error)))
            break;
        const uint8_t *at = memmem(window.bytes, window.size, marker, AK_SYNC_BYTES);
        const uint8_t *header =
            header_at && !*header_at ? find_header(ak_buffer_view(&window)) : NULL;
        if (header && (!at || header < at))
            *header_at = start + (uint64_t)(header - window.bytes);
        *found = at != NULL;
        last = window.size < WINDOW + AK_SYNC_BYTES - 1;
        status = ak_input_unread(input, &window,
                                 at     ? (size_t)(at - window.bytes) + AK_SYNC_BYTES
                                 : last ? window.size
                                        : WINDOW,
                                 error);
    }
    ak_buffer_clear(&window);
    return status;
}

ak_status ak_seek_split(ak_input *input, const ak_header *header, ak_split split, uint64_t *end,
                        ak_error *error)
{
    uint64_t size = input->stream->size;
    uint64_t first_marker = input->offset - AK_SYNC_BYTES;
    if (size == AK_UNKNOWN_SIZE || !ak_input_seek(input, size - AK_SYNC_BYTES, size))
        return ak_error_set(
            error, AK_BAD_USAGE,
            "%s cannot be split: that takes a plain file or URL of known size, not a pipe or gzip",
            input->name);
    ak_view tail;
    if (ak_input_peek(input, AK_SYNC_BYTES, &tail, error))
        return error->status;
    if (!ak_view_equal(tail, (ak_view){header->sync, AK_SYNC_BYTES}))
        return ak_error_set(
            error, AK_BAD_DATA,
            "the file does not end in its header's sync marker, so it is truncated or was joined "
            "with cat, "
            "and its splits would miss records; rewrite it with avro-pack or avro-check --repair");
    uint64_t start =
        ak_max((uint64_t)((ak_uint128)size * (split.part - 1) / split.parts), first_marker);
    uint64_t stop = (uint64_t)((ak_uint128)size * split.part / split.parts);
    bool found = false;
    ak_input_seek(input, start, stop);
    ak_status status = pass_marker(input, header->sync, stop, &found, NULL, error);
    *end = found ? stop + AK_SYNC_BYTES : 0;
    return status;
}

/* A header is the second choice, since a record's own bytes may hold a container. */
ak_status ak_seek_past_damage(ak_input *input, const ak_header *header, ak_error *error)
{
    bool found;
    uint64_t header_at = 0;
    ak_input_skip(input, 1);
    ak_status status =
        pass_marker(input, header->sync, UINT64_MAX - WINDOW, &found, &header_at, error);
    if (!status && !found && header_at)
        ak_input_seek(input, header_at, AK_UNKNOWN_SIZE);
    return status;
}
