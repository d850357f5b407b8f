/* Finding where the cells and rows of padded text end, a vector at a time.
 *
 * A quote opens a cell only at its start. Anywhere else it is a letter, as in 5" disk. */
#ifndef AK_CONVERT_CSV_SCAN_H
#define AK_CONVERT_CSV_SCAN_H

#include "base/buffer.h"
#include "base/vector.h"

typedef struct ak_csv_syntax {
    uint8_t delimiter;
    uint8_t terminator;        /* LF, which a CR may come before, or CR alone */
    bool spaces_before_quotes; /* as in a, "b,c" */
} ak_csv_syntax;

/* Zeroed but for the syntax, it stands at the start of a row. */
typedef struct ak_csv_scan {
    ak_csv_syntax syntax;
    size_t at;
    size_t rows_end; /* after the last whole row */
    bool quoted;
    bool inside_cell;
    /* Lists to append to, or NULL: each separator's offset, and each row's last separator. */
    uint32_t *separators;
    uint32_t *rows;
    uint32_t separator_count;
} ak_csv_scan;

typedef void ak_csv_scanner(ak_csv_scan *scan, ak_view text);
AK_DECLARE_VARIANTS(ak_csv_scanner, ak_csv_scan_on);

#endif
