#include "convert/messages/router.h"

#include "base/stream.h"

/* Messages under a wrong id would be misread for ever, so any registry is asked what it means. */
static ak_status check_given_id(ak_router *self, const ak_schema *schema, ak_error *error)
{
    const ak_message_options *options = self->options;
    const ak_schema *meant = self->sole_schema;
    if (!meant && options->resolver && options->resolver->options.registry.url) {
        if (ak_resolve_id(options->resolver, &options->id, &meant, error))
            return error->status;
        if (meant->from_json_schema)
            return ak_error_set(error, AK_BAD_DATA,
                                "schema id %s is a JSON Schema's, so its readers expect JSON text; "
                                "for Avro, use --subject and --register",
                                ak_schema_id_format(&options->id).text);
    }
    if (meant && ak_schema_check_alike(schema, meant, error))
        return ak_error_prefix(error, "schema id %s stands for another schema than this record's: ",
                               ak_schema_id_format(&options->id).text);
    if (!self->sole_schema)
        self->sole_schema = ak_schema_share(schema);
    return AK_OK;
}

static ak_status find_id(ak_router *self, const ak_schema *schema, ak_prefix *prefix,
                         ak_error *error)
{
    const ak_message_options *options = self->options;
    ak_schema_id id = options->id;
    if (options->subject ? ak_resolver_find_id(options->resolver, options->subject, schema,
                                               options->registers, &id, error)
                         : id.size && check_given_id(self, schema, error))
        return error->status;
    return ak_prefix_for_writing(&id, prefix, error);
}

/* Messages of two meanings under one fingerprint could never be told apart again. */
static ak_status claim_fingerprint(ak_router *self, const ak_schema *schema, ak_prefix *prefix,
                                   ak_error *error)
{
    uint64_t fingerprint;
    if (ak_schema_fingerprint(schema, &fingerprint, error))
        return error->status;
    *prefix = ak_prefix_of_fingerprint(fingerprint);
    const ak_schema *first = ak_prefix_table_get(&self->fingerprinted, prefix);
    if (first && ak_schema_check_alike(first, schema, error))
        return ak_error_prefix(
            error, "two schemas share fingerprint %s, so their messages would be ambiguous: ",
            ak_fingerprint_format(fingerprint).text);
    if (!first && !ak_prefix_table_put(&self->fingerprinted, prefix, (void *)schema))
        return ak_error_no_memory(error);
    if (!first)
        ak_schema_share(schema);
    return AK_OK;
}

static ak_status make_route(ak_router *self, const ak_schema *schema, ak_route *route,
                            ak_error *error)
{
    const ak_message_options *options = self->options;
    if (self->failed_at_ms && ak_now_ms() <= self->failed_at_ms + AK_RETRY_AFTER_MS)
        return (*error = self->failure).status;
    ak_status status =
        options->protobuf
            ? ak_resolver_route_to_proto(options->resolver, schema,
                                         options->envelope == AK_FORMAT_CONFLUENT, route, error)
        : options->envelope == AK_FORMAT_SOE
            ? claim_fingerprint(self, schema, &route->prefix, error)
            : find_id(self, schema, &route->prefix, error);
    if (status && status != AK_NO_MEMORY) {
        self->failure = *error;
        self->failed_at_ms = ak_now_ms();
    }
    return status;
}

ak_status ak_router_choose(ak_router *router, const ak_run *run, ak_route *route, ak_error *error)
{
    const ak_message_options *options = router->options;
    *route = (ak_route){0};
    if (options->envelope == AK_FORMAT_RAW || run->tombstone)
        return AK_OK;
    bool came_with_id = run->prefix_size && run->prefix_size != AK_SOE_PREFIX_BYTES;
    if (came_with_id && options->envelope == AK_FORMAT_CONFLUENT && !options->subject &&
        !options->id.size && !options->protobuf) {
        route->prefix = ak_prefix_at(ak_run_view(run).bytes - run->prefix_size, run->prefix_size);
        return AK_OK;
    }
    ak_route *known =
        ak_plans_get(&router->routes, run->schema, ak_plan_blank, &(size_t){sizeof *known}, error);
    if (!known)
        return error->status;
    if (known->prefix.size || known->link)
        *route = *known;
    else if (make_route(router, run->schema, route, error))
        return error->status;
    else
        *known = *route;
    return AK_OK;
}

void ak_router_clear(ak_router *router)
{
    for (size_t i = 0; router->fingerprinted.slots && i <= router->fingerprinted.mask; i++)
        ak_schema_free(router->fingerprinted.slots[i].value);
    ak_prefix_table_clear(&router->fingerprinted);
    ak_plans_clear(&router->routes);
    ak_schema_free(router->sole_schema);
}
