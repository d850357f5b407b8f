#include "convert/detect.h"

#include "base/files.h"
#include "base/utf8.h"
#include "convert/json/syntax.h"
#include "convert/resolver.h"
#include "ocf/header.h"

/* Formats that people hand over by mistake. None of these could start valid JSON. */
static const struct {
    const char *magic;
    const char *what;
    bool could_be_heading;
} strangers[] = {
    {"PAR1", "a Parquet file", true},
    {"ORC", "an ORC file", true},
    {"PK\x03\x04", "a zip archive or a workbook; unpack it, or save it as CSV", false},
    {"\x28\xb5\x2f\xfd", "compressed with zstd; pipe it through zstd -dc", false},
    {"BZh", "compressed with bzip2; pipe it through bzip2 -dc", true},
    {"\3757zXZ", "compressed with xz; pipe it through xz -dc", false},
};

static ak_status refuse_strangers(ak_input *input, ak_format format, ak_error *error)
{
    for (size_t i = 0; i < AK_COUNT(strangers); i++) {
        bool found;
        if (ak_input_starts_with(input, ak_view_of(strangers[i].magic), &found, error))
            return error->status;
        if (found && !(strangers[i].could_be_heading && ak_format_is_csv(format)))
            return ak_error_set(error, AK_BAD_DATA, "the input is %s", strangers[i].what);
    }
    return AK_OK;
}

static const char *guess_at(ak_view start)
{
    const uint8_t *at = start.bytes;
    if (at[0] == '{' || at[0] == '[' || at[0] == '"' ||
        ak_view_starts_with(start, ak_view_of(AK_UTF8_BOM)))
        return "it looks like JSON, which avro-pack turns into Avro";
    if (start.size >= 6 && at[0] == 0 && at[4] == 0xc3 && at[5] == 0x01)
        return "it looks like single-object messages, each after its length; use --in-framing "
               "len32";
    if (start.size >= 6 && at[0] == 0 && at[3] && at[4] == 0 && at[5] == 0)
        return "if it is Confluent messages, each after its length, use --from confluent "
               "--in-framing len32";
    if (at[0] == 0)
        return "if it is a Confluent message, use --from confluent, and for raw Avro, --from raw "
               "-s SCHEMA";
    return "for messages, use --from (soe, confluent or raw) and --in-framing; JSON goes to "
           "avro-pack";
}

static ak_status refuse_unknown(ak_input *input, ak_error *error)
{
    ak_view start;
    if (ak_input_peek(input, 6, &start, error))
        return error->status;
    if (ak_view_starts_with(ak_view_of(AK_OCF_MAGIC), start))
        return ak_error_set(error, AK_BAD_DATA, "the file is truncated inside its header");
    return ak_error_set(error, AK_BAD_DATA,
                        "not an Avro container, which starts with the magic \"Obj\": %s",
                        guess_at(start));
}

/* No bytes are no records only where both the format and the schema are known. */
static ak_status judge_empty(const ak_source_options *options, ak_format format, bool only_input,
                             ak_error *error)
{
    const ak_resolver_options *places = &options->resolver->options;
    bool enveloped = format == AK_FORMAT_SOE || format == AK_FORMAT_CONFLUENT;
    if (format != AK_FORMAT_UNKNOWN && format != AK_FORMAT_OCF && format != AK_FORMAT_SCHEMA &&
        (options->schema ||
         ((format == AK_FORMAT_JSON || ak_format_is_csv(format)) && !only_input) ||
         format >= AK_FORMAT_RAW || ak_resolver_has_own_descriptors(options->resolver) ||
         (enveloped && (places->store_count || places->registry.url))))
        return AK_OK;
    return ak_error_set(
        error, AK_BAD_DATA,
        "the input is empty, so it has no format or schema; did the program before this one fail?");
}

/* What the options and the name say, where the first bytes say nothing. */
static ak_format presume(const ak_input *input, const ak_source_options *options)
{
    if (options->format)
        return options->format;
    if (options->framing.kind)
        return AK_FORMAT_SOE;
    static const struct {
        const char *suffix;
        ak_format format;
    } named[] = {{".csv", AK_FORMAT_CSV},
                 {".csv.gz", AK_FORMAT_CSV},
                 {".tsv", AK_FORMAT_TSV},
                 {".tsv.gz", AK_FORMAT_TSV}};
    for (size_t i = 0; options->fallback == AK_FORMAT_JSON && i < AK_COUNT(named); i++) {
        if (ak_path_ends_with(input->name, named[i].suffix))
            return named[i].format;
    }
    /* A file that is named as Avro and is not must not pass for JSON of no records. */
    return ak_path_ends_with(input->name, ".avro") ? AK_FORMAT_UNKNOWN : options->fallback;
}

ak_status ak_detect_format(ak_input *input, const ak_source_options *options, bool only_input,
                           ak_format *format, ak_error *error)
{
    /* Raw messages may start with any bytes, gzip's magic among them. */
    bool any_start = options->format == AK_FORMAT_RAW &&
                     options->framing.kind != AK_FRAMING_LEN32 &&
                     !ak_framing_is_text(&options->framing);
    bool container;
    bool single_object;
    ak_view first;
    if (((!any_start || ak_path_ends_with(input->name, ".gz")) &&
         ak_input_unwrap_gzip(input, error)) ||
        ak_input_starts_with(input, ak_view_of(AK_OCF_MAGIC), &container, error) ||
        ak_input_starts_with(input, ak_view_of(AK_SOE_MAGIC), &single_object, error) ||
        ak_input_peek(input, 1, &first, error))
        return error->status;
    *format = presume(input, options);
    if (first.size == 0)
        return judge_empty(options, *format, only_input, error);
    if (options->format == AK_FORMAT_UNKNOWN && (container || single_object))
        *format = container ? AK_FORMAT_OCF : AK_FORMAT_SOE;
    if (container && *format != AK_FORMAT_OCF && (options->schema || !any_start))
        return ak_error_set(error, AK_BAD_DATA, "this is an Avro container; leave out --from");
    if (container || ak_format_is_messages(*format) || options->encoding)
        return AK_OK;
    bool binary = first.bytes[0] == 0;
    if (refuse_strangers(input, *format, error) ||
        ak_input_peek(input, binary ? 4 : 1, &first, error))
        return error->status;
    bool unknown = *format == AK_FORMAT_UNKNOWN || *format == AK_FORMAT_OCF ||
                   (binary && !options->format && (first.size < 4 || first.bytes[1] == 0));
    return unknown ? refuse_unknown(input, error) : AK_OK;
}
