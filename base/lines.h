/* Finding line ends in padded text. */
#ifndef AK_BASE_LINES_H
#define AK_BASE_LINES_H

#include "base/buffer.h"
#include "base/vector.h"

typedef uint64_t ak_line_counter(ak_view text);
AK_DECLARE_VARIANTS(ak_line_counter, ak_count_lines);

typedef const uint8_t *ak_line_end_finder(const uint8_t *in, const uint8_t *end);
AK_DECLARE_VARIANTS(ak_line_end_finder, ak_find_line_end);

/* The first CR or LF, or `end`. */
AK_INLINE const uint8_t *ak_find_line_end(const uint8_t *in, const uint8_t *end)
{
    return AK_BEST_VARIANT(ak_find_line_end)(in, end);
}

#endif
