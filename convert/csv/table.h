/* Rows of CSV, laid out in columns for people. Widths come from a page of rows at a time, so memory
 * stays flat; when a later page needs others, the header is shown again. */
#ifndef AK_CONVERT_CSV_TABLE_H
#define AK_CONVERT_CSV_TABLE_H

#include "convert/csv/columns.h"
#include "convert/csv/split.h"

/* Zeroed but for the first three members, it is ready. */
typedef struct ak_table {
    ak_output *output;
    size_t window; /* columns of the terminal, or 0 to cut nothing */
    bool color;

    ak_buffer page; /* the header, and the rows that wait */
    size_t header_size;
    ak_buffer columns;
    size_t shown; /* how many of them fit */
    ak_csv_rows rows;
    ak_buffer unquoted;
    ak_buffer text;
} ak_table;

/* The first text starts with the header's row. */
ak_status ak_table_add(ak_table *table, const ak_csv_columns *header, ak_view rows, bool flush,
                       ak_error *error);
void ak_table_clear(ak_table *table);

#endif
