/* A tool's man page, from its usage text and the option table. */
#include "cli/tool.h"

#include <stdio.h>
#include <string.h>

/* So that a command can be copied from the page, its signs must not turn typographic. */
static void print_escaped(const char *text, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        const char *escape = text[i] == '-'    ? "\\-"
                             : text[i] == '\\' ? "\\e"
                             : text[i] == '\'' ? "\\(aq"
                             : text[i] == '~'  ? "\\(ti"
                                               : NULL;
        if (text[i] == '.' && (i == 0 || text[i - 1] == '\n'))
            printf("\\&");
        printf("%.*s", escape ? (int)strlen(escape) : 1, escape ? escape : text + i);
    }
}

static void print_between(const char *before, const char *text, const char *after)
{
    printf("%s", before);
    print_escaped(text, strlen(text));
    printf("%s", after);
}

static void print_options(const cli_tool *tool)
{
    printf(".SH OPTIONS\n");
    for (const cli_option *option = NULL; (option = cli_next_option(tool->id, option));) {
        printf(".TP\n");
        if (option->letter)
            printf("\\fB\\-%c\\fR, ", option->letter);
        print_between("\\fB\\-\\-", option->name, "\\fR");
        if (option->argument)
            print_between(" \\fI", option->argument, "\\fR");
        print_between("\n", option->help, "\n");
    }
}

void cli_print_man_page(const cli_tool *tool)
{
    const char *synopsis = tool->usage + strlen("Usage: ");
    const char *description = strchr(synopsis, '\n') + 1;
    const char *examples = description;
    for (const char *gap = description; (gap = strstr(gap, "\n\n")); gap++)
        examples = gap + 2;
    /* A list of commands keeps its lines. */
    bool is_list = *description == '\n';

    print_between(".TH ", tool->name, " 1 \"\" \"avrokit " AK_VERSION "\"\n.nh\n.ad l\n");
    print_between(".SH NAME\n", tool->name, " \\- ");
    print_between("", tool->summary, "\n.SH SYNOPSIS\n");
    print_escaped(synopsis, (size_t)(description - synopsis));
    printf(".SH DESCRIPTION\n%s", is_list ? ".nf" : "");
    print_escaped(description, (size_t)(examples - 1 - description));
    print_between(".fi\n.SH EXAMPLES\n.EX\n", examples, ".EE\n");
    print_options(tool);
    printf(".SH EXIT STATUS\n" CLI_EXIT_STATUSES "\n.SH SEE ALSO\n"
           "The manual, which is installed in \\fIshare/doc/avrokit\\fR.\n");
}
