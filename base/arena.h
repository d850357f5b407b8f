/* Many small allocations that are freed together. A zeroed arena is empty. */
#ifndef AK_BASE_ARENA_H
#define AK_BASE_ARENA_H

#include "base/buffer.h"

typedef struct ak_arena {
    struct ak_arena_page *page;
    size_t used;
    size_t capacity;
} ak_arena;

/* Zeroed memory for `count` items, with AK_PADDING readable bytes after it, or NULL. */
void *ak_arena_take(ak_arena *arena, size_t count, size_t item_size);
/* A copy with a NUL after it. Its `bytes` is NULL if memory ran out. */
ak_view ak_arena_copy(ak_arena *arena, ak_view view);
/* NULL if memory runs out. */
char *ak_arena_printf(ak_arena *arena, const char *format, ...) AK_PRINTF(2);
void ak_arena_clear(ak_arena *arena);

#endif
