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

/* Without the two spaces that set them off in --help. */
static void print_lines(const char *line, const char *end)
{
    for (const char *next; line < end; line = next) {
        next = strchr(line, '\n') + 1;
        print_escaped(line + 2, (size_t)(next - line - 2));
    }
}

static void print_environment(cli_tool_id tool)
{
    static const struct {
        const char *option; /* that a tool has if it reads the variable */
        const char *name;
        const char *meaning;
    } variables[] = {
        {"store", "AVROKIT_STORE", "The default for --store: paths, with colons between."},
        {"registry", "SCHEMA_REGISTRY_URL", "The default for --registry."},
        {"registry", "SCHEMA_REGISTRY_TOKEN, SCHEMA_REGISTRY_USER_INFO",
         "A bearer token or user:password, unless --registry-auth or the URL has one."},
        {"registry", "XDG_CACHE_HOME",
         "A registry's answers are kept in avrokit/ under this folder (~/.cache)."},
        {"output", "CURL_CA_BUNDLE", "The certificate authorities for an input that is a URL."},
        {"encoding", "TMPDIR", "Where a pipe is copied while its schema is inferred."},
        {"color", "NO_COLOR", "If set, --color auto uses none."},
    };
    printf(".SH ENVIRONMENT\n");
    for (size_t i = 0; i < sizeof variables / sizeof variables[0]; i++) {
        if (cli_find_option(tool, variables[i].option)) {
            print_between(".TP\n\\fB", variables[i].name, "\\fR\n");
            print_between("", variables[i].meaning, "\n");
        }
    }
}

static void print_see_also(const cli_tool *tool)
{
    const char *before = ".SH SEE ALSO\n\\fB";
    for (unsigned other = 1; other <= CLI_LAST_TOOL; other <<= 1) {
        if (other != tool->id) {
            print_between(before, cli_tool_name(other), "\\fR(1)");
            before = ",\n\\fB";
        }
    }
    print_between("\n.PP\nThe page \\fI", tool->page,
                  "\\fR of the manual, which is installed under \\fIshare/doc/avrokit\\fR.\n");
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

    print_between(".TH ", cli_tool_name(tool->id), " 1 \"\" \"avrokit " AK_VERSION "\"\n");
    /* No hyphens or stretched lines, also after the macros that restore them. */
    printf(".nr HY 0\n.nh\n.ds AD l\n.ad l\n");
    print_between(".SH NAME\n", cli_tool_name(tool->id), " \\- ");
    print_between("", tool->summary, "\n.SH SYNOPSIS\n");
    print_escaped(synopsis, (size_t)(description - synopsis));
    printf(".SH DESCRIPTION\n");
    if (is_list) {
        printf(".nf\n");
        print_lines(description + 1, examples - 1);
        printf(".fi\n");
    } else {
        print_escaped(description, (size_t)(examples - 1 - description));
    }
    printf(".SH EXAMPLES\n.EX\n");
    print_lines(examples, strchr(examples, '\0'));
    printf(".EE\n");
    print_options(tool);
    print_environment(tool->id);
    printf(".SH EXIT STATUS\n.TP\n0\nDone.\n"
           ".TP\n1\nBad data, input past a limit, rejected records, or a negative answer.\n"
           ".TP\n2\nBad usage.\n"
           ".TP\n3\nA file, disk or registry failed, or memory ran out.\n");
    print_see_also(tool);
}
