#include "base/limits.h"

#include <inttypes.h>

static uint64_t choose(uint64_t given, uint64_t usual, uint64_t most)
{
    return given ? ak_min(given, most) : usual;
}

ak_limits ak_limits_complete(const ak_limits *given)
{
    ak_limits limits = given ? *given : (ak_limits){0};
    limits.block_bytes = choose(limits.block_bytes, 1U << 30, AK_MOST_BYTES);
    limits.schema_bytes = choose(limits.schema_bytes, 64U << 20, AK_MOST_BYTES);
    limits.depth = choose(limits.depth, 1000, AK_MOST_DEPTH);
    limits.empty_items = choose(limits.empty_items, 1U << 24, AK_MOST_EMPTY_ITEMS);
    return limits;
}

static ak_status refuse(ak_error *error, const char *what, uint64_t limit, const char *unit,
                        const char *flag)
{
    return ak_error_set(error, AK_OVER_LIMIT,
                        "%s passes the limit of %" PRIu64 " %s; raise it with %s", what, limit,
                        unit, flag);
}

ak_status ak_refuse_size(ak_error *error, const ak_limits *limits, const char *what)
{
    return refuse(error, what, limits->block_bytes, "bytes", "--max-block");
}

ak_status ak_refuse_schema_size(ak_error *error, const ak_limits *limits, const char *what)
{
    return refuse(error, what, limits->schema_bytes, "bytes", "--max-schema");
}

ak_status ak_refuse_depth(ak_error *error, const ak_limits *limits)
{
    return refuse(error, "the nesting depth", limits->depth, "levels", "--max-depth");
}

ak_status ak_refuse_empty_items(ak_error *error, const ak_limits *limits)
{
    return refuse(error, "the number of zero-byte values", limits->empty_items, "in a block",
                  "--max-items");
}
