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
        "Usage: avro-pack [OPTION]... [FILE]...\n"
        "Write JSON, CSV or Avro records as an Avro container, or as messages.\n"
        "With no FILE, or for -, read standard input. Any input may be gzipped.\n"
        "\n"
        "  avro-pack orders.jsonl -o orders.avro      # infers the schema\n"
        "  avro-pack -s orders.avsc orders.csv -o orders.avro\n"
        "  avro-pack jan.avro feb.avro --codec zstandard -o all.avro\n"
        "  avro-pack orders.avro --to confluent --out-framing len32 \\\n"
        "    --subject orders-value --register -r \"$REGISTRY\" -o topic.bin\n",
        run,
        .summary = "write JSON, CSV or Avro as Avro",
        .page = "tools.md",
        .main_options = "schema output from to codec append unknown rejects",
    };
    return cli_main(&tool, argc, argv);
}
