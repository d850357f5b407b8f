/* avro-fp: fingerprints of schemas, and schemas by fingerprint. */
#include "cli/tool.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct naming {
    cli_session *session;
    const char *name;
} naming;

static ak_status print_canonical(cli_session *session, const ak_schema *schema)
{
    char *form;
    if (ak_schema_canonical(schema, &form, &session->error))
        return session->error.status;
    ak_status status = cli_print(session, "%s\n", form);
    free(form);
    return status;
}

static ak_status print_digest(const naming *input, uint64_t fingerprint, const ak_schema *schema)
{
    cli_session *session = input->session;
    ak_digest digest = {.size = sizeof fingerprint};
    memcpy(digest.bytes, &fingerprint, sizeof fingerprint);
    if (schema && ak_schema_digest(schema, (ak_algorithm)session->settings.algorithm, &digest,
                                   &session->error))
        return session->error.status;
    char text[2 * sizeof digest.bytes + 1];
    for (size_t i = 0; i < digest.size; i++)
        (void)sprintf(text + 2 * i, "%02x", digest.bytes[i]);
    if (session->settings.decimal)
        (void)sprintf(text, "%" PRId64, (int64_t)fingerprint);
    return cli_print(
        session, "%s  %s\n", text,
        (strcmp(input->name, "-") == 0 ? cli_printable("-") : ak_path_label(input->name)).message);
}

static ak_status visit(void *context, uint64_t fingerprint, const ak_schema *schema,
                       ak_error *error)
{
    const naming *input = context;
    cli_session *session = input->session;
    if (session->settings.add && ak_resolver_add(session->resolver, schema, error))
        return error->status;
    return session->settings.canonical ? print_canonical(session, schema)
                                       : print_digest(input, fingerprint, schema);
}

static ak_status fingerprint_input(cli_session *session, const char *name)
{
    const cli_settings *settings = &session->settings;
    naming input = {session, name};
    if (!ak_schema_is_inline(name)) {
        bool fingerprints_only =
            !settings->add && !settings->canonical && settings->algorithm == AK_RABIN;
        if (cli_open_source(session, (cli_list){&name, 1}, AK_FORMAT_SCHEMA))
            return session->error.status;
        return ak_source_list_schemas(session->source, fingerprints_only, visit, &input,
                                      &session->error);
    }
    ak_schema *schema = NULL;
    uint64_t fingerprint;
    bool failed =
        ak_resolver_load_exactly(session->resolver, name, AK_STRICT, &schema, &session->error) ||
        ak_schema_fingerprint(schema, &fingerprint, &session->error) ||
        visit(&input, fingerprint, schema, &session->error);
    ak_schema_free(schema);
    return failed ? session->error.status : AK_OK;
}

static ak_status resolve(cli_session *session)
{
    const cli_settings *settings = &session->settings;
    uint64_t fingerprint;
    char *end;
    if (settings->decimal)
        fingerprint = strtoull(settings->resolve, &end, 10);
    if (settings->decimal ? *end || !*settings->resolve
                          : !ak_fingerprint_parse(settings->resolve, &fingerprint))
        return cli_refuse(session, "--resolve takes a Rabin fingerprint: 16 hexadecimal digits, or "
                                   "a number with --decimal");
    if (settings->inputs.count || settings->add)
        return cli_refuse(session,
                          "--resolve takes no files; name the places to look with --store or -r");
    const ak_schema *schema;
    if (ak_resolve_fingerprint(session->resolver, fingerprint, &schema, &session->error))
        return session->error.status;
    return settings->canonical
               ? print_canonical(session, schema)
               : ak_write_schema(session->output, schema, settings->pretty, &session->error);
}

static ak_status run(cli_session *session)
{
    const cli_settings *settings = &session->settings;
    if (settings->decimal && settings->algorithm != AK_RABIN)
        return cli_refuse(session, "--decimal is for Rabin fingerprints only");
    if (cli_open_output(session) || cli_find_schemas(session, AK_LENIENT) ||
        (settings->resolve ? resolve(session) : cli_each_input(session, fingerprint_input)))
        return session->error.status;
    return cli_commit(session);
}

int main(int argc, char **argv)
{
    static const cli_tool tool = {
        CLI_FP,
        "Usage: avro-fp [OPTION]... [FILE]...\n"
        "Print the fingerprint of each schema file or container, or those that a stream\n"
        "of messages uses. With no FILE, or for -, read standard input.\n"
        "\n"
        "  avro-fp orders.avsc orders.avro\n"
        "  avro-fp --add --store schemas/ orders.avsc\n"
        "  avro-fp --resolve b92d44d995e21cd3 --store schemas/\n",
        run,
        .summary = "print and resolve the fingerprints of Avro schemas",
        .page = "messages.md",
        .main_options = "algo decimal canonical add resolve store registry from in-framing",
    };
    return cli_main(&tool, argc, argv);
}
