/* Finding where frames end. This runs on one thread, so it does no more than that. */
#include "base/limits.h"
#include "base/lines.h"
#include "base/varint.h"
#include "soe/frame.h"

static ak_status split_by_length(ak_splitter *self, ak_view bytes, bool ended, ak_error *error)
{
    bool len32 = self->framing->kind == AK_FRAMING_LEN32;
    while (self->at < bytes.size) {
        const uint8_t *in = bytes.bytes + self->at;
        uint64_t size = __builtin_bswap32(ak_load32(in));
        const uint8_t *after = len32 ? in + 4 : ak_take_varint(in, &size);
        size_t start = (size_t)((after ? after : in + AK_VARINT_MAX_BYTES) - bytes.bytes);
        if (start > bytes.size)
            break;
        if (len32 && size == UINT32_MAX) {
            ak_splitter_add(self, start, AK_TOMBSTONE, start);
            continue;
        }
        if (AK_UNLIKELY(!after || size > self->limits->block_bytes)) {
            ak_refuse_size(error, self->limits, "the size that the message claims");
            return ak_error_append(error, ", or check --in-framing");
        }
        if (size > bytes.size - start)
            break;
        ak_splitter_add(self, start, size, start + size);
    }
    if (ended && self->at < bytes.size)
        return ak_error_set(
            error, AK_BAD_DATA,
            "the input is truncated inside a message, or has another framing than %s",
            len32 ? "len32" : "varint");
    return AK_OK;
}

static void split_at(ak_splitter *self, ak_view bytes, ak_view delimiter)
{
    for (;;) {
        /* The first byte alone is quicker to find, and mostly rare. */
        const uint8_t *found =
            memchr(bytes.bytes + self->searched, delimiter.bytes[0], bytes.size - self->searched);
        size_t at = found ? (size_t)(found - bytes.bytes) : bytes.size;
        self->searched = at;
        if (!found || bytes.size - at < delimiter.size)
            return;
        if (delimiter.size == 1 || memcmp(found, delimiter.bytes, delimiter.size) == 0)
            ak_splitter_add(self, self->at, at - self->at, at + delimiter.size);
        else
            self->searched++;
    }
}

/* An event ends at an empty line. A line ends in LF, CRLF or CR. */
static void split_events(ak_splitter *self, ak_view bytes)
{
    for (const uint8_t *end = bytes.bytes + bytes.size;;) {
        const uint8_t *found = bytes.bytes + self->searched;
        if (found < end && *found != '\n')
            found = ak_find_line_end(found, end);
        size_t at = (size_t)(found - bytes.bytes);
        self->searched = at + (found < end);
        if (found == end)
            return;
        bool after_line_end =
            at == self->at || found[-1] == '\n' || (found[-1] == '\r' && *found == '\r');
        if (after_line_end)
            ak_splitter_add(self, self->at, at - self->at,
                            at + 1 + (*found == '\r' && found + 1 < end && found[1] == '\n'));
    }
}

ak_status ak_frames_split(ak_splitter *splitter, ak_view bytes, bool ended, ak_error *error)
{
    const ak_framing *framing = splitter->framing;
    if (framing->kind == AK_FRAMING_LEN32 || framing->kind == AK_FRAMING_VARINT)
        return split_by_length(splitter, bytes, ended, error);
    if (framing->kind == AK_FRAMING_SSE)
        split_events(splitter, bytes);
    else if (framing->kind == AK_FRAMING_DELIMITER)
        split_at(splitter, bytes, (ak_view){framing->delimiter, framing->delimiter_size});
    else
        split_at(splitter, bytes, ak_view_of("\n"));

    size_t left = bytes.size - splitter->at;
    /* Hexadecimal, the widest, takes two characters for a byte. */
    if (left / (ak_framing_is_text(framing) ? 2 : 1) > splitter->limits->block_bytes + 64)
        return ak_refuse_size(error, splitter->limits, "the message");
    if (ended && left)
        ak_splitter_add(splitter, splitter->at, left, bytes.size);
    return AK_OK;
}
