/* --help and --version. */
#include "cli/tool.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static void print_option(const cli_option *option)
{
    char letter[] = {'-', option->letter, ',', '\0'};
    char name[64];
    (void)snprintf(name, sizeof name, "--%s %s", option->name,
                   option->argument ? option->argument : "");
    printf(" %3s %-26s %s\n", option->letter ? letter : "", name, option->help);
}

ak_status cli_print_help(cli_session *session)
{
    const cli_tool *tool = session->tool;
    if (session->settings.help) {
        printf("%s\nOptions:\n", tool->usage);
        for (size_t i = 0; i < cli_option_count; i++) {
            if (cli_options[i].tools & tool->id)
                print_option(&cli_options[i]);
        }
        printf(
            "\nExit status: 0 done, 1 bad data, 2 bad usage, 3 a file, disk or registry failed.\n");
    } else {
        printf("%s (avrokit) " AK_VERSION "\n", tool->name);
    }
    if (!ferror(stdout) && fclose(stdout) == 0)
        return AK_OK;
    return ak_error_set(&session->error, AK_IO_FAILED, "cannot write standard output: %s",
                        strerror(errno));
}
