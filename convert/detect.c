#include "convert/detect.h"

#include "base/utf8.h"
#include "convert/json/syntax.h"
#include "ocf/header.h"

#define MAGIC(literal)                                                                             \
    {                                                                                              \
        (const uint8_t *)(literal), sizeof(literal) - 1                                            \
    }

/* Formats that people hand over by mistake. None of these could start valid JSON. */
static const struct {
    ak_view magic;
    const char *what;
} strangers[] = {
    {MAGIC("PAR1"), "a Parquet file"},
    {MAGIC("ORC"), "an ORC file"},
    {MAGIC("PK\x03\x04"), "a zip archive; unpack it first"},
    {MAGIC("\x28\xb5\x2f\xfd"), "compressed with zstd; pipe it through zstd -dc"},
    {MAGIC("BZh"), "compressed with bzip2; pipe it through bzip2 -dc"},
    {MAGIC("\xfd"
           "7zXZ"),
     "compressed with xz; pipe it through xz -dc"},
};

static ak_status refuse_other(ak_input *input, ak_error *error)
{
    ak_view start;
    if (ak_input_peek(input, AK_OCF_MAGIC_BYTES, &start, error))
        return error->status;
    if (start.size == 0)
        return ak_error_set(error, AK_BAD_DATA,
                            "the input is empty, so it is not an Avro container");
    if (ak_view_starts_with(ak_view_of(AK_OCF_MAGIC), start))
        return ak_error_set(error, AK_BAD_DATA, "the file is truncated inside its header");
    uint8_t first = start.bytes[0];
    bool json = first == '{' || first == '[' || first == '"' || ak_json_is_space(first) ||
                ak_view_starts_with(start, ak_view_of(AK_UTF8_BOM));
    return ak_error_set(error, AK_BAD_DATA, "not an Avro container: %s",
                        json ? "it looks like JSON, which avro-pack turns into Avro"
                             : "it does not start with \"Obj\" and the byte 1");
}

ak_status ak_detect_format(ak_input *input, const ak_source_options *options, ak_format *format,
                           ak_error *error)
{
    bool found;
    if (ak_input_unwrap_gzip(input, error) ||
        ak_input_starts_with(input, ak_view_of(AK_OCF_MAGIC), &found, error))
        return error->status;
    *format = options->format;
    if (found && *format != AK_FORMAT_UNKNOWN && *format != AK_FORMAT_OCF)
        return ak_error_set(error, AK_BAD_DATA, "this is an Avro container; leave out --from");
    if (found) {
        *format = AK_FORMAT_OCF;
        return AK_OK;
    }
    for (size_t i = 0; i < AK_COUNT(strangers); i++) {
        if (ak_input_starts_with(input, strangers[i].magic, &found, error))
            return error->status;
        if (found)
            return ak_error_set(error, AK_BAD_DATA, "the input is %s", strangers[i].what);
    }
    /* A file that is named as Avro and is not must not pass for JSON of no records. */
    const char *extension = strrchr(input->name, '.');
    if (*format == AK_FORMAT_UNKNOWN && options->takes_text &&
        !(extension && strcmp(extension, ".avro") == 0))
        *format = AK_FORMAT_JSON;
    return *format == AK_FORMAT_UNKNOWN || *format == AK_FORMAT_OCF ? refuse_other(input, error)
                                                                    : AK_OK;
}
