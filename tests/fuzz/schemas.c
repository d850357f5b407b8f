/* What must hold of any schema that is accepted. */
#include "tests/fuzz/harness.h"

#include <ctype.h>
#include <stdlib.h>

static void check_parses_alike(const ak_schema *schema, ak_status status, ak_schema *again,
                               ak_view text, ak_error *error)
{
    if (status == AK_OVER_LIMIT)
        return;
    CHECK(!status && !ak_schema_check_alike(schema, again, error), "%s, in: %s", error->message,
          ak_printable(text).message);
    ak_schema_free(again);
}

static void check_json(const ak_schema *schema)
{
    ak_error error;
    ak_schema *again = NULL;
    CHECK_OK(ak_write_schema(output(0), schema, choose(2), &error), error);
    ak_view text = take_output(0);
    ak_status status = ak_schema_parse(text, AK_LENIENT, &small_limits, &again, &error);
    if (!status)
        CHECK_SAME(ak_schema_text(schema), ak_schema_text(again));
    check_parses_alike(schema, status, again, text, &error);
}

static void check_idl(const ak_schema *schema)
{
    ak_error error;
    ak_schema *again = NULL;
    if (!accepted(ak_write_idl(output(0), schema, &error), &error))
        return;
    ak_view text = take_output(0);
    set_file(0, text);
    ak_status status = ak_resolver_load(new_resolver((ak_resolver_options){0}), "a.avdl",
                                        AK_LENIENT, &again, &error);
    check_parses_alike(schema, status, again, text, &error);
}

static void check_for_people(const ak_schema *schema)
{
    ak_error error;
    char *canonical;
    CHECK_OK(ak_schema_canonical(schema, &canonical, &error), error);
    free(canonical);
    accepted(ak_write_tree(output(0), schema, &error), &error);
    ak_view tree = take_output(0);
    for (size_t i = 0; i < tree.size; i++)
        CHECK(tree.bytes[i] >= ' ' || isspace(tree.bytes[i]), "a control character in the tree");
    accepted(ak_write_proto(output(0), schema, &error), &error);
    take_output(0);
}

/* An empty object asks for every default. */
static void check_defaults(const ak_schema *schema)
{
    records all = read_records((conversion){.from = {AK_FORMAT_JSON, .schema = schema}},
                               keep_bytes(ak_view_of("{}")));
    check_round_trip(&all);
}

void check_schema(const ak_schema *schema)
{
    static void (*const checks[])(const ak_schema *) = {check_json, check_idl, check_for_people,
                                                        check_defaults};
    CHOOSE(checks)(schema);
}

void check_schema_file(const char *name, const ak_view parts[MOST_PARTS])
{
    static const char *const type_names[] = {NULL, NULL, NULL, "T2"};
    for (size_t i = 0; i < MOST_PARTS; i++)
        set_file(i, parts[i]);
    ak_strictness strictness = choose(2) ? AK_LENIENT : AK_STRICT;
    ak_resolver *resolver = new_resolver((ak_resolver_options){.type_name = CHOOSE(type_names)});
    ak_schema *schema;
    ak_error error;
    if (accepted(ak_resolver_load(resolver, name, strictness, &schema, &error), &error))
        check_schema(keep_schema(schema));
}
