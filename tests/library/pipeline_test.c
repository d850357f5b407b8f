/* The public API from end to end. */
#include "tests/library/sample.h"

/* Enough for several chunks and many blocks. */
enum { COUNT = 3000 };

static ak_schema *schema;
static sample records;

static int set_up(void **state)
{
    if (enter_scratch(state))
        return -1;
    schema = schema_of(sample_schema);
    records = sample_of(1, COUNT);
    write_file("all.json", ak_buffer_view(&records.json));
    conversion run = {.source.schema = schema, .container.block_bytes = 8192};
    return (int)run_pack(&run, "all.json", "all.avro");
}

static int tear_down(void **state)
{
    ak_schema_free(schema);
    sample_clear(&records);
    return leave_scratch(state);
}

static void check_container(const char *path, ak_view expected)
{
    conversion run = {0};
    CHECK_OK(run_cat(&run, path, "back.json"), run.error);
    check_file("back.json", expected);
}

TEST(records_survive_every_codec_on_any_number_of_threads)
{
    static const char *const codecs[] = {"null",      "deflate:1", "snappy",
                                         "zstandard", "bzip2:1",   "xz:0"};
    for (size_t i = 0; i < 2 * AK_COUNT(codecs); i++) {
        conversion run = {.source.schema = schema,
                          .container.codec = codecs[i / 2],
                          .pipeline.threads = i % 2 ? 4 : 1};
        CHECK_OK(run_pack(&run, "all.json", "out.avro"), run.error);
        assert_int_equal(run.report.records, COUNT);
        assert_int_equal(run.report.input_bytes, records.json.size);
        check_container("out.avro", ak_buffer_view(&records.json));
    }
}

TEST(records_survive_the_other_forms_of_json)
{
    for (int form = 1; form < 4; form++) {
        conversion cat = {.json = {.avro_json = form & 1, .pretty = form & 2}};
        CHECK_OK(run_cat(&cat, "all.avro", "form.json"), cat.error);
        conversion pack = {.source = {.format = form & 1 ? AK_FORMAT_AVRO_JSON : AK_FORMAT_JSON,
                                      .schema = schema}};
        CHECK_OK(run_pack(&pack, "form.json", "out.avro"), pack.error);
        assert_true(pack.report.input_bytes != records.json.size);
        check_container("out.avro", ak_buffer_view(&records.json));
    }
}

TEST(skip_and_limit_cut_anywhere)
{
    static const size_t windows[][2] = {{0, 0},      {0, 1},         {1, 2000},
                                        {1234, 567}, {COUNT - 1, 9}, {COUNT, 1}};
    for (size_t i = 0; i < AK_COUNT(windows); i++) {
        size_t skip = windows[i][0];
        size_t count = ak_min(windows[i][1], COUNT - skip);
        conversion run = {.source.schema = schema,
                          .pipeline = {.skip = skip, .has_limit = true, .limit = windows[i][1]}};
        CHECK_OK(run_cat(&run, "all.avro", "out.json"), run.error);
        assert_int_equal(run.report.records, count);
        check_file("out.json", sample_lines(&records, skip, count));
        CHECK_OK(run_pack(&run, "all.json", "out.avro"), run.error);
        check_container("out.avro", sample_lines(&records, skip, count));
    }
}

TEST(a_counter_adds_up_several_files)
{
    const char *paths[] = {"all.avro", "all.avro"};
    ak_source *source;
    ak_sink *sink;
    ak_report report;
    ak_error error;
    CHECK_OK(ak_source_new(paths, 2, &(ak_source_options){0}, &source, &error), error);
    CHECK_OK(ak_sink_new_counter(&sink, &error), error);
    CHECK_OK(ak_pipeline_run(source, sink, &(ak_pipeline_options){0}, &report, &error), error);
    assert_int_equal(report.records, 2 * COUNT);
    ak_sink_free(sink);
    ak_source_free(source);
}

TEST(the_preamble_has_the_schema_and_metadata)
{
    ak_meta owner = {ak_view_of("owner"), ak_view_of("\xff not text")};
    conversion run = {.container = {.meta = &owner, .meta_count = 1}};
    const char *path = "meta.avro";
    CHECK_OK(run_pack(&run, "all.avro", path), run.error);

    ak_source *source;
    ak_preamble preamble;
    CHECK_OK(ak_source_new(&path, 1, &run.source, &source, &run.error), run.error);
    CHECK_OK(ak_source_preamble(source, &preamble, &run.error), run.error);
    CHECK_SAME(ak_schema_text(preamble.schema), ak_schema_text(schema));
    size_t found = 0;
    for (size_t i = 0; i < preamble.meta_count; i++)
        found += ak_view_equal(preamble.meta[i].key, owner.key) &&
                 ak_view_equal(preamble.meta[i].value, owner.value);
    assert_int_equal(found, 1);
    ak_source_free(source);
}

TEST(output_stops_at_a_damaged_block)
{
    ak_buffer file = read_file("all.avro");
    file.bytes[file.size / 2] ^= 0xff;
    write_file("damaged.avro", ak_buffer_view(&file));
    ak_buffer_clear(&file);
    uint64_t counts[2];
    for (size_t i = 0; i < 2; i++) {
        conversion run = {.pipeline.threads = 1 + 3 * i};
        assert_int_equal(run_cat(&run, "damaged.avro", "out.json"), AK_BAD_DATA);
        CHECK_HAS(run.error.message, "damaged.avro");
        counts[i] = run.report.records;
        assert_in_range(counts[i], COUNT * 45 / 100, COUNT * 55 / 100);
        check_file("out.json", sample_lines(&records, 0, counts[i]));
    }
    assert_int_equal(counts[0], counts[1]);
}

static void count_note(void *count, const char *message)
{
    *(int *)count += strstr(message, "line 2001") != NULL;
}

TEST(a_bad_record_is_located_or_else_set_aside)
{
    static const char bad[] = "{\"id\":\"x\"}\n";
    ak_view before = sample_lines(&records, 0, 2000);
    ak_buffer text = {0};
    ak_buffer_append(&text, before.bytes, before.size);
    ak_buffer_append_text(&text, bad);
    ak_buffer_append(&text, before.bytes + before.size, records.json.size - before.size);
    write_file("bad.json", ak_buffer_view(&text));
    ak_buffer_clear(&text);

    conversion run = {.source.schema = schema};
    assert_int_equal(run_pack(&run, "bad.json", "out.avro"), AK_BAD_DATA);
    CHECK_HAS(run.error.message, "bad.json: line 2001, column 7, record 2001, field id");

    int notes = 0;
    run.pipeline = (ak_pipeline_options){.listener = {count_note, &notes}};
    CHECK_OK(ak_output_open("rejects", &run.pipeline.rejects, &run.error), run.error);
    CHECK_OK(run_pack(&run, "bad.json", "out.avro"), run.error);
    CHECK_OK(ak_output_commit(run.pipeline.rejects, &run.error), run.error);
    ak_output_free(run.pipeline.rejects);
    assert_int_equal(run.report.rejected, 1);
    assert_int_equal(notes, 1);
    check_file("rejects", ak_view_of(bad));
    check_container("out.avro", ak_buffer_view(&records.json));
}

TEST(each_kind_of_failure_has_its_status)
{
    assert_int_equal(run_cat(&(conversion){0}, "missing", "out"), AK_IO_FAILED);
    assert_int_equal(run_cat(&(conversion){0}, "all.json", "out"), AK_BAD_DATA);
    assert_int_equal(
        run_pack(&(conversion){.source.format = AK_FORMAT_AVRO_JSON}, "all.json", "out"),
        AK_BAD_USAGE);
    assert_int_equal(run_pack(&(conversion){.container.codec = "lz9"}, "all.avro", "out"),
                     AK_BAD_USAGE);
    assert_int_equal(run_cat(&(conversion){.source.limits.depth = 2}, "all.avro", "out"),
                     AK_OVER_LIMIT);
    assert_int_equal(run_cat(&(conversion){.source.limits.block_bytes = 100}, "all.avro", "out"),
                     AK_OVER_LIMIT);
}

TEST(a_stop_request_ends_the_run)
{
    ak_stop *stop;
    ak_error error;
    CHECK_OK(ak_stop_new(&stop, &error), error);
    conversion run = {.source.stop = stop};
    CHECK_OK(run_cat(&run, "all.avro", "out"), run.error);
    ak_stop_request(stop);
    assert_int_equal(run_cat(&run, "all.avro", "out"), AK_STOPPED);
    ak_stop_free(stop);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(records_survive_every_codec_on_any_number_of_threads),
        cmocka_unit_test(records_survive_the_other_forms_of_json),
        cmocka_unit_test(skip_and_limit_cut_anywhere),
        cmocka_unit_test(a_counter_adds_up_several_files),
        cmocka_unit_test(the_preamble_has_the_schema_and_metadata),
        cmocka_unit_test(output_stops_at_a_damaged_block),
        cmocka_unit_test(a_bad_record_is_located_or_else_set_aside),
        cmocka_unit_test(each_kind_of_failure_has_its_status),
        cmocka_unit_test(a_stop_request_ends_the_run),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
