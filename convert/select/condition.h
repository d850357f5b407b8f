/* One --where condition: its text, and the test of a record that is compiled from it. */
#ifndef AK_CONVERT_SELECT_CONDITION_H
#define AK_CONVERT_SELECT_CONDITION_H

#include "convert/select/compare.h"
#include "schema/walk.h"

typedef struct ak_condition {
    ak_view path;
    unsigned accepts; /* the ak_order bits that make it true */
    bool contains;
    bool is_quoted;
    ak_view value; /* `bytes` is NULL for null */
} ak_condition;

/* Borrows the text. */
ak_status ak_condition_parse(const char *text, ak_condition *condition, ak_error *error);

typedef struct ak_test ak_test;

ak_status ak_test_compile(ak_arena *arena, const ak_condition *condition, const ak_type *root,
                          const ak_dialect *dialect, const ak_test **test, ak_error *error);

/* Moves a record's test on to the field that it looks into, and gives that field's position. Any
 * other test stays as it is, with 0. */
uint32_t ak_test_enter(const ak_test **test);

/* How the record at `in` stands to the condition's value, or 0 if it is damaged. */
ak_order ak_test_run(const ak_test *test, ak_walk *walk, const uint8_t *in, ak_buffer *scratch);

#endif
