/* avro2proto: Avro to Protobuf. */
#include "cli/tool.h"

static ak_status write_proto(cli_session *session, const ak_schema *schema)
{
    return ak_write_proto(session->output, schema, &session->error);
}

static ak_status on_schema(void *context, uint64_t fingerprint, const ak_schema *schema,
                           ak_error *error)
{
    (void)fingerprint;
    (void)error; /* It is the session's. */
    return cli_visit_reshaped(context, schema, write_proto);
}

static ak_status print_proto(cli_session *session)
{
    if (session->schema && session->settings.inputs.count == 0)
        return cli_visit_reshaped(session, session->schema, write_proto);
    if (cli_open_source(session, session->settings.inputs, AK_FORMAT_SCHEMA))
        return session->error.status;
    return ak_source_list_schemas(session->source, false, on_schema, session, &session->error);
}

static ak_status convert(cli_session *session)
{
    const cli_settings *settings = &session->settings;
    ak_message_options options = {.envelope =
                                      settings->to ? (ak_format)settings->to : AK_FORMAT_PROTOBUF,
                                  .framing = settings->out_framing,
                                  .resolver = session->resolver,
                                  .protobuf = true};
    if (settings->to == AK_FORMAT_CONFLUENT && !settings->schema_id && !settings->subject)
        return cli_refuse(session, "--to confluent needs --schema-id, or --subject and a registry");
    if (cli_refuse_terminal(session) ||
        ak_sink_new_messages(session->output, &options, &session->sink, &session->error) ||
        cli_open_source(session, settings->inputs, AK_FORMAT_UNKNOWN))
        return session->error.status;
    return cli_move_records(session);
}

static ak_status run(cli_session *session)
{
    if (cli_open_output(session) || cli_find_schemas(session, AK_LENIENT) ||
        (session->settings.print_proto ? print_proto : convert)(session))
        return session->error.status;
    return cli_commit(session);
}

int main(int argc, char **argv)
{
    static const cli_tool tool = {
        CLI_AVRO2PROTO,
        "Usage: avro2proto [OPTION]... [FILE]...\n"
        "Write Avro records as Protobuf messages: the ones that proto2avro read, those of\n"
        "--proto, or else those that --print-proto shows. Each follows its length as a\n"
        "varint, unless --out-framing says otherwise.\n"
        "\n"
        "  avro2proto orders.avro > orders.pb\n"
        "  avro2proto --print-proto orders.avro > order.proto\n"
        "  avro2proto --proto order.proto --out-framing base64 orders.avro\n",
        run,
        .summary = "write Avro as Protobuf",
        .page = "protobuf.md",
        .main_options = "output to out-framing proto proto-path descriptors message print-proto "
                        "registry subject",
    };
    return cli_main(&tool, argc, argv);
}
