/* From a record's schema to the prefix of its message, and to its link if it becomes Protobuf. */
#ifndef AK_CONVERT_MESSAGES_ROUTER_H
#define AK_CONVERT_MESSAGES_ROUTER_H

#include "convert/resolver.h"
#include "schema/batch.h"
#include "schema/plans.h"

/* For one thread at a time. Zeroed but for the options, it is ready. */
typedef struct ak_router {
    const ak_message_options *options;
    ak_plans routes;
    ak_prefix_table fingerprinted; /* the first schema written under each */
    ak_schema *sole_schema;        /* that the given id stands for */
    /* A serializer goes on after a failure, and must not ask a registry again for each message. */
    ak_error failure;
    uint64_t failed_at_ms;
} ak_router;

ak_status ak_router_choose(ak_router *router, const ak_run *run, ak_route *route, ak_error *error);
void ak_router_clear(ak_router *router);

#endif
