/* avro-cat: Avro to text. */
#include "cli/tool.h"

#include <inttypes.h>
#include <stdio.h>

static ak_status describe(cli_session *session, cli_list input)
{
    ak_preamble preamble;
    bool pretty = session->settings.pretty;
    if (cli_open_source(session, input, false) ||
        ak_source_preamble(session->source, &preamble, &session->error))
        return session->error.status;
    if (session->settings.print_schema)
        return ak_write_schema(session->output, preamble.schema, pretty, &session->error);
    return ak_write_meta(session->output, preamble.meta, preamble.meta_count, pretty,
                         &session->error);
}

static ak_status describe_each(cli_session *session)
{
    cli_list inputs = session->settings.inputs;
    ak_status status = inputs.count ? AK_OK : describe(session, inputs);
    for (size_t i = 0; !status && i < inputs.count; i++)
        status = describe(session, (cli_list){inputs.items + i, 1});
    return status;
}

static ak_status count(cli_session *session)
{
    if (cli_open_source(session, session->settings.inputs, false) ||
        ak_sink_new_counter(&session->sink, &session->error) || cli_move_records(session))
        return session->error.status;
    char line[24];
    int size = snprintf(line, sizeof line, "%" PRIu64 "\n", session->report.records);
    return ak_output_write(session->output, line, (size_t)size, &session->error);
}

static ak_status print_records(cli_session *session)
{
    const cli_settings *settings = &session->settings;
    ak_json_options json = {settings->to == CLI_TO_AVRO_JSON, settings->pretty,
                            cli_text_style(settings)};
    if (cli_open_source(session, settings->inputs, false) ||
        ak_sink_new_json(session->output, &json, &session->sink, &session->error))
        return session->error.status;
    return cli_move_records(session);
}

static ak_status run(cli_session *session)
{
    const cli_settings *settings = &session->settings;
    if (settings->count + settings->print_schema + settings->print_meta > 1)
        return ak_error_set(&session->error, AK_BAD_USAGE,
                            "choose one of --count, --print-schema and --print-meta");
    bool describing = settings->print_schema || settings->print_meta;
    if (cli_open_output(session) || (describing        ? describe_each
                                     : settings->count ? count
                                                       : print_records)(session))
        return session->error.status;
    return cli_commit(session);
}

int main(int argc, char **argv)
{
    static const cli_tool tool = {
        CLI_CAT,
        "avro-cat",
        "Usage: avro-cat [OPTION]... [FILE]...\n"
        "Print the records of Avro container files as JSON, one on each line.\n"
        "With no FILE, or for -, read standard input.\n"
        "\n"
        "  avro-cat events.avro | jq .user\n"
        "  avro-cat --pretty -n 1 events.avro\n"
        "  avro-cat --print-schema events.avro > events.avsc\n",
        run,
    };
    return cli_main(&tool, argc, argv);
}
