/* What someone may have meant by an option that the tool lacks. */
#include "cli/tool.h"

#include <stdio.h>
#include <string.h>

enum { NAME_BYTES = 64, MOST_GUESSES = 16, LIST_BYTES = 256 };

typedef struct guesses {
    char words[MOST_GUESSES][NAME_BYTES];
    size_t count;
} guesses;

static void guess(guesses *found, const cli_option *option, const char *value)
{
    if (option && found->count < MOST_GUESSES)
        (void)snprintf(found->words[found->count++], NAME_BYTES, "--%s%s%s", option->name,
                       value ? " " : "", value ? value : "");
}

static void guess_by_start(guesses *found, cli_tool_id tool, const char *name, size_t size)
{
    for (const cli_option *option = NULL; (option = cli_next_option(tool, option));) {
        if (strncmp(option->name, name, size) == 0)
            guess(found, option, NULL);
    }
}

/* --csv for --to csv. */
static void guess_by_value(guesses *found, cli_tool_id tool, const char *name)
{
    for (const cli_option *option = NULL; (option = cli_next_option(tool, option));) {
        for (const cli_choice *choice = option->choices; choice && choice->name; choice++) {
            if (strcmp(choice->name, name) == 0)
                guess(found, option, name);
        }
    }
}

/* Names that other programs use. */
static void guess_by_habit(guesses *found, cli_tool_id tool, const char *name)
{
    static const struct {
        const char *theirs;
        const char *ours;
    } habits[] = {
        {"columns", "fields"}, {"compression", "codec"},   {"filter", "where"},
        {"format", "from"},    {"format", "to"},           {"head", "limit"},
        {"offset", "skip"},    {"metadata", "print-meta"}, {"schema-file", "schema"},
    };
    for (size_t i = 0; i < sizeof habits / sizeof habits[0]; i++) {
        if (strcmp(habits[i].theirs, name) == 0)
            guess(found, cli_find_option(tool, habits[i].ours), NULL);
    }
}

static ak_status refuse(cli_session *session, const char *name, const char *advice)
{
    return cli_refuse(session, "unknown or ambiguous option --%s (%s --help-all lists them)%s",
                      name, cli_tool_name(session->tool->id), advice);
}

static ak_status refuse_with_guesses(cli_session *session, const char *name, const guesses *found)
{
    char advice[LIST_BYTES] = "; did you mean";
    for (size_t i = 0; i < found->count; i++) {
        size_t size = strlen(advice);
        (void)snprintf(advice + size, sizeof advice - size, " \"%s\"%s", found->words[i],
                       i + 1 == found->count   ? "?"
                       : i + 2 == found->count ? " or"
                                               : ",");
    }
    return refuse(session, name, advice);
}

/* A slip seldom hits the first letter, and without it two short names pass for alike. */
static ak_status refuse_as_misspelled(cli_session *session, const char *name)
{
    guesses found = {0};
    guess_by_start(&found, session->tool->id, name, 1);
    const char *words[MOST_GUESSES];
    for (size_t i = 0; i < found.count; i++)
        words[i] = found.words[i];
    char typed[NAME_BYTES + 2];
    (void)snprintf(typed, sizeof typed, "--%s", name);
    refuse(session, name, "");
    return ak_error_suggest(&session->error, typed, words, found.count);
}

ak_status cli_refuse_unknown_option(cli_session *session, const char *word)
{
    /* What follows an equals sign could be a URL with a password. */
    char name[NAME_BYTES];
    (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(word + 2, "="), word + 2);
    guesses found = {0};
    guess_by_value(&found, session->tool->id, name);
    guess_by_habit(&found, session->tool->id, name);
    if (!found.count && *name)
        guess_by_start(&found, session->tool->id, name, strlen(name));
    if (found.count)
        return refuse_with_guesses(session, name, &found);
    for (unsigned other = 1; other <= CLI_LAST_TOOL; other <<= 1) {
        if (cli_find_option(other, name)) {
            char advice[LIST_BYTES];
            (void)snprintf(advice, sizeof advice, "; %s has it", cli_tool_name(other));
            return refuse(session, name, advice);
        }
    }
    return refuse_as_misspelled(session, name);
}

ak_status cli_refuse_single_dash(cli_session *session, const char *word)
{
    if (word[0] != '-')
        return AK_OK;
    char name[NAME_BYTES];
    (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(word + 1, "="), word + 1);
    if (!cli_find_option(session->tool->id, name))
        return AK_OK;
    return cli_refuse(session, "-%s needs two dashes: --%s", name, name);
}
