/* What the user's terminal can show. */
#include "cli/tool.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

size_t cli_terminal_width(int descriptor)
{
    struct winsize size;
    return ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
}

bool cli_terminal_is_dumb(void)
{
    const char *name = getenv("TERM");
    return name && strcmp(name, "dumb") == 0;
}

bool cli_wants_color(const cli_session *session)
{
    const char *refusal = getenv("NO_COLOR");
    if (session->settings.color != CLI_COLOR_AUTO)
        return session->settings.color == CLI_COLOR_ALWAYS;
    return ak_output_is_terminal(session->output) && !(refusal && *refusal) &&
           !cli_terminal_is_dumb();
}
