/* How values are spelled as text, in both directions. */
#ifndef AVROKIT_TEXT_H
#define AVROKIT_TEXT_H

#include <stdbool.h>

typedef enum ak_bytes_style {
    AK_BYTES_BASE64,
    AK_BYTES_HEX,
    AK_BYTES_TEXT /* as the UTF-8 that they hold */
} ak_bytes_style;

/* Zeroed, it is the default. */
typedef struct ak_text_style {
    ak_bytes_style bytes;
    bool assume_utc;      /* Reading: a timestamp with no zone is in UTC, not an error. */
    bool replace_invalid; /* Invalid UTF-8 becomes U+FFFD and is counted, not an error. */
} ak_text_style;

#endif
