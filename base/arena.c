#include "base/arena.h"

#include <stdio.h>
#include <stdlib.h>

enum { ALIGNMENT = _Alignof(max_align_t), FIRST_PAGE_BYTES = 2048, LARGEST_PAGE_BYTES = 1 << 20 };

struct ak_arena_page {
    struct ak_arena_page *previous;
    _Alignas(ALIGNMENT) uint8_t bytes[];
};

void *ak_arena_take(ak_arena *arena, size_t count, size_t item_size)
{
    size_t size;
    if (__builtin_mul_overflow(count, item_size, &size) || size > SIZE_MAX / 4)
        return NULL;
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!arena->page || size > arena->capacity - arena->used) {
        size_t usual = ak_min(ak_max(arena->capacity * 2, FIRST_PAGE_BYTES), LARGEST_PAGE_BYTES);
        size_t capacity = ak_max(size, usual);
        struct ak_arena_page *page = calloc(1, sizeof *page + capacity + AK_PADDING);
        if (!page)
            return NULL;
        page->previous = arena->page;
        *arena = (ak_arena){.page = page, .capacity = capacity};
    }
    arena->used += size;
    return arena->page->bytes + arena->used - size;
}

ak_view ak_arena_copy(ak_arena *arena, ak_view view)
{
    uint8_t *copy = ak_arena_take(arena, view.size + 1, 1);
    if (copy && view.size)
        memcpy(copy, view.bytes, view.size);
    return (ak_view){copy, view.size};
}

char *ak_arena_printf(ak_arena *arena, const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int size = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (size < 0)
        return NULL;
    ak_view copy = ak_arena_copy(arena, ak_view_of(text));
    free(text);
    return (char *)copy.bytes;
}

void ak_arena_clear(ak_arena *arena)
{
    while (arena->page) {
        struct ak_arena_page *previous = arena->page->previous;
        free(arena->page);
        arena->page = previous;
    }
    *arena = (ak_arena){0};
}
