/* Finding schemas: by fingerprint in stores and registries, and by id or subject in a registry. */
#ifndef AVROKIT_RESOLVER_H
#define AVROKIT_RESOLVER_H

#include <avrokit/protobuf.h>

AK_BEGIN_API

/* A Confluent-compatible registry. Nothing is loaded or sent until a schema is needed from it. */
typedef struct ak_registry_options {
    const char *url;       /* NULL for none; it may hold user:password@ */
    const char *user_info; /* "user:password", for Basic authentication */
    const char *token;     /* for Bearer authentication */
    /* A file of one line, "user:password" or "Bearer TOKEN". It wins over the URL's credentials,
     * and those win over the two above. */
    const char *auth_file;
    /* PEM files: a private authority, and a client's certificate and key. */
    const char *ca_file;
    const char *certificate_file;
    const char *key_file;
    uint64_t timeout_ms;         /* for one request with its retries; 0 is ten seconds */
    const char *cache_directory; /* NULL for no disk cache */
} ak_registry_options;

/* Everything that it points to is borrowed. */
typedef struct ak_resolver_options {
    /* Schema files, containers, and directories whose schema files are read at any depth. */
    const char *const *stores;
    size_t store_count;
    ak_registry_options registry;
    ak_protobuf_options protobuf;
    /* Which named type ak_resolver_load takes from its source: a full name, or its unique end. */
    const char *type_name;
    ak_limits limits;
    const ak_stop *stop;
    ak_listener listener; /* hears of a registry that is down, and of unenforced constraints */
} ak_resolver_options;

/* Threads may share a resolver. It remembers a schema for good and a failure for a second, and the
 * schemas that it gives belong to it. One that is not found is AK_BAD_DATA; a registry that fails
 * is AK_IO_FAILED. */
typedef struct ak_resolver ak_resolver;

ak_status ak_resolver_new(const ak_resolver_options *options, ak_resolver **resolver,
                          ak_error *error);
void ak_resolver_free(ak_resolver *resolver);

/* As ak_schema_load, but the schema may use types that the stores' files declare. The caller
 * frees it. A source that lacks the options' `type_name` gives its main schema. */
ak_status ak_resolver_load(ak_resolver *resolver, const char *source, ak_strictness strictness,
                           ak_schema **schema, ak_error *error);
/* The same, but such a source is AK_BAD_USAGE. */
ak_status ak_resolver_load_exactly(ak_resolver *resolver, const char *source,
                                   ak_strictness strictness, ak_schema **schema, ak_error *error);
/* Makes a schema one more store. The first is also what Protobuf messages become, field by name. */
ak_status ak_resolver_offer(ak_resolver *resolver, const ak_schema *schema, const char *origin,
                            ak_error *error);

/* Asks the stores, then the cache, then the registry. Two schemas that have the fingerprint and
 * differ in meaning are an error. */
ak_status ak_resolve_fingerprint(ak_resolver *resolver, uint64_t fingerprint,
                                 const ak_schema **schema, ak_error *error);
/* A GUID comes from the cache first. A number is asked for, because a rebuilt registry reuses
 * numbers, and the cache answers only if the registry cannot be reached. */
ak_status ak_resolve_id(ak_resolver *resolver, const ak_schema_id *id, const ak_schema **schema,
                        ak_error *error);
/* The Avro schema for the Protobuf message that the options name. */
ak_status ak_resolve_protobuf(ak_resolver *resolver, const ak_schema **schema, ak_error *error);
/* A subject's latest version. */
ak_status ak_resolve_subject(ak_resolver *resolver, const char *subject, const ak_schema **schema,
                             ak_error *error);
/* The id of the subject's version that is alike to the schema. With `add`, the schema is
 * registered unless the registry has it already. */
ak_status ak_resolver_find_id(ak_resolver *resolver, const char *subject, const ak_schema *schema,
                              bool add, ak_schema_id *id, ak_error *error);

/* Puts the schema in the first store, a directory that is made if need be, as FINGERPRINT.avsc.
 * Processes may add at once. A schema there with that fingerprint and another meaning is an error.
 */
ak_status ak_resolver_add(ak_resolver *resolver, const ak_schema *schema, ak_error *error);

/* Registers the .proto file of the options under their subject, each import under its own path. */
ak_status ak_resolver_register_proto(ak_resolver *resolver, ak_schema_id *id, ak_error *error);

/* A subject's version (-1 for the latest), or with no subject, an id. The caller gets and frees
 * either an Avro schema, or the text of another kind. */
ak_status ak_resolver_get(ak_resolver *resolver, const char *subject, int64_t version,
                          const ak_schema_id *id, ak_schema **schema, char **text, ak_error *error);

/* It lasts until the visitor returns. */
typedef struct ak_entry {
    const char *place; /* a file or a subject */
    int64_t version;   /* both are -1 in a store, or if the registry does not say */
    int64_t id;
    const char *kind; /* avro, protobuf or json-schema */
    const char *name;
    const ak_schema *schema; /* NULL unless it is valid Avro */
} ak_entry;

typedef ak_status ak_entry_visitor(void *context, const ak_entry *entry, ak_error *error);

/* Visits all that the stores and the registry hold. The visitor must not call the resolver. */
ak_status ak_resolver_list(ak_resolver *resolver, ak_entry_visitor *visit, void *context,
                           ak_error *error);

AK_END_API
#endif
