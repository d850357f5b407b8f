#include "base/buffer.h"

#include <stdlib.h>

bool ak_buffer_grow(ak_buffer *buffer, size_t more)
{
    uint8_t *bytes = NULL;
    size_t capacity = ak_max(buffer->size + more + 64, buffer->capacity + buffer->capacity / 2);
    if (more < SIZE_MAX / 4)
        bytes = realloc(buffer->bytes, capacity + AK_PADDING);
    if (!bytes) {
        buffer->failed = true;
        return false;
    }
    buffer->bytes = bytes;
    buffer->capacity = capacity;
    return true;
}

void ak_buffer_clear(ak_buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (ak_buffer){0};
}
