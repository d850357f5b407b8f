/* The transform behind --skip and -n: it keeps a window of the records, in order. */
#ifndef AK_CONVERT_WINDOW_H
#define AK_CONVERT_WINDOW_H

#include "schema/cutter.h"

typedef struct ak_window {
    uint64_t skip;
    uint64_t take; /* UINT64_MAX for all */
} ak_window;

/* Returns true once the window is full. Damage that lies after that is then forgotten. */
bool ak_window_apply(ak_window *window, ak_batch *batch, const ak_reading *reading);

#endif
