#include "cli/tool.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>

enum { EXIT_BAD_DATA = 1, EXIT_BAD_USAGE = 2, EXIT_SYSTEM_FAILED = 3 };

void cli_say(const cli_session *session, const char *format, ...)
{
    char text[AK_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    ak_error safe;
    ak_error_set(&safe, AK_OK, "%s", text);
    (void)fprintf(stderr, "%s: %s\n", session->tool->name, safe.message);
}

static int exit_status(ak_status status)
{
    switch (status) {
    case AK_OK:
        return 0;
    case AK_BAD_DATA:
    case AK_OVER_LIMIT:
        return EXIT_BAD_DATA;
    case AK_BAD_USAGE:
        return EXIT_BAD_USAGE;
    default:
        return EXIT_SYSTEM_FAILED;
    }
}

int cli_main(const cli_tool *tool, int argc, char **argv)
{
    /* A file size limit should fail a write, as a full disk does. */
    (void)signal(SIGXFSZ, SIG_IGN);
    cli_session session = {.tool = tool};
    ak_status status = cli_parse_arguments(&session, argc, argv);
    if (!status)
        status = (session.settings.help || session.settings.version ? cli_print_help
                                                                    : tool->run)(&session);
    if (status && status != AK_STOPPED && status != AK_PIPE_CLOSED)
        cli_say(&session, "%s", session.error.message);

    ak_sink_free(session.sink);
    ak_source_free(session.source);
    ak_output_free(session.rejects);
    ak_output_free(session.output);
    ak_schema_free(session.schema);
    cli_settings_clear(&session.settings);
    cli_end_by_signal(status);
    ak_stop_free(session.stop);
    return exit_status(status);
}
