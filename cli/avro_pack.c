/* avro-pack: text or Avro to Avro. */
#include "cli/tool.h"

static ak_status run(cli_session *session)
{
    if (cli_open_output(session) || cli_find_schemas(session, AK_STRICT) ||
        cli_open_avro_sink(session) ||
        cli_open_source(session, session->settings.inputs, AK_FORMAT_JSON) ||
        cli_move_records(session))
        return session->error.status;
    return cli_commit(session);
}

int main(int argc, char **argv)
{
    static const cli_tool tool = {
        CLI_PACK,
        "avro-pack",
        "Usage: avro-pack [OPTION]... [FILE]...\n"
        "Write records from JSON, CSV, containers or messages as an Avro container, or as "
        "messages.\n"
        "With no FILE, or for -, read standard input. Any input may be gzipped.\n"
        "\n"
        "  avro-pack events.jsonl -o events.avro          (the schema is inferred)\n"
        "  avro-pack -s events.avsc events.csv -o events.avro\n"
        "  avro-cat old.avro | jq -c 'select(.paid)' | avro-pack -s old.avro -o paid.avro\n"
        "  avro-pack --store schemas/ messages.bin --codec zstandard -o orders.avro\n"
        "  avro-pack orders.avro --to confluent --subject orders-value -r URL --out-framing "
        "len32\n",
        run,
        .summary = "write JSON, CSV or Avro as Avro",
        .main_options =
            "schema output from to store registry codec append roll-size unknown rejects",
    };
    return cli_main(&tool, argc, argv);
}
