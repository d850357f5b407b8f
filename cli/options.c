#include "cli/options.h"

#include <string.h>

#define INTO(what, member) .kind = (what), .setting = offsetof(cli_settings, member)
#define CHOICES(...)                                                                               \
    .choices = (const cli_choice[])                                                                \
    {                                                                                              \
        __VA_ARGS__,                                                                               \
        {                                                                                          \
            0                                                                                      \
        }                                                                                          \
    }

#define MESSAGES                                                                                   \
    {"soe", AK_FORMAT_SOE}, {"confluent", AK_FORMAT_CONFLUENT},                                    \
    {                                                                                              \
        "raw", AK_FORMAT_RAW                                                                       \
    }
#define ROWS                                                                                       \
    {"csv", AK_FORMAT_CSV}, {"csv-exact", AK_FORMAT_CSV_EXACT},                                    \
    {                                                                                              \
        "tsv", AK_FORMAT_TSV                                                                       \
    }

enum {
    READS_TEXT = CLI_PACK | CLI_WEIGH,
    TEXT = CLI_CAT | READS_TEXT,
    PROTOBUF = CLI_PROTO2AVRO | CLI_AVRO2PROTO,
    WRITES_AVRO = CLI_PACK | CLI_PROTO2AVRO,
    WRITES_BINARY = WRITES_AVRO | CLI_AVRO2PROTO,
    READS_PROTOBUF = TEXT | CLI_PROTO2AVRO,
    RECORDS = TEXT | PROTOBUF,
    READS_AVRO = RECORDS | CLI_FP,
    FINDS_SCHEMAS = READS_AVRO | CLI_SCHEMA,
    ALL = FINDS_SCHEMAS | CLI_CHECK,
};

/* clang-format off */
#define FRAMING_HELP "none, len32, varint, base64, hex, sse or delim:TEXT"
#define FRAMINGS CHOICES({"none", 0}, {"len32", 0}, {"varint", 0}, {"base64", 0}, {"hex", 0}, {"sse", 0})

static const cli_option options[] = {
    {READS_AVRO, 's', "schema", "SCHEMA", "a schema file, inline JSON, or a container",
     INTO(CLI_TEXT, schema)},
    {RECORDS | CLI_CHECK, 0, "reader-schema", "SCHEMA", "resolve every record to this schema",
     INTO(CLI_TEXT, reader_schema)},
    {FINDS_SCHEMAS, 0, "type", "NAME", "which of a schema file's named types to take", INTO(CLI_TEXT, type_name)},
    {ALL, 'o', "output", "FILE", "write here; on failure an old file stays as it was",
     INTO(CLI_TEXT, output)},
    {CLI_CAT | CLI_FP | CLI_AVRO2PROTO, 0, "from", "FORMAT", "confluent or raw (ocf and soe are detected)",
     INTO(CLI_CHOICE, from), CHOICES({"ocf", AK_FORMAT_OCF}, MESSAGES)},
    {READS_TEXT | CLI_SCHEMA, 0, "from", "FORMAT", "json, avro-json, csv, csv-exact, tsv, ocf, soe, confluent or raw (as detected, or else json)",
     INTO(CLI_CHOICE, from),
     CHOICES({"json", AK_FORMAT_JSON}, {"avro-json", AK_FORMAT_AVRO_JSON}, ROWS,
             {"ocf", AK_FORMAT_OCF}, MESSAGES)},
    {CLI_CAT, 0, "to", "FORMAT", "json, avro-json, csv, csv-exact, tsv or table (json, unless -o names a .csv or .tsv)",
     INTO(CLI_CHOICE, to),
     CHOICES({"json", AK_FORMAT_JSON}, {"avro-json", AK_FORMAT_AVRO_JSON}, ROWS, {"table", AK_FORMAT_TABLE})},
    {WRITES_AVRO, 0, "to", "FORMAT", "ocf (a container; default), soe, confluent or raw",
     INTO(CLI_CHOICE, to), CHOICES({"ocf", AK_FORMAT_OCF}, MESSAGES)},
    {CLI_PROTO2AVRO, 0, "from", "FORMAT", "protobuf (default) or confluent", INTO(CLI_CHOICE, from),
     CHOICES({"protobuf", AK_FORMAT_PROTOBUF}, {"confluent", AK_FORMAT_CONFLUENT})},
    {CLI_AVRO2PROTO, 0, "to", "FORMAT", "protobuf (default) or confluent", INTO(CLI_CHOICE, to),
     CHOICES({"protobuf", AK_FORMAT_PROTOBUF}, {"confluent", AK_FORMAT_CONFLUENT})},
    {READS_AVRO, 0, "in-framing", "FRAMING", FRAMING_HELP, INTO(CLI_FRAMING, in_framing), FRAMINGS},
    {WRITES_BINARY, 0, "out-framing", "FRAMING", FRAMING_HELP, INTO(CLI_FRAMING, out_framing), FRAMINGS},

    {PROTOBUF, 0, "proto", "FILE", "a .proto file, for protoc to compile", INTO(CLI_TEXT, protobuf.proto_file)},
    {PROTOBUF | CLI_SCHEMA, 'I', "proto-path", "DIR", "where imports are; repeatable", INTO(CLI_LIST, includes)},
    {PROTOBUF, 0, "descriptors", "SET", "a descriptor set, which needs no protoc",
     INTO(CLI_TEXT, protobuf.descriptor_set)},
    {PROTOBUF | CLI_SCHEMA, 0, "message", "NAME", "which message, if that is not obvious", INTO(CLI_TEXT, protobuf.message)},
    {READS_PROTOBUF, 0, "timestamps", "STYLE", "Protobuf timestamps: exact (default), micros, nanos or truncate",
     INTO(CLI_CHOICE, timestamps),
     CHOICES({"exact", AK_TIMESTAMPS_EXACT}, {"micros", AK_TIMESTAMPS_MICROS},
             {"nanos", AK_TIMESTAMPS_NANOS}, {"truncate", AK_TIMESTAMPS_TRUNCATE})},
    {READS_PROTOBUF, 0, "recursion", "STYLE", "a Protobuf message inside itself: name (default) or bytes",
     INTO(CLI_CHOICE, recursion_as_bytes), CHOICES({"name", false}, {"bytes", true})},
    {CLI_PROTO2AVRO, 0, "print-schema", NULL, "print the Avro schema, and convert nothing",
     INTO(CLI_FLAG, print_schema)},
    {CLI_AVRO2PROTO, 0, "print-proto", NULL, "print the .proto file, and convert nothing",
     INTO(CLI_FLAG, print_proto)},

    {CLI_SCHEMA, 0, "to", "VIEW", "json (default), idl or tree", INTO(CLI_CHOICE, view),
     CHOICES({"json", CLI_VIEW_JSON}, {"idl", CLI_VIEW_IDL}, {"tree", CLI_VIEW_TREE})},
    {CLI_SCHEMA, 0, "compact", NULL, "print JSON on one line", INTO(CLI_FLAG, compact)},
    {CLI_SCHEMA, 0, "level", "LEVEL", "backward (default: new reads old), forward or full",
     INTO(CLI_CHOICE, level),
     CHOICES({"backward", AK_BACKWARD}, {"forward", AK_FORWARD}, {"full", AK_FULL})},
    {CLI_SCHEMA, 0, "all-versions", NULL, "compare with all of the subject's, not just the latest",
     INTO(CLI_FLAG, all_versions)},
    {CLI_SCHEMA, 0, "subject-version", "N", "get this version, not the latest",
     INTO(CLI_NUMBER, subject_version), .least = 1, .most = INT32_MAX},

    {CLI_FP, 0, "algo", "NAME", "rabin (default), md5 or sha256", INTO(CLI_CHOICE, algorithm),
     CHOICES({"rabin", AK_RABIN}, {"md5", AK_MD5}, {"sha256", AK_SHA256})},
    {CLI_FP, 0, "decimal", NULL, "Rabin as the signed long that Java gives", INTO(CLI_FLAG, decimal)},
    {CLI_FP, 0, "canonical", NULL, "print the Parsing Canonical Form alone", INTO(CLI_FLAG, canonical)},
    {CLI_FP, 0, "add", NULL, "put each schema in the first store", INTO(CLI_FLAG, add)},
    {CLI_FP, 0, "resolve", "HEX", "print the schema that has this fingerprint", INTO(CLI_TEXT, resolve)},

    {FINDS_SCHEMAS, 0, "store", "PATH", "look for schemas in this file or folder; repeatable",
     INTO(CLI_LIST, stores)},
    {FINDS_SCHEMAS, 'r', "registry", "URL", "look for schemas in this registry", INTO(CLI_TEXT, registry.url)},
    {RECORDS | CLI_SCHEMA, 0, "subject", "NAME", "the registry's subject for the schema", INTO(CLI_TEXT, subject)},
    {RECORDS | CLI_SCHEMA, 0, "schema-id", "ID", "the registry's id or GUID for the schema", INTO(CLI_TEXT, schema_id)},
    {WRITES_BINARY, 0, "register", NULL, "add the schema to the subject", INTO(CLI_FLAG, registers)},
    {FINDS_SCHEMAS, 0, "registry-auth", "FILE", "a file that holds user:password, or Bearer TOKEN",
     INTO(CLI_TEXT, registry.auth_file)},
    {FINDS_SCHEMAS, 0, "registry-ca", "FILE", "trust this certificate authority", INTO(CLI_TEXT, registry.ca_file)},
    {FINDS_SCHEMAS, 0, "registry-cert", "FILE", "a client certificate", INTO(CLI_TEXT, registry.certificate_file)},
    {FINDS_SCHEMAS, 0, "registry-key", "FILE", "the private key of --registry-cert", INTO(CLI_TEXT, registry.key_file)},
    {FINDS_SCHEMAS, 0, "registry-timeout", "SECONDS", "time allowed for one request with its retries (10)",
     INTO(CLI_NUMBER, registry_timeout), .least = 1, .most = 86400},

    {CLI_CAT | CLI_FP | CLI_PROTO2AVRO, 0, "pretty", NULL, "indent the JSON", INTO(CLI_FLAG, pretty)},
    {CLI_CAT, 0, "count", NULL, "print the number of records",
     INTO(CLI_FLAG, count)},
    {CLI_CAT, 0, "print-schema", NULL, "print each file's schema", INTO(CLI_FLAG, print_schema)},
    {CLI_CAT, 0, "print-meta", NULL, "print each file's metadata as a JSON object",
     INTO(CLI_FLAG, print_meta)},

    {WRITES_AVRO, 0, "codec", "NAME[:LEVEL]", "snappy, deflate, zstandard, bzip2, xz or null (the input's, or else snappy)",
     INTO(CLI_TEXT, codec),
     CHOICES({"snappy", 0}, {"deflate", 0}, {"zstandard", 0}, {"bzip2", 0}, {"xz", 0}, {"null", 0})},
    {WRITES_AVRO, 0, "block-size", "SIZE", "bytes in a block before compression (128K)",
     INTO(CLI_SIZE, block_size), .least = 1, .most = 1 << 30},
    {WRITES_AVRO, 0, "meta", "KEY=VALUE", "add to the file's metadata; repeatable", INTO(CLI_LIST, meta)},

    {WRITES_AVRO, 0, "append", NULL, "add to the file of -o, safely beside other writers",
     INTO(CLI_FLAG, append)},
    {WRITES_AVRO, 0, "reproducible", NULL, "give the same bytes for the same records",
     INTO(CLI_FLAG, reproducible)},
    {WRITES_AVRO, 0, "roll-size", "SIZE", "write numbered files, each up to this size",
     INTO(CLI_SIZE, roll.bytes), .least = 1, .most = INT64_MAX},
    {WRITES_AVRO, 0, "roll-records", "N", "write numbered files of up to N records",
     INTO(CLI_NUMBER, roll.records), .least = 1, .most = INT64_MAX},
    {WRITES_AVRO, 0, "roll-seconds", "N", "write numbered files, ending each after N seconds",
     INTO(CLI_NUMBER, roll.seconds), .least = 1, .most = INT32_MAX},
    {WRITES_AVRO | CLI_CHECK, 0, "roll-schemas", NULL, "write numbered files, apart for each schema",
     INTO(CLI_FLAG, roll.by_schema)},
    {CLI_CHECK, 0, "json", NULL, "report each file as a line of JSON", INTO(CLI_FLAG, json)},
    {CLI_WEIGH, 0, "json", NULL, "report as JSON", INTO(CLI_FLAG, json)},
    {CLI_CHECK, 0, "repair", NULL, "save every good block in the file of -o", INTO(CLI_FLAG, repair)},

    {TEXT | CLI_AVRO2PROTO, 0, "split", "K/N", "read the Kth of N parts of each container",
     INTO(CLI_SPLIT, split)},
    {RECORDS, 0, "fields", "A,B.C", "keep only these fields, in this order", INTO(CLI_LIST, fields)},
    {RECORDS, 0, "where", "CONDITION", "keep the records that match, as in 'a.b>=5'; also = != < <= > and ~ (contains); repeatable",
     INTO(CLI_LIST, where)},
    {RECORDS, 0, "skip", "N", "leave out the first N records", INTO(CLI_NUMBER, skip), .most = INT64_MAX},
    {RECORDS, 'n', "limit", "N", "stop after N records", INTO(CLI_NUMBER, limit), .most = INT64_MAX},
    {RECORDS, 0, "unknown", "ACTION", "for a field that the schema lacks: error (default), drop, or keep (Protobuf only)",
     INTO(CLI_CHOICE, unknown),
     CHOICES({"error", AK_UNKNOWN_ERROR}, {"drop", AK_UNKNOWN_DROP}, {"keep", AK_UNKNOWN_KEEP})},
    {RECORDS, 0, "rejects", "FILE", "go on past bad records, and save them here", INTO(CLI_TEXT, rejects)},
    {RECORDS, 0, "skip-tombstones", NULL, "leave out Kafka's null values, and count them",
     INTO(CLI_FLAG, skip_tombstones)},
    {TEXT, 0, "bytes", "STYLE", "bytes and fixed as base64 (default), hex or text",
     INTO(CLI_CHOICE, bytes),
     CHOICES({"base64", AK_BYTES_BASE64}, {"hex", AK_BYTES_HEX}, {"text", AK_BYTES_TEXT})},
    {READS_TEXT, 0, "assume-utc", NULL, "take a timestamp with no zone as UTC", INTO(CLI_FLAG, assume_utc)},
    {READS_TEXT | CLI_SCHEMA, 0, "encoding", "NAME", "the input's encoding, such as windows-1252 (UTF-8)", INTO(CLI_TEXT, encoding)},
    {READS_TEXT | CLI_SCHEMA, 0, "delimiter", "NAME", "in CSV: comma, semicolon, tab or pipe (as the header has it)",
     INTO(CLI_CHOICE, delimiter), CHOICES({"comma", ','}, {"semicolon", ';'}, {"tab", '\t'}, {"pipe", '|'})},
    {READS_TEXT | CLI_SCHEMA, 0, "decimal-mark", "NAME", "in CSV: point or comma, where a number could be either",
     INTO(CLI_CHOICE, decimal_mark), CHOICES({"point", '.'}, {"comma", ','})},
    {READS_TEXT, 0, "date-format", "FORMAT", "in CSV: dmy, mdy or ymd; for bare numbers, excel or epoch",
     INTO(CLI_DATE_FORMAT, dates), CHOICES({"dmy", 0}, {"mdy", 0}, {"ymd", 0}, {"excel", 0}, {"epoch", 0})},
    {TEXT, 0, "replace-invalid", NULL, "turn invalid UTF-8 into U+FFFD, and count it",
     INTO(CLI_FLAG, replace_invalid)},
    {RECORDS, 0, "allow-empty", NULL, "let zero bytes of input replace an existing file",
     INTO(CLI_FLAG, allow_empty)},
    {WRITES_BINARY, 0, "force", NULL, "write binary data even to a terminal", INTO(CLI_FLAG, force)},
    {CLI_CAT, 0, "color", "WHEN", "auto (on a terminal, unless NO_COLOR is set), always or never",
     INTO(CLI_CHOICE, color),
     CHOICES({"auto", CLI_COLOR_AUTO}, {"always", CLI_COLOR_ALWAYS}, {"never", CLI_COLOR_NEVER})},
    {RECORDS | CLI_CHECK, 0, "no-progress", NULL, "show no progress bar on a terminal", INTO(CLI_FLAG, no_progress)},
    {ALL & ~CLI_FP, 'j', "threads", "N", "threads to use (all processors)",
     INTO(CLI_NUMBER, threads), .least = 1, .most = INT32_MAX},

    {ALL, 0, "max-block", "SIZE", "limit on a decompressed block or a record (1G)",
     INTO(CLI_SIZE, limits.block_bytes), .least = 1, .most = AK_MOST_BYTES + 1},
    {ALL, 0, "max-schema", "SIZE", "limit on a schema or a header (64M)",
     INTO(CLI_SIZE, limits.schema_bytes), .least = 1, .most = AK_MOST_BYTES + 1},
    {ALL, 0, "max-depth", "N", "limit on nesting (1000)",
     INTO(CLI_NUMBER, limits.depth), .least = 1, .most = AK_MOST_DEPTH},
    {ALL, 0, "max-items", "N", "limit on zero-byte items or records in a block (16777216)",
     INTO(CLI_NUMBER, limits.empty_items), .least = 1, .most = AK_MOST_EMPTY_ITEMS},

    {ALL, 'h', "help", NULL, "show examples and the main options", INTO(CLI_FLAG, help)},
    {ALL, 0, "help-all", NULL, "show every option", INTO(CLI_FLAG, help_all)},
    {ALL, 0, "generate", "WHAT", "print the man page, or completions for bash or zsh",
     INTO(CLI_CHOICE, generate), CHOICES({"man", CLI_MAN}, {"bash", CLI_BASH}, {"zsh", CLI_ZSH})},
    {ALL, 0, "version", NULL, "show the version", INTO(CLI_FLAG, version)},
};
/* clang-format on */

const cli_option *cli_next_option(cli_tool_id tool, const cli_option *option)
{
    const cli_option *end = options + sizeof options / sizeof options[0];
    option = option ? option + 1 : options;
    while (option < end && !(option->tools & tool))
        option++;
    return option < end ? option : NULL;
}

const cli_option *cli_find_option(cli_tool_id tool, const char *name)
{
    const cli_option *option = cli_next_option(tool, NULL);
    while (option && strcmp(option->name, name) != 0)
        option = cli_next_option(tool, option);
    return option;
}

const char *cli_tool_name(cli_tool_id tool)
{
    static const char *const names[] = {"avro-cat",   "avro-pack",   "avro-fp",    "proto2avro",
                                        "avro2proto", "avro-schema", "avro-check", "avro-weigh"};
    return names[__builtin_ctz(tool)];
}
