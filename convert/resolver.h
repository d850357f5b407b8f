/* The resolver's inside: what a message's prefix stands for. */
#ifndef AK_CONVERT_RESOLVER_H
#define AK_CONVERT_RESOLVER_H

#include "convert/proto/descriptors.h"
#include "convert/proto/link.h"
#include "fingerprint/registry.h"
#include "fingerprint/store.h"
#include "soe/envelope.h"
#include <pthread.h>

/* A program that lives long must see a registry come back, or a schema arrive. */
enum { AK_RETRY_AFTER_MS = 1000 };

/* A success never changes, and lasts as long as the resolver. */
typedef struct ak_resolution {
    ak_schema *schema;
    /* An id may stand for Protobuf descriptors. With message indexes added to its prefix, it then
     * stands for a schema and a link to it. */
    const ak_descriptors *descriptors;
    const ak_link *link;
    bool is_json; /* the id is a JSON Schema's, so payloads are JSON text */
    /* A failure is remembered too, so that it costs one request. */
    ak_status status;
    const char *message;
    uint64_t failed_at_ms;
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

    ak_schema *target;     /* for Protobuf; NULL to derive one */
    ak_buffer descriptors; /* of ak_descriptors * */
    const ak_descriptors *own_descriptors;
    json_t *own_texts;
};

/* Stands for bare Protobuf messages, which have no prefix. */
#define AK_BARE_PROTOBUF ((ak_prefix){{0xff}, 1})

/* `read_at_ms` is when the message came from a live stream, whose producer may have registered its
 * schema after the registry was listed or failed; otherwise 0. */
ak_status ak_resolver_look_up(ak_resolver *resolver, const ak_prefix *prefix, uint64_t read_at_ms,
                              const ak_resolution **resolution, ak_error *error);

/* Without a registry, the user's schema stands for the first id met, and for that id alone. */
ak_status ak_resolver_assume(ak_resolver *resolver, const ak_prefix *prefix,
                             const ak_schema *schema, ak_error *error);

/* How a schema's records are written as messages. */
typedef struct ak_route {
    ak_prefix prefix;
    const ak_link *link; /* NULL unless they become Protobuf */
} ak_route;

ak_status ak_resolver_route_to_proto(ak_resolver *resolver, const ak_schema *schema, bool enveloped,
                                     ak_route *route, ak_error *error);
bool ak_resolver_has_own_descriptors(const ak_resolver *resolver);

/* Between resolver.c and resolver_proto.c, with the lock held. */

ak_status ak_resolver_own_descriptors(ak_resolver *resolver, const ak_descriptors **descriptors,
                                      ak_error *error);
ak_status ak_resolver_compile(ak_resolver *resolver, const json_t *document,
                              const ak_descriptors **descriptors, ak_error *error);
ak_status ak_resolver_link_bare(ak_resolver *resolver, ak_resolution *resolution, ak_error *error);
ak_status ak_resolver_link_indexed(ak_resolver *resolver, const ak_descriptors *descriptors,
                                   const uint8_t *indexes, ak_resolution *resolution,
                                   ak_error *error);

#endif
