/* avro-weigh: what these records would weigh in each format. */
#include "cli/tool.h"

#include <avrokit/weigh.h>
#include <unistd.h>

static ak_status run(cli_session *session)
{
    const cli_settings *settings = &session->settings;
    ak_weigh_options options = {
        .json = settings->json,
        .style = cli_text_style(settings),
        .hints_at_limit = settings->limit == UINT64_MAX && isatty(STDERR_FILENO),
    };
    if (cli_open_output(session) || cli_find_schemas(session, AK_LENIENT) ||
        ak_sink_new_weigher(session->output, &options, &session->sink, &session->error) ||
        cli_open_source(session, settings->inputs, AK_FORMAT_JSON) || cli_move_records(session))
        return session->error.status;
    return cli_commit(session);
}

int main(int argc, char **argv)
{
    static const cli_tool tool = {
        CLI_WEIGH,
        "Usage: avro-weigh [OPTION]... [FILE]...\n"
        "Show how many bytes records take as JSON, Avro and Protobuf, plain and\n"
        "compressed, and which fields weigh most. Every record is compressed in every\n"
        "way, so give -n for a large input. With no FILE, or for -, read standard input.\n"
        "\n"
        "  avro-weigh orders.jsonl\n"
        "  avro-weigh -n 10000 orders.avro\n"
        "  avro-weigh --json orders.avro | jq .formats.protobuf.ratio\n",
        run,
        .summary = "say what records would weigh in each format",
        .page = "weigh.md",
        .main_options = "schema from json fields where limit",
    };
    return cli_main(&tool, argc, argv);
}
