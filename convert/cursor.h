/* Where a conversion stands in its input and its output. Two pointers travel in registers, so
 * the hot functions take and return them by value. `in` is NULL after a failure. */
#ifndef AK_CONVERT_CURSOR_H
#define AK_CONVERT_CURSOR_H

#include "base/compiler.h"

typedef struct ak_cursor {
    const uint8_t *in;
    uint8_t *out;
} ak_cursor;

#define AK_FAILED ((ak_cursor){NULL, NULL})

#endif
