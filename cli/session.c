/* The steps that the tools' conversions share. */
#include "cli/tool.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

static cli_list inputs_or_standard(cli_list inputs)
{
    static const char *standard[] = {"-"};
    return inputs.count ? inputs : (cli_list){standard, 1};
}

static const char *input_under(const cli_settings *settings, const ak_output *output)
{
    cli_list inputs = inputs_or_standard(settings->inputs);
    for (size_t i = 0; i < inputs.count; i++) {
        if (ak_output_lands_on(output, inputs.items[i]))
            return inputs.items[i];
    }
    return NULL;
}

static bool is_standard(const char *path)
{
    return !path || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

static ak_status open_rejects(cli_session *session)
{
    const cli_settings *settings = &session->settings;
    if (ak_output_open(settings->rejects, &session->rejects, &session->error))
        return session->error.status;
    if ((is_standard(settings->rejects) ? is_standard(settings->output)
                                        : ak_output_lands_on(session->output, settings->rejects)) ||
        input_under(settings, session->rejects) ||
        (settings->schema && ak_output_lands_on(session->rejects, settings->schema)))
        return ak_error_set(&session->error, AK_BAD_USAGE,
                            "--rejects needs a file of its own, not the output or an input");
    return AK_OK;
}

ak_status cli_open_output(cli_session *session)
{
    const cli_settings *settings = &session->settings;
    /* Text on standard output leaves nothing to clean up, so a signal may end it at once. */
    bool needs_clean_up = settings->output || settings->rejects || session->tool->id != CLI_CAT;
    if ((needs_clean_up && cli_catch_signals(session)) ||
        ak_output_open(settings->output, &session->output, &session->error))
        return session->error.status;
    if (!ak_output_is_direct(session->output))
        cli_allow_slow_ending();
    else if (input_under(settings, session->output))
        return ak_error_set(&session->error, AK_BAD_USAGE,
                            "the output is also an input; use -o to replace a file safely");
    return settings->rejects ? open_rejects(session) : AK_OK;
}

ak_text_style cli_text_style(const cli_settings *settings)
{
    return (ak_text_style){(ak_bytes_style)settings->bytes, settings->assume_utc,
                           settings->replace_invalid};
}

ak_status cli_open_source(cli_session *session, cli_list inputs, bool takes_text)
{
    const cli_settings *settings = &session->settings;
    if (inputs.count == 0 && !takes_text && isatty(STDIN_FILENO))
        return ak_error_set(&session->error, AK_BAD_USAGE, "name a file to read; see %s --help",
                            session->tool->name);
    if (settings->schema && !session->schema &&
        ak_schema_load(settings->schema, &settings->limits, &session->schema, &session->error))
        return session->error.status;
    ak_source_options options = {
        .format = (ak_format)settings->from,
        .takes_text = takes_text,
        .schema = session->schema,
        .style = cli_text_style(settings),
        .unknown = (ak_unknown)settings->unknown,
        .limits = settings->limits,
        .stop = session->stop,
    };
    ak_source_free(session->source);
    session->source = NULL;
    return ak_source_new(inputs.items, inputs.count, &options, &session->source, &session->error);
}

static void say_note(void *session, const char *message)
{
    cli_say(session, "%s", message);
}

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

ak_status cli_move_records(cli_session *session)
{
    const cli_settings *settings = &session->settings;
    ak_pipeline_options options = {
        .threads = settings->threads,
        .skip = settings->skip,
        .has_limit = settings->limit != UINT64_MAX,
        .limit = settings->limit,
        .rejects = session->rejects,
        .on_note = say_note,
        .note_context = session,
    };
    ak_report *report = &session->report;
    ak_status status =
        ak_pipeline_run(session->source, session->sink, &options, report, &session->error);
    if (report->dropped_fields)
        cli_say(session, "dropped %" PRIu64 " unknown field%s", report->dropped_fields,
                plural(report->dropped_fields));
    if (report->replaced_sequences)
        cli_say(session, "replaced %" PRIu64 " invalid UTF-8 sequence%s with U+FFFD",
                report->replaced_sequences, plural(report->replaced_sequences));
    /* The records around these rejects are out and cannot be taken back. */
    ak_error later;
    if (status && report->rejected && ak_output_is_direct(session->output) &&
        ak_output_commit(session->rejects, &later))
        cli_say(session, "%s", later.message);
    if (!status && report->input_bytes == 0 && ak_output_replaces_file(session->output) &&
        !settings->allow_empty)
        return ak_error_set(
            &session->error, AK_BAD_DATA,
            "the input is empty, so %s is left as it was; --allow-empty replaces it",
            settings->output);
    return status;
}

ak_status cli_commit(cli_session *session)
{
    /* The rejects come first: the output is not whole without them. */
    if ((session->rejects && ak_output_commit(session->rejects, &session->error)) ||
        ak_output_commit(session->output, &session->error))
        return session->error.status;
    uint64_t rejected = session->report.rejected;
    if (rejected == 0)
        return AK_OK;
    return ak_error_set(&session->error, AK_BAD_DATA,
                        "rejected %" PRIu64 " record%s, saved in %s; wrote the other %" PRIu64,
                        rejected, plural(rejected), session->settings.rejects,
                        session->report.records);
}
