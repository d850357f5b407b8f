#include "schema/jansson_guard.h"

#include <errno.h>
#include <stdlib.h>

/* jansson's parser ignores a failure to grow its token buffer, which doubles and never shrinks. So
 * it is fed ["xxx...x",TEXT]: the filler grows the buffer to its full size, and a failure there is
 * seen before any byte that matters is handed over. */
enum { OPENING, FILLER, SEPARATOR, TEXT, CLOSING, PIECES };

typedef struct feeder {
    ak_view pieces[PIECES];
    size_t next;
} feeder;

/* No token is longer than a string, or than a stretch with no quote or comma. The result is a power
 * of two, so that the buffer's last growth comes inside the filler and not at its closing quote. */
static size_t filler_size(ak_view text)
{
    size_t size = 16;
    bool quoted = false;
    for (size_t at = 0, start = 0; at < text.size; at++) {
        uint8_t byte = text.bytes[at];
        at += quoted && byte == '\\';
        quoted ^= byte == '"';
        while (size <= at - start)
            size *= 2;
        if (byte == '"' || (byte == ',' && !quoted))
            start = at;
    }
    return size;
}

static size_t feed(void *into, size_t room, void *context)
{
    feeder *self = context;
    if (errno == ENOMEM || self->next == PIECES)
        return 0;
    ak_view *piece = &self->pieces[self->next];
    size_t size = ak_min(room, piece->size);
    if (self->next == FILLER) {
        memset(into, 'x', size);
    } else if (size) {
        memcpy(into, piece->bytes, size);
        piece->bytes += size;
    }
    piece->size -= size;
    self->next += piece->size == 0;
    return size;
}

ak_status ak_jansson_load(ak_view text, size_t flags, json_t **json, json_error_t *failure)
{
    feeder wrapped = {
        {ak_view_of("[\""), {NULL, filler_size(text)}, ak_view_of("\","), text, ak_view_of("]")},
        0};
    errno = 0;
    json_t *pair = json_load_callback(feed, &wrapped, flags, NULL);
    *json = json_array_size(pair) == 2 ? json_incref(json_array_get(pair, 1)) : NULL;
    json_decref(pair);
    /* Only the bare text can show where it is wrong. */
    if (!*json && errno != ENOMEM)
        *json = json_loadb((const char *)text.bytes, text.size, flags | JSON_DECODE_ANY, failure);
    return *json ? AK_OK : errno == ENOMEM ? AK_NO_MEMORY : AK_BAD_DATA;
}

json_t *ak_jansson_copy(const json_t *json)
{
    json_t *copy = json_copy((json_t *)json);
    if (json_object_size(copy) == json_object_size(json))
        return copy;
    json_decref(copy);
    return NULL;
}

/* Writing to a buffer of the right size cannot fail halfway through a key. */
char *ak_jansson_dump(const json_t *json, size_t flags)
{
    size_t size = json_dumpb(json, NULL, 0, flags);
    char *text = size ? calloc(size + 1, 1) : NULL;
    if (text && json_dumpb(json, text, size, flags) == size)
        return text;
    free(text);
    return NULL;
}
