/* Comparing an encoded scalar with a value that the user typed, by the scalar's type. */
#ifndef AK_CONVERT_SELECT_COMPARE_H
#define AK_CONVERT_SELECT_COMPARE_H

#include "convert/scalar.h"

/* How the record's value stands to the typed one. */
typedef enum ak_order {
    AK_UNREADABLE = 0,
    AK_LESS = 1 << 0,
    AK_EQUAL = 1 << 1, /* or contains it */
    AK_GREATER = 1 << 2,
    AK_UNLIKE = 1 << 3, /* with no order, as null and NaN are */
} ak_order;

typedef struct ak_literal {
    const ak_type *type;
    ak_form form;
    bool contains;
    bool is_number; /* as it was typed, whatever the type */
    /* A number that the type cannot hold, such as 2.5 for an int, is compared digit by digit. */
    bool by_digits;
    ak_numeral number;
    ak_view encoded;
    ak_view content;
    int64_t whole;
    uint64_t later_ticks; /* that equal it too, since a date stands for all of its day */
} ak_literal;

ak_status ak_literal_read(ak_arena *arena, ak_literal *literal, const ak_type *type,
                          const ak_dialect *dialect, ak_view text, bool contains, ak_error *error);

ak_order ak_literal_compare(const ak_literal *literal, const uint8_t *in, const uint8_t *end,
                            ak_buffer *scratch);

#endif
