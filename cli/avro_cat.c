/* avro-cat: Avro to text. */
#include "cli/tool.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static ak_status print_meta_of(cli_session *session, const char *path)
{
    ak_preamble preamble;
    if (cli_open_source(session, (cli_list){&path, 1}, AK_FORMAT_UNKNOWN) ||
        ak_source_preamble(session->source, &preamble, &session->error))
        return session->error.status;
    return ak_write_meta(session->output, preamble.meta, preamble.meta_count,
                         session->settings.pretty, &session->error);
}

static ak_status print_meta(cli_session *session)
{
    return cli_each_input(session, print_meta_of);
}

static ak_status count(cli_session *session)
{
    if (cli_open_source(session, session->settings.inputs, AK_FORMAT_UNKNOWN) ||
        ak_sink_new_counter(&session->sink, &session->error) || cli_move_records(session))
        return session->error.status;
    return cli_print(session, "%" PRIu64 "\n", session->report.records);
}

static ak_format format_named_by(const char *path)
{
    const char *extension = path ? strrchr(path, '.') : NULL;
    if (extension && strcasecmp(extension, ".csv") == 0)
        return AK_FORMAT_CSV;
    return extension && strcasecmp(extension, ".tsv") == 0 ? AK_FORMAT_TSV : AK_FORMAT_JSON;
}

static ak_status open_text_sink(cli_session *session)
{
    const cli_settings *settings = &session->settings;
    ak_format format = settings->to ? (ak_format)settings->to : format_named_by(settings->output);
    if (!ak_format_is_csv(format) && format != AK_FORMAT_TABLE) {
        ak_json_options json = {format == AK_FORMAT_AVRO_JSON, settings->pretty,
                                cli_text_style(settings), cli_wants_color(session)};
        return ak_sink_new_json(session->output, &json, &session->sink, &session->error);
    }
    size_t width = ak_output_is_terminal(session->output) ? cli_terminal_width(STDOUT_FILENO) : 0;
    ak_csv_options csv = {format, cli_text_style(settings), width, cli_wants_color(session)};
    return ak_sink_new_csv(session->output, &csv, &session->sink, &session->error);
}

static ak_status print_records(cli_session *session)
{
    if (cli_open_source(session, session->settings.inputs, AK_FORMAT_UNKNOWN) ||
        open_text_sink(session))
        return session->error.status;
    return cli_move_records(session);
}

static ak_status run(cli_session *session)
{
    const cli_settings *settings = &session->settings;
    if (settings->count + settings->print_schema + settings->print_meta > 1)
        return cli_refuse(session, "choose one of --count, --print-schema and --print-meta");
    ak_status (*job)(cli_session *) = settings->print_schema ? cli_print_schemas
                                      : settings->print_meta ? print_meta
                                      : settings->count      ? count
                                                             : print_records;
    if (cli_open_output(session) || cli_find_schemas(session, AK_LENIENT) || job(session))
        return session->error.status;
    return cli_commit(session);
}

int main(int argc, char **argv)
{
    static const cli_tool tool = {
        CLI_CAT,
        "Usage: avro-cat [OPTION]... [FILE]...\n"
        "Print the records of Avro containers or messages as JSON, CSV or a table.\n"
        "With no FILE, or for -, read standard input.\n"
        "\n"
        "  avro-cat orders.avro | jq .customer\n"
        "  avro-cat --to table -n 10 orders.avro\n"
        "  avro-cat --to csv --fields id,total --where 'total>=50' orders.avro\n"
        "  avro-cat --print-schema orders.avro > orders.avsc\n"
        "  kcat -C -b \"$BROKER\" -t orders -e -q -f '%R%s' |\n"
        "    avro-cat --from confluent --in-framing len32 -r \"$REGISTRY\"\n",
        run,
        .summary = "print Avro as JSON, CSV or a table",
        .page = "tools.md",
        .main_options = "from to in-framing pretty count print-schema fields where limit",
    };
    return cli_main(&tool, argc, argv);
}
