#include "convert/resolver.h"

#include "base/limits.h"
#include "convert/schema_load.h"
#include <stdlib.h>

/* Garbage can hold any number of distinct prefixes. */
enum { MOST_REMEMBERED_FAILURES = 1 << 15 };

ak_status ak_resolver_new(const ak_resolver_options *options, ak_resolver **resolver,
                          ak_error *error)
{
    ak_resolver *self = *resolver = malloc(sizeof *self);
    if (!self)
        return ak_error_no_memory(error);
    *self = (ak_resolver){
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .options = *options,
        .store = {.paths = options->stores,
                  .path_count = options->store_count,
                  .limits = &self->options.limits,
                  .read_file = ak_schema_read_file},
        .registry.options = &self->options,
    };
    self->options.limits = ak_limits_complete(&options->limits);
    return AK_OK;
}

void ak_resolver_free(ak_resolver *resolver)
{
    if (!resolver)
        return;
    ak_schemas_clear(&resolver->schemas);
    for (size_t i = 0; i < AK_ITEM_COUNT(resolver->descriptors, ak_descriptors *); i++)
        ak_descriptors_clear(AK_ITEMS(resolver->descriptors, ak_descriptors *)[i]);
    ak_buffer_clear(&resolver->descriptors);
    ak_schema_free(resolver->target);
    json_decref(resolver->own_texts);
    ak_catalog_clear(&resolver->offered);
    ak_store_clear(&resolver->store);
    ak_registry_clear(&resolver->registry);
    ak_prefix_table_clear(&resolver->resolved);
    ak_arena_clear(&resolver->arena);
    free(resolver);
}

static ak_status unlock(ak_resolver *self, ak_status status)
{
    pthread_mutex_unlock(&self->lock);
    return status;
}

static ak_status refuse_fingerprint(const ak_resolver *self, uint64_t fingerprint, ak_error *error)
{
    const ak_store *store = &self->store;
    ak_error_set(error, AK_BAD_DATA, "unknown fingerprint %s",
                 ak_fingerprint_format(fingerprint).text);
    const char *joiner = ": it is not in ";
    for (size_t i = 0; i < AK_ITEM_COUNT(self->offered.entries, ak_catalog_entry);
         i++, joiner = " or ") {
        const ak_catalog_entry *entry = &AK_ITEMS(self->offered.entries, ak_catalog_entry)[i];
        ak_error_append(error, "%s%s (which has %s)", joiner, entry->origin,
                        ak_fingerprint_format(entry->fingerprint).text);
    }
    for (size_t i = 0; i < store->path_count; i++, joiner = " or ")
        ak_error_append(error, "%sthe store %s", joiner, store->paths[i]);
    if (self->registry.http)
        ak_error_append(error, "%sthe registry %s", joiner, ak_http_url(self->registry.http));
    ak_error_append(error, "; give its schema with -s, --store or -r");
    if (store->unreadable)
        ak_error_append(error, ". %zu of the store's files could not be read, such as %s",
                        store->unreadable, store->first_unreadable.message);
    return AK_BAD_DATA;
}

static ak_status find_fingerprint(ak_resolver *self, uint64_t fingerprint, uint64_t read_at_ms,
                                  ak_schema **schema, ak_error *error)
{
    ak_match match = {0};
    ak_status status =
        ak_catalog_search(&self->offered, fingerprint, &self->options.limits, &match, error);
    if (!status)
        status = ak_store_search(&self->store, fingerprint, &match, error);
    if (!status && !match.schema && self->options.registry.url)
        status = ak_registry_search(&self->registry, fingerprint, read_at_ms, &match, error);
    if (status)
        ak_schema_free(match.schema);
    *schema = match.schema;
    return status || match.schema ? status : refuse_fingerprint(self, fingerprint, error);
}

static ak_status refuse_id(const ak_resolver *self, const ak_schema_id *id, ak_error *error)
{
    ak_error_set(error, AK_BAD_DATA,
                 "unknown schema id %s: only a registry knows ids, so give its URL with -r",
                 ak_schema_id_format(id).text);
    if (self->assumed.size == 0)
        return ak_error_append(error, ", or the schema with -s");
    ak_schema_id first = ak_prefix_id(&self->assumed);
    return ak_error_append(error, "; the schema from -s was taken for id %s",
                           ak_schema_id_format(&first).text);
}

/* The user's own .proto serves every id, since Protobuf is made to be read by other versions. */
static ak_status find_id(ak_resolver *self, const ak_schema_id *id, ak_resolution *found,
                         ak_error *error)
{
    json_t *document;
    if (ak_resolver_has_own_descriptors(self))
        return ak_resolver_own_descriptors(self, &found->descriptors, error);
    if (!self->options.registry.url)
        return refuse_id(self, id, error);
    if (ak_registry_get_id(&self->registry, id, &document, error))
        return error->status;
    found->is_json = ak_document_kind_of(document) == AK_DOCUMENT_JSON_SCHEMA;
    bool failed =
        ak_document_kind_of(document) == AK_DOCUMENT_PROTOBUF
            ? ak_resolver_compile(self, document, &found->descriptors, error)
            : ak_schema_of_document(document, &self->options.limits, &found->schema, error) ||
                  ak_schemas_keep(&self->schemas, found->schema, error);
    json_decref(document);
    return failed ? ak_error_prefix(error, "schema id %s: ", ak_schema_id_format(id).text) : AK_OK;
}

static ak_status find(ak_resolver *self, const ak_prefix *prefix, uint64_t read_at_ms,
                      ak_resolution *found, ak_error *error)
{
    if (ak_prefix_equal(prefix, &AK_BARE_PROTOBUF))
        return ak_resolver_link_bare(self, found, error);
    if (ak_prefix_has_fingerprint(prefix))
        return find_fingerprint(self, ak_prefix_fingerprint(prefix), read_at_ms, &found->schema,
                                error)
                   ? error->status
                   : ak_schemas_keep(&self->schemas, found->schema, error);
    ak_schema_id id = ak_prefix_id(prefix);
    ak_prefix of_id = ak_prefix_of_id(&id);
    if (prefix->size == of_id.size)
        return find_id(self, &id, found, error);
    /* Indexes are added only after the id alone has been looked up. */
    const ak_resolution *file = ak_prefix_table_get(&self->resolved, &of_id);
    uint8_t indexes[sizeof *prefix + AK_VARINT_MAX_BYTES] = {0};
    memcpy(indexes, prefix->bytes + of_id.size, prefix->size - of_id.size);
    return ak_resolver_link_indexed(self, file->descriptors, indexes, found, error);
}

static ak_resolution *remember(ak_resolver *self, const ak_prefix *prefix, ak_resolution resolution)
{
    ak_resolution *kept = ak_arena_take(&self->arena, 1, sizeof *kept);
    if (!kept || !ak_prefix_table_put(&self->resolved, prefix, kept))
        return NULL;
    *kept = resolution;
    return kept;
}

static ak_status resolve(ak_resolver *self, const ak_prefix *prefix, uint64_t read_at_ms,
                         const ak_resolution **resolution, ak_error *error)
{
    ak_resolution found = {0};
    ak_status status = find(self, prefix, read_at_ms, &found, error);
    if (!status)
        return (*resolution = remember(self, prefix, found)) ? AK_OK : ak_error_no_memory(error);
    ak_resolution *earlier = ak_prefix_table_get(&self->resolved, prefix);
    if (earlier)
        earlier->failed_at_ms = ak_now_ms();
    const char *message = self->failures++ < MOST_REMEMBERED_FAILURES
                              ? ak_arena_printf(&self->arena, "%s", error->message)
                              : NULL;
    if (message)
        remember(
            self, prefix,
            (ak_resolution){.status = status, .message = message, .failed_at_ms = ak_now_ms()});
    return status;
}

ak_status ak_resolver_look_up(ak_resolver *resolver, const ak_prefix *prefix, uint64_t read_at_ms,
                              const ak_resolution **resolution, ak_error *error)
{
    pthread_mutex_lock(&resolver->lock);
    const ak_resolution *known = *resolution = ak_prefix_table_get(&resolver->resolved, prefix);
    if (known && known->status && read_at_ms > known->failed_at_ms + AK_RETRY_AFTER_MS)
        known = NULL;
    /* Callers take a status in their error for a failure, so one that is overcome stays here. */
    ak_error failure;
    ak_status status =
        known ? known->status : resolve(resolver, prefix, read_at_ms, resolution, &failure);
    return unlock(resolver, status ? ak_error_set(error, status, "%s",
                                                  known ? known->message : failure.message)
                                   : AK_OK);
}

ak_status ak_resolver_assume(ak_resolver *resolver, const ak_prefix *prefix,
                             const ak_schema *schema, ak_error *error)
{
    pthread_mutex_lock(&resolver->lock);
    if (resolver->options.registry.url || resolver->assumed.size ||
        ak_resolver_has_own_descriptors(resolver))
        return unlock(resolver, AK_OK);
    resolver->assumed = *prefix;
    ak_resolution resolution = {.schema = ak_schema_share(schema),
                                .is_json = schema->from_json_schema};
    bool kept = !ak_schemas_keep(&resolver->schemas, resolution.schema, error) &&
                remember(resolver, prefix, resolution);
    return unlock(resolver, kept ? AK_OK : ak_error_no_memory(error));
}

static ak_status resolve_prefix(ak_resolver *self, ak_prefix prefix, const ak_schema **schema,
                                ak_error *error)
{
    const ak_resolution *resolution;
    ak_status status = ak_resolver_look_up(self, &prefix, ak_now_ms(), &resolution, error);
    if (!status && !(*schema = resolution->schema))
        return ak_error_set(error, AK_BAD_DATA, "the id's schema is Protobuf, not Avro");
    return status;
}

ak_status ak_resolve_fingerprint(ak_resolver *resolver, uint64_t fingerprint,
                                 const ak_schema **schema, ak_error *error)
{
    return resolve_prefix(resolver, ak_prefix_of_fingerprint(fingerprint), schema, error);
}

ak_status ak_resolve_id(ak_resolver *resolver, const ak_schema_id *id, const ak_schema **schema,
                        ak_error *error)
{
    return resolve_prefix(resolver, ak_prefix_of_id(id), schema, error);
}

ak_status ak_resolve_protobuf(ak_resolver *resolver, const ak_schema **schema, ak_error *error)
{
    return resolve_prefix(resolver, AK_BARE_PROTOBUF, schema, error);
}

ak_status ak_resolve_subject(ak_resolver *resolver, const char *subject, const ak_schema **schema,
                             ak_error *error)
{
    pthread_mutex_lock(&resolver->lock);
    json_t *document = NULL;
    ak_schema *latest = NULL;
    bool failed = ak_registry_get_version(&resolver->registry, subject, -1, &document, error) ||
                  ak_schema_of_document(document, &resolver->options.limits, &latest, error) ||
                  ak_schemas_keep(&resolver->schemas, latest, error);
    json_decref(document);
    *schema = latest;
    return unlock(resolver, failed ? error->status : AK_OK);
}

ak_status ak_resolver_find_id(ak_resolver *resolver, const char *subject, const ak_schema *schema,
                              bool add, ak_schema_id *id, ak_error *error)
{
    pthread_mutex_lock(&resolver->lock);
    return unlock(resolver,
                  ak_registry_find_id(&resolver->registry, subject, schema, add, id, error));
}

ak_status ak_resolver_offer(ak_resolver *resolver, const ak_schema *schema, const char *origin,
                            ak_error *error)
{
    pthread_mutex_lock(&resolver->lock);
    if (!resolver->target)
        resolver->target = ak_schema_share(schema);
    return unlock(resolver, ak_catalog_add(&resolver->offered, schema, origin, error));
}

ak_status ak_resolver_add(ak_resolver *resolver, const ak_schema *schema, ak_error *error)
{
    pthread_mutex_lock(&resolver->lock);
    return unlock(resolver, ak_store_add(&resolver->store, schema, error));
}
