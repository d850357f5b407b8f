/* A tool's completions for bash and zsh, from the option table. */
#include "cli/tool.h"

#include <stdio.h>
#include <string.h>

static void print_choices(const cli_option *option)
{
    for (const cli_choice *choice = option->choices; choice->name; choice++)
        printf("%s%s", choice == option->choices ? "" : " ", choice->name);
}

/* Where it offers nothing, bash goes on to file names. */
void cli_print_bash_completion(const cli_tool *tool)
{
    printf("_complete_%s() {\n    local words=\n    case $3 in\n", tool->name);
    for (const cli_option *option = NULL; (option = cli_next_option(tool->id, option));) {
        if (option->choices) {
            printf("    --%s) words='", option->name);
            print_choices(option);
            printf("' ;;\n");
        }
    }
    if (tool->commands)
        printf("    \"$1\") words='%s' ;;\n", tool->commands);
    printf("    esac\n    [[ $2 == -* ]] && words='");
    for (const cli_option *option = NULL; (option = cli_next_option(tool->id, option));)
        printf("--%s ", option->name);
    printf("'\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n}\n"
           "complete -o default -F _complete_%s %s\n",
           tool->name, tool->name);
}

/* Inside single quotes, and inside the brackets and colons of _arguments. */
static void print_for_zsh(const char *text)
{
    for (; *text; text++) {
        if (*text == '\'')
            printf("'\\''");
        else
            printf("%s%c", strchr("[]:\\", *text) ? "\\" : "", *text);
    }
}

void cli_print_zsh_completion(const cli_tool *tool)
{
    printf("#compdef %s\n_arguments -s -S \\\n", tool->name);
    for (const cli_option *option = NULL; (option = cli_next_option(tool->id, option));) {
        printf("  %s", option->kind == CLI_LIST ? "'*'" : "");
        if (option->letter)
            printf("{-%c%s,--%s%s}'[", option->letter, option->argument ? "+" : "", option->name,
                   option->argument ? "=" : "");
        else
            printf("'--%s%s[", option->name, option->argument ? "=" : "");
        print_for_zsh(option->help);
        printf("]");
        if (option->choices) {
            printf(":%s:(", option->name);
            print_choices(option);
            printf(")");
        } else if (option->argument) {
            printf(":%s:%s", option->name,
                   option->kind == CLI_TEXT || option->kind == CLI_LIST ? "_files" : " ");
        }
        printf("' \\\n");
    }
    if (tool->commands)
        printf("  '1:command:(%s)' \\\n", tool->commands);
    printf("  '*:file:_files'\n");
}
