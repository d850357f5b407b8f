/* Whether two types mean the same: alike in structure, names, logical types, and the attributes
 * that record a Protobuf origin or an original key. Docs, defaults and aliases do not count. */
#ifndef AK_SCHEMA_COMPARE_H
#define AK_SCHEMA_COMPARE_H

#include "schema/type.h"

/* `a` is one of `schema`'s types. Otherwise as ak_schema_check_alike. */
ak_status ak_types_check_alike(const ak_schema *schema, const ak_type *a, const ak_type *b,
                               ak_error *error);

#endif
