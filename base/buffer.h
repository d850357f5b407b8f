/* Growing bytes, also used as growing arrays of structs. A zeroed buffer is empty. */
#ifndef AK_BASE_BUFFER_H
#define AK_BASE_BUFFER_H

#include "base/error.h"

typedef struct ak_buffer {
    uint8_t *bytes; /* `capacity` bytes and then AK_PADDING more */
    size_t size;
    size_t capacity;
    /* Stays set once an allocation has failed, so a series of appends needs one check. */
    bool failed;
} ak_buffer;

/* The items of a buffer that holds structs. */
#define AK_ITEMS(buffer, type) ((type *)(void *)(buffer).bytes)
#define AK_ITEM_COUNT(buffer, type) ((buffer).size / sizeof(type))

bool ak_buffer_grow(ak_buffer *buffer, size_t more);
void ak_buffer_clear(ak_buffer *buffer);

/* Makes room for `more` bytes after the end. Afterwards `bytes` is never NULL. */
AK_INLINE bool ak_buffer_reserve(ak_buffer *buffer, size_t more)
{
    return AK_LIKELY(more < buffer->capacity - buffer->size) || ak_buffer_grow(buffer, more);
}

AK_INLINE uint8_t *ak_buffer_end(const ak_buffer *buffer)
{
    return buffer->bytes + buffer->size;
}

AK_INLINE void ak_buffer_end_at(ak_buffer *buffer, const uint8_t *end)
{
    buffer->size = (size_t)(end - buffer->bytes);
}

AK_INLINE void ak_buffer_append(ak_buffer *buffer, const void *bytes, size_t size)
{
    if (size && ak_buffer_reserve(buffer, size))
        ak_buffer_end_at(buffer, ak_put_bytes(ak_buffer_end(buffer), bytes, size));
}

AK_INLINE void ak_buffer_append_byte(ak_buffer *buffer, uint8_t byte)
{
    ak_buffer_append(buffer, &byte, 1);
}

AK_INLINE void ak_buffer_append_text(ak_buffer *buffer, const char *text)
{
    ak_buffer_append(buffer, text, strlen(text));
}

/* For loops that keep their own pointer: ends the buffer at `out`, makes room, and returns the
 * new address of that end, or NULL. */
AK_INLINE uint8_t *ak_buffer_room_at(ak_buffer *buffer, uint8_t *out, size_t more)
{
    ak_buffer_end_at(buffer, out);
    return ak_buffer_reserve(buffer, more) ? ak_buffer_end(buffer) : NULL;
}

AK_INLINE ak_status ak_buffer_status(const ak_buffer *buffer, ak_error *error)
{
    return buffer->failed ? ak_error_no_memory(error) : AK_OK;
}

AK_INLINE ak_view ak_buffer_view(const ak_buffer *buffer)
{
    return (ak_view){buffer->bytes, buffer->size};
}

AK_INLINE void ak_buffer_swap(ak_buffer *a, ak_buffer *b)
{
    ak_buffer was_a = *a;
    *a = *b;
    *b = was_a;
}

AK_INLINE ak_view ak_view_of(const char *text)
{
    return (ak_view){(const uint8_t *)text, strlen(text)};
}

AK_INLINE ak_view ak_view_between(const uint8_t *begin, const uint8_t *end)
{
    return (ak_view){begin, (size_t)(end - begin)};
}

AK_INLINE bool ak_view_starts_with(ak_view view, ak_view start)
{
    return view.size >= start.size &&
           (start.size == 0 || memcmp(view.bytes, start.bytes, start.size) == 0);
}

AK_INLINE bool ak_view_equal(ak_view a, ak_view b)
{
    return a.size == b.size && ak_view_starts_with(a, b);
}

/* Without the spaces and tabs at its ends. */
AK_INLINE ak_view ak_view_trim(ak_view view)
{
    while (view.size && (view.bytes[view.size - 1] == ' ' || view.bytes[view.size - 1] == '\t'))
        view.size--;
    for (; view.size && (*view.bytes == ' ' || *view.bytes == '\t'); view.size--)
        view.bytes++;
    return view;
}

AK_INLINE bool ak_view_is(ak_view view, const char *text)
{
    return ak_view_equal(view, ak_view_of(text));
}

#endif
