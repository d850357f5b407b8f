/* --help, --help-all, --version and --generate. */
#include "cli/tool.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { SCREEN_COLUMNS = 80, HELP_COLUMN = 28 };

/* From HELP_COLUMN on, in as many lines as it takes. */
static void print_wrapped(const char *text)
{
    while (strlen(text) > SCREEN_COLUMNS - HELP_COLUMN) {
        const char *end = memrchr(text, ' ', SCREEN_COLUMNS - HELP_COLUMN + 1);
        if (!end)
            break;
        printf("%.*s\n%*s", (int)(end - text), text, HELP_COLUMN, "");
        text = end + 1;
    }
    printf("%s\n", text);
}

static void print_option(const cli_option *option)
{
    char letter[] = {'-', option->letter, ',', '\0'};
    int column = printf(" %3s --%s%s%s", option->letter ? letter : "", option->name,
                        option->argument ? " " : "", option->argument ? option->argument : "");
    if (column >= HELP_COLUMN) {
        printf("\n");
        column = 0;
    }
    printf("%*s", HELP_COLUMN - column, "");
    print_wrapped(option->help);
}

static bool is_listed(const char *name, const char *names)
{
    size_t size = strlen(name);
    for (const char *at = names; (at = strstr(at, name)); at++) {
        if ((at == names || at[-1] == ' ') && (at[size] == ' ' || !at[size]))
            return true;
    }
    return false;
}

static void print_usage(const cli_tool *tool, bool all)
{
    printf("%s\n", tool->usage);
    for (const cli_option *option = NULL; (option = cli_next_option(tool->id, option));) {
        if (all || is_listed(option->name, tool->main_options))
            print_option(option);
    }
    printf("\n%s\n",
           all ? "Exit status: 0 done, 1 bad data, 2 bad usage, 3 a file, disk or registry failed."
               : "--help-all lists every option.");
}

bool cli_asks_for_help(const cli_settings *settings)
{
    return settings->help || settings->help_all || settings->version || settings->generate;
}

ak_status cli_print_help(cli_session *session)
{
    const cli_settings *settings = &session->settings;
    if (settings->help || settings->help_all)
        print_usage(session->tool, settings->help_all);
    else if (settings->version)
        printf("%s (avrokit) " AK_VERSION "\n", cli_tool_name(session->tool->id));
    else if (settings->generate == CLI_MAN)
        cli_print_man_page(session->tool);
    else
        (settings->generate == CLI_BASH ? cli_print_bash_completion
                                        : cli_print_zsh_completion)(session->tool);
    if (!ferror(stdout) && fclose(stdout) == 0)
        return AK_OK;
    return ak_error_set(&session->error, AK_IO_FAILED, "cannot write standard output: %s",
                        strerror(errno));
}
