/* How a schema lies flat in columns. Printing and reading must agree on it, and both run down this
 * one list, which is in the order of the encoding. */
#ifndef AK_CONVERT_CSV_COLUMNS_H
#define AK_CONVERT_CSV_COLUMNS_H

#include "convert/form.h"

/* As many as a spreadsheet holds. */
enum { AK_CSV_MOST_COLUMNS = 16384 };

/* A column's action is the ak_form of its scalar, or one of these. */
enum {
    AK_CSV_JSON = AK_FORM_COUNT,
    /* No cell, but the start of a nested record, whose columns follow. */
    AK_CSV_GROUP,
};

typedef struct ak_csv_column {
    uint8_t action;
    bool optional;     /* a union of null and `type`; never so for JSON, which reads its own */
    uint8_t null_byte; /* of an optional */
    uint32_t cell;     /* in a row that is read, or AK_NOT_FOUND */
    uint32_t entries;  /* of a group: how many in the list belong to it, and how many cells */
    uint32_t cells;
    const ak_type *type;
    void *json; /* the plan that prints or parses a cell of JSON */

    ak_view name;      /* dotted keys */
    ak_view avro_name; /* dotted names */
    /* In the binary encoding; `bytes` is NULL where there is none. */
    ak_view null;
    ak_view default_value;
} ak_csv_column;

typedef struct ak_csv_columns {
    ak_csv_column *first;
    ak_csv_column *end;
    size_t cells;
} ak_csv_columns;

ak_status ak_csv_columns_of(ak_arena *arena, const ak_schema *schema, const ak_dialect *dialect,
                            ak_csv_columns *columns, ak_error *error);

ak_status ak_csv_refuse_width(ak_error *error);

#endif
