/* Listing the schemas that an input uses: its header's, or each one that its messages name. */
#include "convert/resolver.h"
#include "convert/source.h"
#include "schema/choose.h"
#include "schema/sink.h"
#include "soe/envelope.h"

typedef struct lister {
    ak_sink sink;
    ak_schema_visitor *visit;
    void *context;
    ak_prefix_table seen;
} lister;

static ak_status visit_schema(ak_schema_visitor *visit, void *context, const ak_schema *schema,
                              ak_error *error)
{
    uint64_t fingerprint;
    ak_status status = ak_schema_fingerprint(schema, &fingerprint, error);
    return status ? status : visit(context, fingerprint, schema, error);
}

/* Unless -s has taken --type, it chooses within a container's schema, as within a schema file. */
static ak_status visit_chosen(const ak_source *source, ak_schema_visitor *visit, void *context,
                              const ak_schema *schema, ak_error *error)
{
    const ak_resolver_options *options = &source->reading.options.resolver->options;
    if (!options->type_name || source->reading.options.schema || schema->from_json_schema)
        return visit_schema(visit, context, schema, error);
    ak_schema *chosen = NULL;
    ak_status status =
        ak_schema_take_named(schema, options->type_name, &options->limits, &chosen, error);
    if (!status)
        status = visit_schema(visit, context, chosen, error);
    ak_schema_free(chosen);
    return status;
}

static ak_status list_batch(ak_sink *sink, const ak_batch *batch, ak_error *error)
{
    lister *self = (lister *)sink;
    ak_status status = AK_OK;
    for (size_t i = 0; !status && i < ak_batch_run_count(batch); i++) {
        const ak_run *run = ak_batch_run(batch, i);
        /* The resolver keeps one schema for each prefix, so its address tells them apart. */
        ak_prefix prefix =
            run->schema ? ak_prefix_of_fingerprint((uintptr_t)run->schema)
                        : ak_prefix_at(ak_run_view(run).bytes - run->prefix_size, run->prefix_size);
        if (run->tombstone || ak_prefix_table_get(&self->seen, &prefix))
            continue;
        if (!ak_prefix_table_put(&self->seen, &prefix, self))
            return ak_error_no_memory(error);
        status = run->schema
                     ? visit_schema(self->visit, self->context, run->schema, error)
                     : self->visit(self->context, ak_prefix_fingerprint(&prefix), NULL, error);
    }
    return status;
}

ak_status ak_source_list_schemas(ak_source *source, bool fingerprints_only,
                                 ak_schema_visitor *visit, void *context, ak_error *error)
{
    ak_preamble preamble;
    if (ak_source_preamble(source, &preamble, error))
        return error->status;
    if (preamble.schema)
        return visit_chosen(source, visit, context, preamble.schema, error);
    lister self = {
        {.write = list_batch, .need = fingerprints_only ? AK_NEED_FINGERPRINTS : AK_NEED_BYTES},
        visit,
        context,
        {0}};
    ak_report report;
    ak_status status =
        ak_pipeline_run(source, &self.sink, &(ak_pipeline_options){0}, &report, error);
    ak_prefix_table_clear(&self.seen);
    return status;
}
