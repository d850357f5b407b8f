/* Which types can hold a value that a program gives, and which branch of a union it means. */
#ifndef AK_CONVERT_VALUES_FIT_H
#define AK_CONVERT_VALUES_FIT_H

#include "schema/fault.h"
#include "schema/type.h"
#include <avrokit/value.h>

/* Whether the type, which is no union, holds the value with its meaning. Items, and the spelling of
 * text, are not looked at. Otherwise the fault says why not. */
bool ak_value_check(const ak_value *value, const ak_type *type, ak_fault *fault);

/* Whether padded bytes are a value of the type, if it is a decimal of either kind. */
bool ak_value_check_decimal(ak_view bytes, const ak_type *type, ak_fault *fault);

/* The position of the branch, or AK_NOT_FOUND with the fault set. */
uint32_t ak_value_choose_branch(const ak_value *value, const ak_type *type, ak_fault *fault);

/* For a value of a numeric kind. */
AK_INLINE double ak_value_number(const ak_value *value)
{
    return value->kind == AK_DOUBLE  ? value->real
           : value->kind == AK_FLOAT ? value->single
                                     : (double)value->integer;
}

#endif
