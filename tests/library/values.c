#include "tests/library/values.h"

coder coder_with(const char *schema, ak_source_options options)
{
    coder it = {.schema = schema_of(schema)};
    options.format = options.format ? options.format : AK_FORMAT_RAW;
    options.schema = it.schema;
    ak_message_options writing = {options.format, .schema = it.schema};
    assert_true(ak_schema_id_parse("7", &writing.id));
    CHECK_OK(ak_serializer_new(&writing, &options.limits, &it.serializer, &it.error), it.error);
    CHECK_OK(ak_deserializer_new(&options, NULL, &it.deserializer, &it.error), it.error);
    return it;
}

coder coder_of(const char *schema)
{
    return coder_with(schema, (ak_source_options){0});
}

void coder_clear(coder *it)
{
    ak_serializer_free(it->serializer);
    ak_deserializer_free(it->deserializer);
    ak_schema_free(it->schema);
}

ak_view encoded(coder *it, ak_value value)
{
    ak_view message;
    CHECK_OK(ak_serialize(it->serializer, &value, &message, &it->error), it->error);
    return message;
}

const ak_record *decoded(coder *it, ak_view message)
{
    const ak_record *record;
    CHECK_OK(ak_deserialize(it->deserializer, message, &record, &it->error), it->error);
    return record;
}

ak_status try_encode(coder *it, ak_value value)
{
    return ak_serialize(it->serializer, &value, &(ak_view){0}, &it->error);
}

ak_status try_decode(coder *it, ak_view message)
{
    const ak_record *record;
    ak_status status = ak_deserialize(it->deserializer, message, &record, &it->error);
    assert_true(!record == (status != AK_OK));
    return status;
}

void check_writes(const char *schema, ak_value value, ak_view bytes, const char *file, int line)
{
    coder it = coder_of(schema);
    if (try_encode(&it, value))
        fail_at(file, line, "%s", it.error.message);
    check_same(encoded(&it, value), bytes, file, line);
    check_same(encoded(&it, decoded(&it, bytes)->value), bytes, file, line);
    coder_clear(&it);
}

void check_refuses(const char *schema, ak_value value, const char *part, const char *file, int line)
{
    coder it = coder_of(schema);
    if (try_encode(&it, value) != AK_BAD_DATA)
        fail_at(file, line, "%s does not call the value bad data", schema);
    if (!strstr(it.error.message, part))
        fail_at(file, line, "\"%s\" lacks \"%s\"", it.error.message, part);
    coder_clear(&it);
}

int64_t long_of(const ak_value *value)
{
    int64_t integer = 0;
    assert_true(ak_as_long(value, &integer));
    return integer;
}

ak_view string_of(const ak_value *value)
{
    ak_view text = {0};
    assert_true(ak_as_string(value, &text));
    return text;
}

void open_reader(file_reader *it, const char *path, ak_source_options source,
                 const ak_pipeline_options *options)
{
    it->path = path;
    CHECK_OK(ak_source_new(&it->path, 1, &source, &it->source, &it->error), it->error);
    CHECK_OK(ak_reader_new(it->source, options, &it->reader, &it->error), it->error);
}

const ak_record *next_record(file_reader *it)
{
    const ak_record *record;
    CHECK_OK(ak_reader_next(it->reader, &record, &it->error), it->error);
    return record;
}

void close_reader(file_reader *it)
{
    ak_reader_free(it->reader);
    ak_source_free(it->source);
}

file_writer open_writer(const char *path, const ak_schema *schema, ak_container_options options)
{
    file_writer it = {0};
    if (path)
        CHECK_OK(ak_output_open(path, &it.output, &it.error), it.error);
    CHECK_OK(ak_sink_new_container(it.output, &options, &it.sink, &it.error), it.error);
    CHECK_OK(ak_writer_new(it.sink, schema, &options.limits, &it.writer, &it.error), it.error);
    return it;
}

void put_value(file_writer *it, ak_value value)
{
    CHECK_OK(ak_writer_put(it->writer, &value, &it->error), it->error);
}

void close_writer(file_writer *it)
{
    CHECK_OK(ak_writer_finish(it->writer, &it->error), it->error);
    if (it->output)
        CHECK_OK(ak_output_commit(it->output, &it->error), it->error);
    free_writer(it);
}

void free_writer(file_writer *it)
{
    ak_writer_free(it->writer);
    ak_sink_free(it->sink);
    ak_output_free(it->output);
}

void check_printed(const char *path, ak_view json)
{
    conversion run = {0};
    CHECK_OK(run_cat(&run, path, "printed"), run.error);
    check_file("printed", json);
}
