/* The limits' defaults, and the refusal that each one gives. */
#ifndef AK_BASE_LIMITS_H
#define AK_BASE_LIMITS_H

#include "base/error.h"
#include <avrokit/limits.h>

/* `given` (which may be NULL) with defaults in place of zeros. */
ak_limits ak_limits_complete(const ak_limits *given);

/* `what` is the thing that is too large, such as "the block". */
ak_status ak_refuse_size(ak_error *error, const ak_limits *limits, const char *what);
ak_status ak_refuse_schema_size(ak_error *error, const ak_limits *limits, const char *what);
ak_status ak_refuse_depth(ak_error *error, const ak_limits *limits);
ak_status ak_refuse_empty_items(ak_error *error, const ak_limits *limits);

#endif
