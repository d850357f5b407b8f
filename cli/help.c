/* --help, --help-all, --version and --generate. */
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
    printf("\n%s\n", all ? "Exit status: " CLI_EXIT_STATUSES : "--help-all lists every option.");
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
        printf("%s (avrokit) " AK_VERSION "\n", session->tool->name);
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
