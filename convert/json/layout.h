/* Laying compact JSON out for people. */
#ifndef AK_CONVERT_JSON_LAYOUT_H
#define AK_CONVERT_JSON_LAYOUT_H

#include "base/buffer.h"

typedef struct ak_layout {
    bool indent;       /* by two spaces, as jq does */
    bool for_terminal; /* the controls that JSON allows are escaped too */
    bool color;
} ak_layout;

/* Appends valid JSON text that has no spaces between its tokens, and padding after it. */
void ak_json_lay_out(ak_buffer *out, ak_view compact, ak_layout layout);

#endif
