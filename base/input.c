#include "base/input.h"
#include <stdlib.h>

enum { LARGEST_READ = 1 << 20 };

ak_status ak_input_open(ak_input *input, const char *path, const ak_stops *stops, ak_error *error)
{
    *input = (ak_input){.name = ak_path_name(path)};
    if (!ak_path_is_url(path))
        return ak_stream_open_file(path, stops, &input->stream, error);
    if (!(input->label = strdup(ak_path_label(path).message)))
        return ak_error_no_memory(error);
    input->name = input->label;
    return ak_stream_open_url(path, input->name, stops, &input->stream, error);
}

void ak_input_clear(ak_input *input)
{
    if (input->stream)
        input->stream->free(input->stream);
    ak_buffer_clear(&input->unread);
    free(input->label);
    *input = (ak_input){0};
}

static ak_view waiting(const ak_input *input)
{
    if (input->unread_taken == input->unread.size)
        return (ak_view){NULL, 0};
    return ak_view_between(input->unread.bytes + input->unread_taken,
                           ak_buffer_end(&input->unread));
}

ak_status ak_input_gather(ak_input *input, ak_buffer *into, size_t size, uint64_t deadline,
                          ak_error *error)
{
    size_t had = into->size;
    ak_view kept = waiting(input);
    kept.size = ak_min(kept.size, ak_max(size, had) - had);
    ak_buffer_reserve(into, kept.size);
    ak_buffer_append(into, kept.bytes, kept.size);
    input->unread_taken += kept.size;

    ak_stream *stream = input->stream;
    ak_error *failure = &input->failure;
    for (bool lingering = false; !failure->status && into->size < size && !stream->ended;) {
        if (stream->may_stall && into->size > had && !lingering) {
            lingering = true;
            deadline = ak_now_ms() + AK_LINGER_MS;
        }
        size_t before = into->size;
        size_t most = ak_min(size - before, LARGEST_READ);
        if (!ak_buffer_reserve(into, most) || stream->read(stream, into, most, deadline, failure) ||
            into->size == before)
            break;
    }
    input->offset += into->size - had;
    if (into->size > had || had >= size || !failure->status)
        return ak_buffer_status(into, error);
    *error = *failure;
    return failure->status;
}

ak_status ak_input_fill(ak_input *input, ak_buffer *into, size_t size, ak_error *error)
{
    ak_status status;
    do
        status = ak_input_gather(input, into, size, AK_NO_DEADLINE, error);
    while (!status && into->size < size && !ak_input_ended(input));
    return status;
}

ak_status ak_input_unread(ak_input *input, ak_buffer *from, size_t keep, ak_error *error)
{
    size_t size = from->size - keep;
    size_t kept = waiting(input).size;
    if (size == 0)
        return AK_OK;
    ak_buffer *unread = &input->unread;
    if (input->unread_taken < size) {
        if (!ak_buffer_reserve(unread, size))
            return ak_error_no_memory(error);
        memmove(unread->bytes + size, unread->bytes + input->unread_taken, kept);
        unread->size = size + kept;
        input->unread_taken = size;
    }
    input->unread_taken -= size;
    memcpy(unread->bytes + input->unread_taken, from->bytes + keep, size);
    input->offset -= size;
    from->size = keep;
    return AK_OK;
}

ak_status ak_input_peek(ak_input *input, size_t size, ak_view *next, ak_error *error)
{
    ak_buffer bytes = {0};
    ak_status status = ak_input_fill(input, &bytes, size, error);
    if (!status)
        status = ak_input_unread(input, &bytes, 0, error);
    ak_buffer_clear(&bytes);
    *next = waiting(input);
    next->size = ak_min(next->size, size);
    return status;
}

bool ak_input_seek(ak_input *input, uint64_t offset, uint64_t horizon)
{
    ak_stream *stream = input->stream;
    if (!stream->seek || stream->size == AK_UNKNOWN_SIZE || offset > stream->size ||
        !stream->seek(stream, offset))
        return false;
    stream->ended = false;
    stream->horizon = horizon;
    input->unread_taken = input->unread.size;
    input->offset = offset;
    return true;
}

bool ak_input_skip(ak_input *input, uint64_t size)
{
    if (size > waiting(input).size)
        return size >= input->stream->least_skip &&
               ak_input_seek(input, input->offset + size, input->stream->horizon);
    input->unread_taken += size;
    input->offset += size;
    return true;
}

ak_status ak_input_starts_with(ak_input *input, ak_view magic, bool *found, ak_error *error)
{
    *found = true;
    for (size_t size = 1; *found && size <= magic.size; size++) {
        ak_view start = waiting(input);
        if (start.size < size && ak_input_peek(input, size, &start, error))
            return error->status;
        *found = ak_view_starts_with(start, (ak_view){magic.bytes, size});
    }
    return AK_OK;
}

ak_status ak_input_unwrap_gzip(ak_input *input, ak_error *error)
{
    bool found;
    ak_status status = ak_input_starts_with(input, ak_view_of("\x1f\x8b\x08"), &found, error);
    if (status || !found)
        return status;
    status = ak_stream_add_gunzip(&input->stream, waiting(input), error);
    input->unread_taken = input->unread.size;
    return status;
}

ak_status ak_input_decode_text(ak_input *input, const char *encoding, ak_error *error)
{
    static const char *const wide_marks[] = {"\xff\xfe", "\xfe\xff"};
    for (size_t i = 0; !encoding && i < AK_COUNT(wide_marks); i++) {
        bool found;
        if (ak_input_starts_with(input, ak_view_of(wide_marks[i]), &found, error))
            return error->status;
        encoding = found ? "UTF-16" : NULL;
    }
    if (!encoding)
        return AK_OK;
    ak_status status = ak_stream_add_iconv(&input->stream, encoding, waiting(input), error);
    input->unread_taken = input->unread.size;
    return status;
}
