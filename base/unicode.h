/* What the C library knows of characters, whatever locale the program runs in. */
#ifndef AK_BASE_UNICODE_H
#define AK_BASE_UNICODE_H

#include "base/compiler.h"

/* The code point of a valid character of UTF-8 that takes `size` bytes. */
uint32_t ak_code_point(const uint8_t *character, size_t size);

bool ak_unicode_is_letter(uint32_t code);
uint32_t ak_unicode_lower(uint32_t code);
/* Columns on a terminal, or -1 for what does not print or would reorder its neighbours. */
int ak_unicode_width(uint32_t code);

#endif
