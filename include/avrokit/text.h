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

typedef enum ak_date_format {
    AK_DATES_UNAMBIGUOUS,
    AK_DATES_DAY_FIRST,
    AK_DATES_MONTH_FIRST,
    AK_DATES_YEAR_FIRST,
    AK_DATES_EXCEL, /* numbers count days from 1900 */
    AK_DATES_EPOCH  /* numbers count the type's own unit from 1970 */
} ak_date_format;

/* What a file of CSV does not say of itself. Zeroed, anything ambiguous is an error. */
typedef struct ak_csv_style {
    ak_date_format dates;
    char decimal_mark; /* '.' or ',' */
    char delimiter;
} ak_csv_style;

#endif
