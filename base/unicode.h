/* What the C library knows of characters, whatever locale the program runs in. */
#ifndef AK_BASE_UNICODE_H
#define AK_BASE_UNICODE_H

#include "base/compiler.h"

/* The code point of a valid character of UTF-8 that takes `size` bytes. */
uint32_t ak_code_point(const uint8_t *character, size_t size);

/* What a terminal may act on: a C0 or C1 control, DEL, or an override of the direction of text. */
AK_INLINE bool ak_unicode_is_control(uint32_t code)
{
    return code < ' ' || (code >= 0x7f && code < 0xa0) || (code >= 0x202a && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

bool ak_unicode_is_letter(uint32_t code);
uint32_t ak_unicode_lower(uint32_t code);
/* Columns on a terminal, or -1 for a control and for what does not print. */
int ak_unicode_width(uint32_t code);

#endif
