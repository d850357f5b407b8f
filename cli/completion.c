/* A tool's completions for bash and zsh, from the option table. */
#include "cli/tool.h"

#include <stdio.h>
#include <string.h>

static void print_choices(const cli_option *option)
{
    for (const cli_choice *choice = option->choices; choice->name; choice++)
        printf("%s%s", choice == option->choices ? "" : " ", choice->name);
}

static bool takes_a_path(const cli_option *option)
{
    static const char *const kinds[] = {"FILE", "SCHEMA", "PATH", "DIR", "SET"};
    for (size_t i = 0; i < sizeof kinds / sizeof kinds[0]; i++) {
        if (strcmp(option->argument, kinds[i]) == 0)
            return true;
    }
    return false;
}

static void print_bash_case(const cli_option *option)
{
    printf("    ");
    if (option->letter)
        printf("-%c | ", option->letter);
    printf("--%s) words='", option->name);
    if (option->choices)
        print_choices(option);
    printf("'; compopt +o default ;;\n");
}

/* Where it offers nothing, bash goes on to file names. It reads --to=csv as three words. */
void cli_print_bash_completion(const cli_tool *tool)
{
    const char *name = cli_tool_name(tool->id);
    printf("_complete_%s() {\n    local words= before=$3\n"
           "    [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}\n"
           "    case $before in\n",
           name);
    for (const cli_option *option = NULL; (option = cli_next_option(tool->id, option));) {
        if (option->argument && !takes_a_path(option))
            print_bash_case(option);
    }
    if (tool->commands)
        printf("    \"$1\") words='%s' ;;\n", tool->commands);
    printf("    esac\n    [[ $2 == -* ]] && words='");
    for (const cli_option *option = NULL; (option = cli_next_option(tool->id, option));)
        printf("--%s ", option->name);
    printf("'\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n}\n"
           "complete -o default -F _complete_%s %s\n",
           name, name);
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
    printf("#compdef %s\n_arguments -s -S \\\n", cli_tool_name(tool->id));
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
            printf(":%s:%s", option->name, takes_a_path(option) ? "_files" : " ");
        }
        printf("' \\\n");
    }
    if (tool->commands)
        printf("  '1:command:(%s)' \\\n", tool->commands);
    printf("  '*:file:_files'\n");
}
