/* Protobuf names for Avro's. protoc refuses two names that differ only in case and underscores. */
#ifndef AK_CONVERT_PROTO_NAMING_H
#define AK_CONVERT_PROTO_NAMING_H

#include "schema/type.h"

/* Each returns NULL if memory runs out, or was given NULL because it had. */

/* In lower case, with no underscores. */
const char *ak_name_folded(ak_arena *arena, const char *name);
/* A valid identifier that differs, when folded, from all in `taken`, which it joins. */
const char *ak_name_unique(ak_arena *arena, json_t *taken, const char *name);
/* OrderState gives ORDER_STATE, or order_state. */
const char *ak_name_snake(ak_arena *arena, const char *name, bool upper);
/* One for each field of a record, or each branch of a union. */
const char **ak_member_names(ak_arena *arena, const ak_type *type);

#endif
