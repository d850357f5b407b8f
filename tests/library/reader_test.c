/* The reader: its sources, its options and its failures. */
#include "tests/library/values.h"

static const char pair[] = "{'type':'record','name':'Pair','fields':[{'name':'id','type':'int'},"
                           "{'name':'name','type':'string'}]}";

static void write_pairs(const char *path, int count)
{
    ak_schema *schema = schema_of(pair);
    file_writer out = open_writer(path, schema, (ak_container_options){.block_bytes = 1000});
    for (int i = 0; i < count; i++)
        put_value(&out, RECORD(ak_long(i), ak_string(i % 2 ? "odd" : "even")));
    close_writer(&out);
    ak_schema_free(schema);
}

TEST(values_and_bytes_are_those_of_the_sample)
{
    sample records = sample_of(1, 2000);
    coder it = coder_of(sample_schema);
    write_file("json", ak_buffer_view(&records.json));
    write_file("raw", ak_buffer_view(&records.binary));
    conversion run = {.source.schema = it.schema};
    CHECK_OK(run_pack(&run, "json", "ocf"), run.error);
    const char *paths[] = {
        [AK_FORMAT_OCF] = "ocf", [AK_FORMAT_JSON] = "json", [AK_FORMAT_RAW] = "raw"};
    for (ak_format format = 0; format < AK_COUNT(paths); format++) {
        if (!paths[format])
            continue;
        file_reader in;
        ak_buffer bytes = {0};
        open_reader(&in, paths[format], (ak_source_options){.format = format, .schema = it.schema},
                    NULL);
        for (const ak_record *record; (record = next_record(&in));) {
            CHECK_SAME(encoded(&it, record->value), record->bytes);
            ak_buffer_append(&bytes, record->bytes.bytes, record->bytes.size);
        }
        CHECK_SAME(ak_buffer_view(&bytes), ak_buffer_view(&records.binary));
        assert_null(next_record(&in));
        assert_int_equal(ak_reader_report(in.reader).records, 2000);
        ak_buffer_clear(&bytes);
        close_reader(&in);
    }
    coder_clear(&it);
    sample_clear(&records);
}

TEST(a_schema_is_inferred)
{
    file_reader in;
    write_file("in", BYTES("{\"a\":1}\n{\"a\":2,\"b\":\"x\"}\n"));
    open_reader(&in, "in", (ak_source_options){.fallback = AK_FORMAT_JSON}, NULL);
    assert_true(ak_is_null(ak_get(&next_record(&in)->value, "b")));
    CHECK_SAME(string_of(ak_get(&next_record(&in)->value, "b")), BYTES("x"));
    assert_null(next_record(&in));
    close_reader(&in);
}

TEST(options_apply_alone_and_together)
{
    enum { COUNT = 3000, SKIP = 700, LIMIT = 500 };
    ak_schema *wider =
        schema_of("{'type':'record','name':'Pair','fields':["
                  "{'name':'extra','type':'int','default':9},{'name':'name','type':'string'},"
                  "{'name':'id','type':'long'}]}");
    write_pairs("in", COUNT);
    for (unsigned chosen = 0; chosen < 32; chosen++) {
        ak_pipeline_options options = {.reader_schema = chosen & 1 ? wider : NULL,
                                       .where = (const char *[]){"name=odd"},
                                       .where_count = chosen >> 1 & 1,
                                       .fields = (const char *[]){"id"},
                                       .field_lists = chosen >> 2 & 1,
                                       .skip = chosen & 8 ? SKIP : 0,
                                       .has_limit = chosen & 16,
                                       .limit = LIMIT};
        size_t step = 1 + options.where_count;
        size_t count = options.has_limit ? LIMIT : COUNT / step - options.skip;
        file_reader in;
        open_reader(&in, "in", (ak_source_options){0}, &options);
        for (size_t i = 0; i < count; i++) {
            const ak_record *record = next_record(&in);
            CHECK(record, "options %u end at %zu", chosen, i);
            assert_int_equal(long_of(ak_get(&record->value, "id")),
                             (options.skip + i + 1) * step - 1);
            assert_int_equal(ak_count(&record->value), options.field_lists ? 1 : 2 + (chosen & 1));
        }
        assert_null(next_record(&in));
        close_reader(&in);
    }
    ak_schema_free(wider);
}

TEST(bad_records_can_be_set_aside)
{
    ak_schema *schema = schema_of("'int'");
    ak_pipeline_options options = {0};
    file_reader in;
    write_file("in", BYTES("1\ntrue\n3\n"));
    CHECK_OK(ak_output_open("rejects", &options.rejects, &in.error), in.error);
    open_reader(&in, "in", (ak_source_options){.format = AK_FORMAT_JSON, .schema = schema},
                &options);
    assert_int_equal(long_of(&next_record(&in)->value), 1);
    assert_int_equal(long_of(&next_record(&in)->value), 3);
    assert_null(next_record(&in));
    assert_int_equal(ak_reader_report(in.reader).rejected, 1);
    CHECK_OK(ak_output_commit(options.rejects, &in.error), in.error);
    check_file("rejects", BYTES("true\n"));
    close_reader(&in);
    ak_output_free(options.rejects);
    ak_schema_free(schema);
}

TEST(reading_stops_for_good_before_a_damaged_block)
{
    write_pairs("in", 3000);
    ak_buffer bytes = read_file("in");
    bytes.bytes[bytes.size / 2] ^= 0x55;
    write_file("in", ak_buffer_view(&bytes));
    conversion run = {0};
    assert_int_equal(run_cat(&run, "in", "printed"), AK_BAD_DATA);
    assert_in_range(run.report.records, 1000, 2000);
    file_reader in;
    open_reader(&in, "in", (ak_source_options){0}, NULL);
    for (uint64_t i = 0; i < run.report.records; i++)
        assert_int_equal(long_of(ak_at(&next_record(&in)->value, 0)), i);
    for (int i = 0; i < 2; i++) {
        const ak_record *record;
        ak_error error;
        CHECK_FAILS(ak_reader_next(in.reader, &record, &error), AK_BAD_DATA, error,
                    run.error.message);
        assert_null(record);
    }
    close_reader(&in);
    ak_buffer_clear(&bytes);
}

TEST(a_record_with_too_many_values_is_named)
{
    ak_schema *schema = schema_of("{'type':'array','items':'null'}");
    const ak_record *record;
    file_reader in;
    write_file("in", BYTES("\2\0\x80\x80\1\0\2\0"));
    open_reader(
        &in, "in",
        (ak_source_options){.format = AK_FORMAT_RAW, .schema = schema, .limits.block_bytes = 4096},
        NULL);
    assert_int_equal(ak_count(&next_record(&in)->value), 1);
    for (int i = 0; i < 2; i++)
        CHECK_FAILS(ak_reader_next(in.reader, &record, &in.error), AK_OVER_LIMIT, in.error,
                    "record 2");
    close_reader(&in);
    ak_schema_free(schema);
}

TEST(tombstones_and_replacements_are_given_or_counted)
{
    ak_schema *schema = schema_of("'string'");
    write_file("in", BYTES("\xff\xff\xff\xff\0\0\0\2\2\xff"));
    for (int skips = 0; skips < 2; skips++) {
        file_reader in;
        open_reader(&in, "in",
                    (ak_source_options){.format = AK_FORMAT_RAW,
                                        .framing.kind = AK_FRAMING_LEN32,
                                        .schema = schema,
                                        .skip_tombstones = skips,
                                        .style.replace_invalid = true},
                    NULL);
        if (!skips) {
            const ak_record *tombstone = next_record(&in);
            assert_true(!tombstone->schema && ak_is_null(&tombstone->value));
        }
        CHECK_SAME(string_of(&next_record(&in)->value), BYTES("\uFFFD"));
        assert_null(next_record(&in));
        assert_int_equal(ak_reader_report(in.reader).skipped_tombstones, skips);
        assert_int_equal(ak_reader_report(in.reader).replaced_sequences, 1);
        close_reader(&in);
    }
    ak_schema_free(schema);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_and_bytes_are_those_of_the_sample),
        cmocka_unit_test(a_schema_is_inferred),
        cmocka_unit_test(options_apply_alone_and_together),
        cmocka_unit_test(bad_records_can_be_set_aside),
        cmocka_unit_test(reading_stops_for_good_before_a_damaged_block),
        cmocka_unit_test(a_record_with_too_many_values_is_named),
        cmocka_unit_test(tombstones_and_replacements_are_given_or_counted),
    };
    return RUN_TESTS(tests);
}
