/* Finding the header, and with it the delimiter, in the first rows of a file. */
#ifndef AK_CONVERT_CSV_HEADER_H
#define AK_CONVERT_CSV_HEADER_H

#include "convert/csv/names.h"

/* In the order that breaks a tie. */
#define AK_CSV_DELIMITERS ",;\t|"

typedef struct ak_csv_header {
    ak_csv_syntax syntax;
    size_t start;
    size_t end;
    size_t titles;  /* rows before it that are not blank */
    uint64_t score; /* 0 if no row could be it */
    bool certain;   /* more text would not change it, or the lack of it */
} ak_csv_header;

/* `names` is NULL without a schema, and a `syntax.delimiter` of 0 is to be found. The text starts
 * at `start`. Returns false if memory runs out. */
bool ak_csv_find_header(ak_view text, size_t start, const ak_csv_names *names, ak_csv_syntax syntax,
                        ak_csv_header *header);

#endif
