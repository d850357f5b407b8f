/* Finding the name that a misspelled one was meant to be. */
#ifndef AK_BASE_NEAREST_H
#define AK_BASE_NEAREST_H

#include "base/buffer.h"

/* Set `sought`, and offer each name. */
typedef struct ak_nearest {
    ak_view sought;
    ak_view name; /* `bytes` is NULL while none has been near enough */
    size_t distance;
} ak_nearest;

void ak_nearest_offer(ak_nearest *nearest, ak_view name);
/* Adds the suggestion, if there is one, and returns the error's status. */
ak_status ak_nearest_suggest(const ak_nearest *nearest, ak_error *error);

#endif
