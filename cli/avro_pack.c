/* avro-pack: text or Avro to Avro. */
#include "cli/tool.h"

#include <stdlib.h>
#include <string.h>

static ak_status split_meta(cli_list pairs, ak_meta *meta, ak_error *error)
{
    for (size_t i = 0; i < pairs.count; i++) {
        const char *pair = pairs.items[i];
        const char *equals = strchr(pair, '=');
        if (!equals || equals == pair)
            return ak_error_set(error, AK_BAD_USAGE, "--meta takes KEY=VALUE, not \"%s\"", pair);
        meta[i].key = (ak_view){(const unsigned char *)pair, (size_t)(equals - pair)};
        meta[i].value = (ak_view){(const unsigned char *)equals + 1, strlen(equals + 1)};
    }
    return AK_OK;
}

static ak_status open_container(cli_session *session)
{
    const cli_settings *settings = &session->settings;
    ak_meta *meta = calloc(settings->meta.count + 1, sizeof *meta);
    if (!meta)
        return ak_error_set(&session->error, AK_NO_MEMORY, "out of memory");
    ak_container_options options = {session->schema, settings->codec, settings->block_size, meta,
                                    settings->meta.count};
    ak_status status = split_meta(settings->meta, meta, &session->error);
    if (!status)
        status = ak_sink_new_container(session->output, &options, &session->sink, &session->error);
    free(meta);
    return status;
}

static ak_status run(cli_session *session)
{
    if (cli_open_output(session))
        return session->error.status;
    if (ak_output_is_terminal(session->output) && !session->settings.force)
        return ak_error_set(&session->error, AK_BAD_USAGE,
                            "Avro is binary, so it is not written to a terminal; use -o FILE, a "
                            "pipe or --force, or see avro-pack --help");
    if (cli_open_source(session, session->settings.inputs, true) || open_container(session) ||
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
        "Write JSON records, or those of other containers, as an Avro container file.\n"
        "With no FILE, or for -, read standard input. Any input may be gzipped.\n"
        "\n"
        "  avro-pack -s events.avsc events.jsonl -o events.avro\n"
        "  avro-cat old.avro | jq -c 'select(.paid)' | avro-pack -s old.avro -o paid.avro\n"
        "  avro-pack -s events.avsc --rejects bad.jsonl --codec zstandard in.json.gz -o out.avro\n",
        run,
    };
    return cli_main(&tool, argc, argv);
}
