/* The writer: its sinks, and what it leaves behind. */
#include "tests/library/values.h"
#include <avro.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static const char pair[] = "{'type':'record','name':'Pair','fields':[{'name':'id','type':'int'},"
                           "{'name':'name','type':'string'}]}";

static void write_number(const char *path, ak_container_options options, int64_t number)
{
    ak_schema *schema = schema_of("'int'");
    file_writer out = open_writer(path, schema, options);
    put_value(&out, ak_long(number));
    close_writer(&out);
    ak_schema_free(schema);
}

static size_t count_with_avro_c(const char *path, int64_t *sum)
{
    avro_file_reader_t file;
    avro_value_t value;
    CHECK(avro_file_reader(path, &file) == 0, "%s", avro_strerror());
    assert_int_equal(avro_generic_long_new(&value, 0), 0);
    size_t count = 0;
    for (int64_t number = 0; avro_file_reader_read_value(file, &value) == 0;
         count++, *sum += number)
        assert_int_equal(avro_value_get_long(&value, &number), 0);
    avro_value_decref(&value);
    avro_file_reader_close(file);
    return count;
}

TEST(avro_c_reads_what_is_written)
{
    const char *codecs[] = {"null", "deflate", "snappy"};
    ak_schema *schema = schema_of("'long'");
    for (size_t i = 0; i < AK_COUNT(codecs); i++) {
        rng random = {i};
        int64_t sum = 0;
        file_writer out = open_writer("out", schema, (ak_container_options){.codec = codecs[i]});
        for (int j = 0; j < 100000; j++) {
            int64_t number = rng_long(&random) >> 20;
            put_value(&out, ak_long(number));
            sum -= number;
        }
        close_writer(&out);
        assert_int_equal(count_with_avro_c("out", &sum), 100000);
        assert_int_equal(sum, 0);
    }
    ak_schema_free(schema);
}

TEST(a_copy_through_values_prints_as_the_sample)
{
    sample records = sample_of(2, 2000);
    ak_schema *schema = schema_of(sample_schema);
    file_reader in;
    write_file("in", ak_buffer_view(&records.binary));
    open_reader(&in, "in", (ak_source_options){.format = AK_FORMAT_RAW, .schema = schema}, NULL);
    file_writer out = open_writer("out", schema, (ak_container_options){.codec = "zstandard"});
    for (const ak_record *record; (record = next_record(&in));) {
        if (record->bytes.size % 2)
            put_value(&out, record->value);
        else
            CHECK_OK(ak_writer_put_encoded(out.writer, record->bytes, &out.error), out.error);
    }
    close_writer(&out);
    close_reader(&in);
    check_printed("out", ak_buffer_view(&records.json));
    ak_schema_free(schema);
    sample_clear(&records);
}

static ak_status new_sink(file_writer *out, ak_format format, ak_resolver *resolver)
{
    ak_message_options messages = {format, .id = {{0, 0, 0, 7}, 4}, .resolver = resolver,
                                   .protobuf = format == AK_FORMAT_PROTOBUF};
    if (ak_format_is_messages(format))
        return ak_sink_new_messages(out->output, &messages, &out->sink, &out->error);
    if (format >= AK_FORMAT_CSV)
        return ak_sink_new_csv(out->output, &(ak_csv_options){.format = format}, &out->sink,
                               &out->error);
    return ak_sink_new_json(out->output,
                            &(ak_json_options){.avro_json = format == AK_FORMAT_AVRO_JSON},
                            &out->sink, &out->error);
}

TEST(the_report_counts_what_the_sink_changed)
{
    ak_schema *schema = schema_of(pair);
    file_writer out = {0};
    CHECK_OK(ak_output_open("out", &out.output, &out.error), out.error);
    CHECK_OK(new_sink(&out, AK_FORMAT_CSV, NULL), out.error);
    CHECK_OK(ak_writer_new(out.sink, schema, NULL, &out.writer, &out.error), out.error);
    put_value(&out, RECORD(ak_long(1), ak_string("=SUM(A1)")));
    put_value(&out, RECORD(ak_long(2), ak_string("x")));
    CHECK_OK(ak_writer_flush(out.writer, &out.error), out.error);
    assert_int_equal(ak_writer_report(out.writer).records, 2);
    assert_int_equal(ak_writer_report(out.writer).guarded_cells, 1);
    close_writer(&out);
    ak_schema_free(schema);
}

TEST(every_other_format_is_written_and_read_back)
{
    const struct {
        ak_format format;
        ak_view ending;
    } cases[] = {
        {AK_FORMAT_JSON, BYTES("{\"id\":2,\"name\":\"x\"}\n")},
        {AK_FORMAT_AVRO_JSON, BYTES("{\"id\":2,\"name\":\"x\"}\n")},
        {AK_FORMAT_CSV, BYTES("id,name\n1,x\n2,x\n")},
        {AK_FORMAT_CSV_EXACT, BYTES("id,name\n1,x\n2,x\n")},
        {AK_FORMAT_TSV, BYTES("id\tname\n1\tx\n2\tx\n")},
        {AK_FORMAT_TABLE, BYTES("2  x\n")},
        {AK_FORMAT_SOE, BYTES("\4\2x")},
        {AK_FORMAT_CONFLUENT, BYTES("\0\0\0\0\7\2\2x\0\0\0\0\7\4\2x")},
        {AK_FORMAT_RAW, BYTES("\2\2x\4\2x")},
        {AK_FORMAT_PROTOBUF, BYTES("\5\10\1\22\1x\5\10\2\22\1x")},
    };
    ak_schema *schema = schema_of(pair);
    write_file("pair.proto",
               BYTES("syntax = 'proto3'; message Pair { int32 id = 1; string name = 2; }"));
    for (size_t i = 0; i < AK_COUNT(cases); i++) {
        ak_format format = cases[i].format;
        ak_resolver *resolver = NULL;
        file_writer out = {0};
        if (format == AK_FORMAT_PROTOBUF)
            CHECK_OK(ak_resolver_new(&(ak_resolver_options){.protobuf.proto_file = "pair.proto"},
                                     &resolver, &out.error),
                     out.error);
        CHECK_OK(ak_output_open("out", &out.output, &out.error), out.error);
        CHECK_OK(new_sink(&out, format, resolver), out.error);
        CHECK_OK(ak_writer_new(out.sink, schema, NULL, &out.writer, &out.error), out.error);
        put_value(&out, RECORD(ak_long(1), ak_string("x")));
        CHECK_OK(ak_writer_flush(out.writer, &out.error), out.error);
        put_value(&out, RECORD(ak_long(2), ak_string("x")));
        close_writer(&out);
        ak_buffer bytes = read_file("out");
        size_t size = ak_min(bytes.size, cases[i].ending.size);
        CHECK_SAME(((ak_view){ak_buffer_end(&bytes) - size, size}), cases[i].ending);
        ak_buffer_clear(&bytes);
        if (format == AK_FORMAT_TABLE)
            continue;
        file_reader in;
        open_reader(&in, "out",
                    (ak_source_options){
                        .format = format, .schema = resolver ? NULL : schema, .resolver = resolver},
                    NULL);
        for (int id = 1; id <= 2; id++)
            assert_int_equal(long_of(ak_get(&next_record(&in)->value, "id")), id);
        assert_null(next_record(&in));
        close_reader(&in);
        ak_resolver_free(resolver);
    }
    ak_schema_free(schema);
}

TEST(a_refused_record_leaves_no_trace)
{
    ak_schema *schema = schema_of(pair);
    file_writer out = open_writer("out", schema, (ak_container_options){0});
    ak_value bad = RECORD(ak_long(9), ak_null());
    put_value(&out, RECORD(ak_long(1), ak_string("x")));
    CHECK_FAILS(ak_writer_put(out.writer, &bad, &out.error), AK_BAD_DATA, out.error, "field name");
    CHECK_FAILS(ak_writer_put(out.writer, NULL, &out.error), AK_BAD_DATA, out.error, "no such");
    const ak_view records[] = {BYTES(""), BYTES("\2\4x"), BYTES("\2\2xy"), BYTES("\2\2\xff")};
    for (size_t i = 0; i < AK_COUNT(records); i++)
        assert_int_equal(ak_writer_put_encoded(out.writer, records[i], &out.error), AK_BAD_DATA);
    put_value(&out, RECORD(ak_long(2), ak_string("y")));
    close_writer(&out);
    check_printed("out", BYTES("{\"id\":1,\"name\":\"x\"}\n{\"id\":2,\"name\":\"y\"}\n"));
    ak_schema_free(schema);
}

TEST(no_records_make_a_whole_file_and_none_may_follow)
{
    ak_schema *schema = schema_of("'long'");
    file_writer out = open_writer("out", schema, (ak_container_options){0});
    ak_value one = ak_long(1);
    CHECK_OK(ak_writer_flush(out.writer, &out.error), out.error);
    CHECK_OK(ak_writer_finish(out.writer, &out.error), out.error);
    CHECK_FAILS(ak_writer_put(out.writer, &one, &out.error), AK_BAD_USAGE, out.error, "finished");
    CHECK_OK(ak_output_commit(out.output, &out.error), out.error);
    free_writer(&out);
    check_printed("out", BYTES(""));
    assert_int_equal(count_with_avro_c("out", &(int64_t){0}), 0);
    ak_schema_free(schema);
}

TEST(an_unfinished_writer_keeps_the_old_file)
{
    ak_schema *schema = schema_of("'int'");
    write_number("old", (ak_container_options){0}, 1);
    for (int appends = 0; appends < 2; appends++) {
        file_writer out =
            open_writer(appends ? NULL : "old", schema,
                        (ak_container_options){.path = appends ? "old" : NULL, .append = appends});
        put_value(&out, ak_long(2));
        CHECK_OK(ak_writer_flush(out.writer, &out.error), out.error);
        free_writer(&out);
        check_printed("old", BYTES("1\n"));
    }
    ak_schema_free(schema);
}

static void drain(int pipe, ak_buffer *seen)
{
    uint8_t bytes[4096];
    ssize_t size = read(pipe, bytes, sizeof bytes);
    assert_true(size > 0);
    ak_buffer_append(seen, bytes, (size_t)size);
    write_file("seen", ak_buffer_view(seen));
}

TEST(a_pipe_gets_what_is_flushed_and_then_the_failure)
{
    ak_schema *schema = schema_of("'int'");
    ak_buffer seen = {0};
    assert_int_equal(mkfifo("pipe", 0600), 0);
    int pipe = open("pipe", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    file_writer out = open_writer("pipe", schema, (ak_container_options){0});
    put_value(&out, ak_long(1));
    CHECK_OK(ak_writer_flush(out.writer, &out.error), out.error);
    drain(pipe, &seen);
    check_printed("seen", BYTES("1\n"));
    free_writer(&out);
    drain(pipe, &seen);
    assert_int_equal(run_cat(&(conversion){0}, "seen", "printed"), AK_BAD_DATA);
    assert_int_equal(close(pipe), 0);
    ak_buffer_clear(&seen);
    ak_schema_free(schema);
}

TEST(files_roll)
{
    ak_schema *schema = schema_of("'int'");
    file_writer out =
        open_writer(NULL, schema, (ak_container_options){.path = "a.avro", .roll.records = 2});
    for (int i = 1; i <= 3; i++)
        put_value(&out, ak_long(i));
    close_writer(&out);
    check_printed("a-000001.avro", BYTES("1\n2\n"));
    check_printed("a-000002.avro", BYTES("3\n"));
    ak_schema_free(schema);
}

TEST(appending_needs_the_same_schema)
{
    ak_container_options appending = {.path = "log", .append = true};
    write_number(NULL, appending, 1);
    write_number(NULL, appending, 2);
    ak_schema *other = schema_of("{'type':'int','logicalType':'date'}");
    file_writer out = open_writer(NULL, other, appending);
    ak_value day = ak_long(3);
    put_value(&out, day);
    assert_int_equal(ak_writer_flush(out.writer, &out.error), AK_BAD_DATA);
    CHECK_FAILS(ak_writer_put(out.writer, &day, &out.error), AK_BAD_DATA, out.error, "date");
    CHECK_FAILS(ak_writer_finish(out.writer, &out.error), AK_BAD_DATA, out.error, "date");
    free_writer(&out);
    check_printed("log", BYTES("1\n2\n"));
    ak_schema_free(other);
}

TEST(blocks_stay_within_the_limits_of_the_writer)
{
    static const ak_value nulls[4];
    const struct {
        const char *schema;
        ak_value value;
    } cases[] = {
        {"'null'", ak_null()},
        {"'string'", ak_string("some text of no great length")},
        {"{'type':'array','items':'null'}", ak_array_of(nulls, 4)},
        {"{'type':'record','name':'R','fields':[{'name':'a','default':[null,null,null],"
         "'type':{'type':'array','items':'null'}}]}",
         ak_record_of(NULL, 0)},
    };
    ak_limits limits = {.block_bytes = 1000, .empty_items = 10};
    for (size_t i = 0; i < AK_COUNT(cases); i++) {
        ak_schema *schema = schema_of(cases[i].schema);
        file_writer out = open_writer("out", schema, (ak_container_options){.limits = limits});
        for (int j = 0; j < 100; j++)
            put_value(&out, cases[i].value);
        close_writer(&out);
        file_reader in;
        open_reader(&in, "out", (ak_source_options){.limits = limits}, NULL);
        for (int j = 0; j < 100; j++)
            assert_non_null(next_record(&in));
        close_reader(&in);
        ak_schema_free(schema);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(avro_c_reads_what_is_written),
        cmocka_unit_test(a_copy_through_values_prints_as_the_sample),
        cmocka_unit_test(the_report_counts_what_the_sink_changed),
        cmocka_unit_test(every_other_format_is_written_and_read_back),
        cmocka_unit_test(a_refused_record_leaves_no_trace),
        cmocka_unit_test(no_records_make_a_whole_file_and_none_may_follow),
        cmocka_unit_test(an_unfinished_writer_keeps_the_old_file),
        cmocka_unit_test(a_pipe_gets_what_is_flushed_and_then_the_failure),
        cmocka_unit_test(files_roll),
        cmocka_unit_test(appending_needs_the_same_schema),
        cmocka_unit_test(blocks_stay_within_the_limits_of_the_writer),
    };
    return RUN_TESTS(tests);
}
