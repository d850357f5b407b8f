/* The one table of options, behind parsing, --help, the man pages and the completions. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include <avrokit/avrokit.h>
#include <stdint.h>

typedef enum cli_tool_id {
    CLI_CAT = 1 << 0,
    CLI_PACK = 1 << 1,
    CLI_FP = 1 << 2,
    CLI_PROTO2AVRO = 1 << 3,
    CLI_AVRO2PROTO = 1 << 4,
    CLI_SCHEMA = 1 << 5,
    CLI_CHECK = 1 << 6,
    CLI_WEIGH = 1 << 7,
    CLI_LAST_TOOL = CLI_WEIGH,
} cli_tool_id;

typedef struct cli_list {
    const char **items;
    size_t count;
} cli_list;

typedef enum cli_view { CLI_VIEW_JSON, CLI_VIEW_IDL, CLI_VIEW_TREE } cli_view;

typedef enum cli_color { CLI_COLOR_AUTO, CLI_COLOR_ALWAYS, CLI_COLOR_NEVER } cli_color;

typedef enum cli_generated { CLI_MAN = 1, CLI_BASH, CLI_ZSH } cli_generated;

/* What the command line said. A choice is stored as an int, a number as a uint64_t. */
typedef struct cli_settings {
    cli_list inputs;
    const char *output;
    const char *schema;
    const char *reader_schema;
    const char *codec;
    const char *rejects;
    cli_list meta;
    cli_list stores;
    cli_list fields;
    cli_list where;
    const char *encoding;
    ak_date_format dates;
    int decimal_mark;
    int delimiter;
    int color;
    bool no_progress;
    const char *schema_id;
    const char *subject;
    const char *resolve;
    const char *type_name;
    ak_registry_options registry;
    uint64_t registry_timeout;
    ak_framing in_framing;
    ak_framing out_framing;
    int from;
    int to;
    int algorithm;
    int view;
    int level;
    uint64_t subject_version;
    bool all_versions;
    bool compact;
    ak_protobuf_options protobuf;
    cli_list includes;
    int timestamps;
    int recursion_as_bytes;
    int bytes;
    int unknown;
    uint64_t skip;
    uint64_t limit; /* UINT64_MAX without -n */
    uint64_t threads;
    uint64_t block_size;
    ak_roll roll;
    ak_split split;
    ak_limits limits;
    bool pretty;
    bool count;
    bool print_schema;
    bool print_meta;
    bool print_proto;
    bool assume_utc;
    bool replace_invalid;
    bool allow_empty;
    bool force;
    bool append;
    bool reproducible;
    bool repair;
    bool json;
    bool skip_tombstones;
    bool registers;
    bool canonical;
    bool decimal;
    bool add;
    bool help;
    bool help_all;
    int generate;
    bool version;
} cli_settings;

typedef struct cli_choice {
    const char *name;
    int value;
} cli_choice;

typedef enum cli_kind {
    CLI_FLAG,
    CLI_TEXT,
    CLI_LIST,
    CLI_NUMBER,
    CLI_SIZE,
    CLI_CHOICE,
    CLI_FRAMING,
    CLI_DATE_FORMAT,
    CLI_SPLIT
} cli_kind;

typedef struct cli_option {
    unsigned tools;
    char letter; /* or 0 */
    const char *name;
    const char *argument;
    const char *help;
    cli_kind kind;
    size_t setting; /* its offset in cli_settings */
    uint64_t least; /* of a number or size */
    uint64_t most;
    const cli_choice *choices; /* up to one with no name; unless CLI_CHOICE, just the usual ones */
} cli_option;

/* The tool's option after this one: its first after NULL, and NULL after its last. */
const cli_option *cli_next_option(cli_tool_id tool, const cli_option *option);
/* The tool's option of this long name, or NULL. */
const cli_option *cli_find_option(cli_tool_id tool, const char *name);
const char *cli_tool_name(cli_tool_id tool);

#endif
