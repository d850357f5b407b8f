/* Matching a header's cells with a schema's columns: exactly, or else whatever their case, spaces
 * and punctuation, so that "First Name" finds first_name. */
#ifndef AK_CONVERT_CSV_NAMES_H
#define AK_CONVERT_CSV_NAMES_H

#include "convert/csv/columns.h"
#include "convert/csv/split.h"

typedef struct ak_csv_names {
    ak_csv_columns columns;
    ak_names exact;
    ak_names loose;
} ak_csv_names;

ak_status ak_csv_names_of(ak_arena *arena, const ak_schema *schema, const ak_dialect *dialect,
                          ak_csv_names *names, ak_error *error);

/* The column for a padded name, or NULL. */
ak_csv_column *ak_csv_find_column(const ak_csv_names *names, ak_view name);

/* What a cell of the header says, in `scratch`, with no quotes, outer spaces or guard. */
ak_view ak_csv_heading(ak_view cell, bool guarded, ak_buffer *scratch);

/* The first column that has no cell, and that nothing can stand in for; or NULL. */
const ak_csv_column *ak_csv_find_lacking(const ak_csv_columns *columns);

#endif
