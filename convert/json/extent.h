/* Where a record ends in a sequence of JSON values, even a malformed one. Cutting and rejecting
 * both ask here, so that what is rejected never depends on where the text was cut. */
#ifndef AK_CONVERT_JSON_EXTENT_H
#define AK_CONVERT_JSON_EXTENT_H

#include "schema/type.h"

typedef struct ak_json_extent {
    const uint8_t *end;
    bool malformed; /* whatever may follow the text */
    bool settled;   /* more text would not move the end */
} ak_json_extent;

/* For the record at `in`, in text that has a NUL after it. With no `root`, objects are expected. */
ak_json_extent ak_json_extent_of(ak_view text, const uint8_t *in, const ak_type *root,
                                 const ak_limits *limits);

#endif
