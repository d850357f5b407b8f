/* proto2avro: Protobuf to Avro. */
#include "cli/tool.h"

static ak_status print_schema(cli_session *session)
{
    const ak_schema *schema;
    if (session->settings.from == AK_FORMAT_CONFLUENT)
        return cli_print_schemas(session);
    if (ak_resolve_protobuf(session->resolver, &schema, &session->error))
        return session->error.status;
    return cli_print_schema(session, schema);
}

static ak_status convert(cli_session *session)
{
    if (cli_open_avro_sink(session) ||
        cli_open_source(session, session->settings.inputs, AK_FORMAT_PROTOBUF))
        return session->error.status;
    return cli_move_records(session);
}

static ak_status run(cli_session *session)
{
    if (!session->settings.from)
        session->settings.from = AK_FORMAT_PROTOBUF;
    if (cli_open_output(session) || cli_find_schemas(session, AK_STRICT) ||
        (session->settings.print_schema ? print_schema : convert)(session))
        return session->error.status;
    return cli_commit(session);
}

int main(int argc, char **argv)
{
    static const cli_tool tool = {
        CLI_PROTO2AVRO,
        "Usage: proto2avro [OPTION]... [FILE]...\n"
        "Write Protobuf messages as Avro, with all that avro2proto needs to undo it.\n"
        "Each message follows its length as a varint, unless --in-framing says otherwise.\n"
        "\n"
        "  proto2avro --proto order.proto orders.pb -o orders.avro\n"
        "  proto2avro --proto order.proto --in-framing none one.pb | avro-cat\n"
        "  proto2avro --from confluent --in-framing len32 -r \"$REGISTRY\" \\\n"
        "    topic.pb -o orders.avro\n",
        run,
        .summary = "write Protobuf as Avro",
        .page = "protobuf.md",
        .main_options = "output from in-framing proto proto-path descriptors message timestamps "
                        "print-schema unknown",
    };
    return cli_main(&tool, argc, argv);
}
