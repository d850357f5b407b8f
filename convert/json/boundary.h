/* Finding places between records in JSON text without parsing it, so that one thread can cut it
 * up for the others. */
#ifndef AK_CONVERT_JSON_BOUNDARY_H
#define AK_CONVERT_JSON_BOUNDARY_H

#include "base/buffer.h"
#include "base/vector.h"

/* A count of the brackets outside strings. */
typedef struct ak_json_scan {
    size_t at; /* how far it has come */
    int64_t depth;
    bool in_string;
    bool escaped;
    /* The last place found where no record is open, or 0, and the depth there. */
    size_t boundary;
    int64_t boundary_depth;
} ak_json_scan;

/* Goes on to the end of the padded text. Records lie at `record_depth`: 1 inside one big array. */
typedef void ak_json_scanner(ak_json_scan *scan, ak_view text, int64_t record_depth);
AK_DECLARE_VARIANTS(ak_json_scanner, ak_json_scan_on);

#endif
