/* Whether a new version of a schema can live beside the older ones. */
#ifndef AVROKIT_COMPAT_H
#define AVROKIT_COMPAT_H

#include <avrokit/resolver.h>

AK_BEGIN_API

typedef enum ak_compat_level {
    AK_BACKWARD, /* the new schema reads what the old ones wrote */
    AK_FORWARD,  /* the old ones read what the new one writes */
    AK_FULL
} ak_compat_level;

/* Its strings last until the visitor returns, and are safe to show. */
typedef struct ak_finding {
    bool breaks; /* otherwise it is allowed, but loses data */
    const char *reader;
    const char *writer;
    const char *path;    /* empty for the schema as a whole */
    const char *message; /* with a remedy */
} ak_finding;

typedef struct ak_compat_options {
    ak_compat_level level;
    /* Sources as for ak_resolver_load, or .proto files, whose imports the resolver's options find.
     */
    const char *newest;
    const char *const *older;
    size_t older_count;
    /* Or a registry's subject: its latest version, or all of them. */
    const char *subject;
    bool all_versions;
    ak_status (*visit)(void *context, const ak_finding *finding, ak_error *error);
    void *context;
} ak_compat_options;

/* Visits every finding, and succeeds even if some break. Avro follows the rules of resolution, and
 * Protobuf those of Confluent's registry. JSON Schema is refused. */
ak_status ak_compat_check(ak_resolver *resolver, const ak_compat_options *options, ak_error *error);

AK_END_API
#endif
