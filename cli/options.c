#include "cli/options.h"

#define INTO(what, member) .kind = (what), .setting = offsetof(cli_settings, member)
#define CHOICES(...)                                                                               \
    .choices = (const cli_choice[])                                                                \
    {                                                                                              \
        __VA_ARGS__,                                                                               \
        {                                                                                          \
            0                                                                                      \
        }                                                                                          \
    }

enum { ALL = CLI_CAT | CLI_PACK };

/* clang-format off */
const cli_option cli_options[] = {
    {CLI_PACK, 's', "schema", "SCHEMA", "an .avsc file, inline JSON, or a container to take it from",
     INTO(CLI_TEXT, schema)},
    {ALL, 'o', "output", "FILE", "write here; on failure an old file stays as it was",
     INTO(CLI_TEXT, output)},
    {CLI_CAT, 0, "from", "FORMAT", "ocf, which the first bytes tell anyway",
     INTO(CLI_CHOICE, from), CHOICES({"ocf", AK_FORMAT_OCF})},
    {CLI_PACK, 0, "from", "FORMAT", "json (default), avro-json or ocf",
     INTO(CLI_CHOICE, from),
     CHOICES({"json", AK_FORMAT_JSON}, {"avro-json", AK_FORMAT_AVRO_JSON}, {"ocf", AK_FORMAT_OCF})},
    {CLI_CAT, 0, "to", "FORMAT", "json (default), or avro-json as Java writes it",
     INTO(CLI_CHOICE, to), CHOICES({"json", CLI_TO_JSON}, {"avro-json", CLI_TO_AVRO_JSON})},
    {CLI_PACK, 0, "to", "FORMAT", "ocf, a container file (default)",
     INTO(CLI_CHOICE, to), CHOICES({"ocf", CLI_TO_OCF})},

    {CLI_CAT, 0, "pretty", NULL, "indent the JSON", INTO(CLI_FLAG, pretty)},
    {CLI_CAT, 0, "count", NULL, "print the number of records, from block headers alone",
     INTO(CLI_FLAG, count)},
    {CLI_CAT, 0, "print-schema", NULL, "print each file's schema", INTO(CLI_FLAG, print_schema)},
    {CLI_CAT, 0, "print-meta", NULL, "print each file's metadata as a JSON object",
     INTO(CLI_FLAG, print_meta)},

    {CLI_PACK, 0, "codec", "NAME[:LEVEL]", "snappy (default), deflate, zstandard, bzip2, xz or null",
     INTO(CLI_TEXT, codec)},
    {CLI_PACK, 0, "block-size", "SIZE", "bytes in a block before compression (128K)",
     INTO(CLI_SIZE, block_size), .least = 1, .most = 1 << 30},
    {CLI_PACK, 0, "meta", "KEY=VALUE", "add to the file's metadata; repeatable", INTO(CLI_LIST, meta)},

    {ALL, 0, "skip", "N", "leave out the first N records", INTO(CLI_NUMBER, skip), .most = INT64_MAX},
    {ALL, 'n', "limit", "N", "stop after N records", INTO(CLI_NUMBER, limit), .most = INT64_MAX},
    {CLI_PACK, 0, "unknown", "ACTION", "for a key that the schema lacks: error (default) or drop",
     INTO(CLI_CHOICE, unknown), CHOICES({"error", AK_UNKNOWN_ERROR}, {"drop", AK_UNKNOWN_DROP})},
    {ALL, 0, "rejects", "FILE", "go on past bad records, and save them here", INTO(CLI_TEXT, rejects)},
    {ALL, 0, "bytes", "STYLE", "bytes and fixed as base64 (default), hex or text",
     INTO(CLI_CHOICE, bytes),
     CHOICES({"base64", AK_BYTES_BASE64}, {"hex", AK_BYTES_HEX}, {"text", AK_BYTES_TEXT})},
    {CLI_PACK, 0, "assume-utc", NULL, "take a timestamp with no zone as UTC", INTO(CLI_FLAG, assume_utc)},
    {ALL, 0, "replace-invalid", NULL, "turn invalid UTF-8 into U+FFFD, and count it",
     INTO(CLI_FLAG, replace_invalid)},
    {CLI_PACK, 0, "allow-empty", NULL, "let zero bytes of input replace an existing file",
     INTO(CLI_FLAG, allow_empty)},
    {CLI_PACK, 0, "force", NULL, "write binary data even to a terminal", INTO(CLI_FLAG, force)},
    {ALL, 'j', "threads", "N", "threads to use (all processors)",
     INTO(CLI_NUMBER, threads), .least = 1, .most = INT32_MAX},

    {ALL, 0, "max-block", "SIZE", "limit on a decompressed block or a record (1G)",
     INTO(CLI_SIZE, limits.block_bytes), .least = 1, .most = AK_MOST_BYTES + 1},
    {ALL, 0, "max-schema", "SIZE", "limit on a schema or a header (64M)",
     INTO(CLI_SIZE, limits.schema_bytes), .least = 1, .most = AK_MOST_BYTES + 1},
    {ALL, 0, "max-depth", "N", "limit on nesting (1000)",
     INTO(CLI_NUMBER, limits.depth), .least = 1, .most = AK_MOST_DEPTH},
    {ALL, 0, "max-items", "N", "limit on zero-byte items or records in a block (16777216)",
     INTO(CLI_NUMBER, limits.empty_items), .least = 1, .most = AK_MOST_EMPTY_ITEMS},

    {ALL, 'h', "help", NULL, "show this help", INTO(CLI_FLAG, help)},
    {ALL, 0, "version", NULL, "show the version", INTO(CLI_FLAG, version)},
};
/* clang-format on */

const size_t cli_option_count = sizeof cli_options / sizeof cli_options[0];
