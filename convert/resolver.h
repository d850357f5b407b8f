/* The resolver's inside: what a message's prefix stands for. */
#ifndef AK_CONVERT_RESOLVER_H
#define AK_CONVERT_RESOLVER_H

#include "fingerprint/registry.h"
#include "fingerprint/store.h"
#include "soe/envelope.h"
#include <pthread.h>

/* It never changes, and lasts as long as the resolver. */
typedef struct ak_resolution {
    ak_schema *schema;
    /* A failure is remembered too, so that it costs one request. */
    ak_status status;
    const char *message;
} ak_resolution;

struct ak_resolver {
    pthread_mutex_t lock; /* over all that follows */
    ak_resolver_options options;
    ak_catalog offered;
    ak_store store;
    ak_registry registry;
    ak_prefix_table resolved;
    size_t failures;
    ak_buffer schemas; /* of ak_schema *: all that it has given out */
    ak_arena arena;
    ak_prefix assumed;
};

/* `read_at_ms` is when the message came from a live stream, whose producer may have registered its
 * schema after the registry was listed; otherwise 0. */
ak_status ak_resolver_look_up(ak_resolver *resolver, const ak_prefix *prefix, uint64_t read_at_ms,
                              const ak_resolution **resolution, ak_error *error);

/* Without a registry, the user's schema stands for the first id met, and for that id alone. */
ak_status ak_resolver_assume(ak_resolver *resolver, const ak_prefix *prefix,
                             const ak_schema *schema, ak_error *error);

#endif
