/* The scanner, walker, printer and parser in each instruction set: good input must give the known
 * answer, and damaged input the same answer from both. */
#include "base/limits.h"
#include "base/lines.h"
#include "convert/json/boundary.h"
#include "convert/json/print_plan.h"
#include "schema/walk.h"
#include "tests/library/sample.h"

static void scan_byte(ak_json_scan *scan, uint8_t byte, int64_t record_depth)
{
    bool escaped = scan->escaped;
    scan->at++;
    scan->escaped = scan->in_string && byte == '\\' && !escaped;
    if (byte == '"' && !escaped)
        scan->in_string = !scan->in_string;
    if (scan->in_string)
        return;
    scan->depth += (byte == '{' || byte == '[') - (byte == '}' || byte == ']');
    if (scan->depth <= record_depth && strchr("}],\" \n", byte))
        scan->boundary = scan->at;
}

TEST(the_scanner_matches_a_loop_wherever_the_text_is_cut)
{
    sample records = sample_of(1, 500);
    ak_view text = ak_buffer_view(&records.json);
    EACH_KERNEL (kernel) {
        for (int64_t record_depth = 0; record_depth <= 1; record_depth++) {
            rng random = {2};
            ak_json_scan scan = {0};
            ak_json_scan expected = {0};
            while (scan.at < text.size) {
                size_t size = scan.at + rng_below(&random, 100);
                size = ak_min(size, text.size);
                AK_BEST_VARIANT(ak_json_scan_on)(&scan, (ak_view){text.bytes, size}, record_depth);
                while (expected.at < size)
                    scan_byte(&expected, text.bytes[expected.at], record_depth);
                assert_int_equal(scan.at, size);
                assert_int_equal(scan.depth, expected.depth);
                assert_int_equal(scan.in_string, expected.in_string);
                assert_int_equal(scan.escaped, expected.escaped);
                assert_int_equal(scan.boundary, expected.boundary);
            }
        }
    }
    sample_clear(&records);
}

TEST(lines_are_counted_up_to_the_end_and_no_further)
{
    uint8_t text[200 + AK_PADDING];
    rng random = {3};
    for (size_t i = 0; i < sizeof text; i++)
        text[i] = rng_below(&random, 2) ? '\n' : 'x';
    EACH_KERNEL (kernel) {
        uint64_t expected = 0;
        for (size_t size = 0; size < 200; expected += text[size++] == '\n')
            assert_int_equal(AK_BEST_VARIANT(ak_count_lines)((ak_view){text, size}), expected);
    }
}

TEST(a_line_ends_at_the_first_cr_or_lf_before_the_end)
{
    uint8_t text[100 + AK_PADDING];
    for (size_t at = 0; at < 100; at++) {
        memset(text, 'x', sizeof text);
        text[at] = text[at + 3] = at % 3 ? '\n' : '\r';
        EACH_KERNEL (kernel) {
            for (size_t size = 0; size < 100; size++)
                assert_ptr_equal(ak_find_line_end(text, text + size), text + ak_min(at, size));
        }
    }
}

typedef struct reading {
    const uint8_t *walked, *printed;
    ak_fault fault;
    ak_buffer text;
} reading;

static reading read_record(const ak_schema *schema, const ak_print_routine *plan, ak_view record)
{
    reading result = {0};
    ak_limits limits = ak_limits_complete(NULL);
    const uint8_t *end = record.bytes + record.size;
    ak_walk walk = {.end = end, .limits = &limits, .checks.strings = true, .fault = &result.fault};
    result.walked = ak_walk_record(&walk, schema->root, record.bytes);
    ak_printer printer = {.out = &result.text, .end = end, .limits = &limits, .most_text = 1 << 20};
    result.printed = AK_BEST_VARIANT(ak_print_records)(&printer, plan, record.bytes, 1);
    ak_buffer_clear(&printer.repaired);
    return result;
}

static void damage(ak_buffer *bytes, rng *random)
{
    size_t at = rng_below(random, bytes->size);
    if (rng_below(random, 8))
        bytes->bytes[at] = (uint8_t)rng_next(random);
    else
        bytes->size = at;
}

TEST(the_walker_and_printer_read_good_records)
{
    ak_schema *schema = schema_of(sample_schema);
    ak_arena arena = {0};
    const ak_print_routine *plan =
        ak_print_plan_compile(&arena, schema, &(ak_dialect){0}, &(ak_error){0});
    for (uint64_t seed = 0; seed < 3000; seed++) {
        sample record = sample_of(seed, 1);
        EACH_KERNEL (kernel) {
            reading result = read_record(schema, plan, ak_buffer_view(&record.binary));
            assert_ptr_equal(result.walked, ak_buffer_end(&record.binary));
            assert_ptr_equal(result.printed, result.walked);
            CHECK_SAME(ak_buffer_view(&result.text), ak_buffer_view(&record.json));
            ak_buffer_clear(&result.text);
        }
        sample_clear(&record);
    }
    ak_arena_clear(&arena);
    ak_schema_free(schema);
}

TEST(the_walkers_and_printers_all_agree_on_damaged_records)
{
    enum { ROUNDS = 20000 };
    need_vectors();
    ak_schema *schema = schema_of(sample_schema);
    ak_arena arena = {0};
    const ak_print_routine *plan =
        ak_print_plan_compile(&arena, schema, &(ak_dialect){0}, &(ak_error){0});
    rng random = {4};
    unsigned refused = 0;
    for (uint64_t seed = 0; seed < ROUNDS; seed++) {
        sample record = sample_of(seed, 1);
        damage(&record.binary, &random);
        reading results[2] = {0};
        EACH_KERNEL (kernel) {
            results[kernel] = read_record(schema, plan, ak_buffer_view(&record.binary));
            CHECK(results[kernel].printed == results[kernel].walked, "seed %" PRIu64, seed);
        }
        assert_ptr_equal(results[0].walked, results[1].walked);
        assert_string_equal(results[0].fault.error.message, results[1].fault.error.message);
        assert_string_equal(results[0].fault.path, results[1].fault.path);
        if (results[0].printed)
            CHECK_SAME(ak_buffer_view(&results[1].text), ak_buffer_view(&results[0].text));
        refused += !results[0].printed;
        ak_buffer_clear(&results[0].text);
        ak_buffer_clear(&results[1].text);
        sample_clear(&record);
    }
    assert_in_range(refused, ROUNDS / 10, ROUNDS * 9 / 10);
    ak_arena_clear(&arena);
    ak_schema_free(schema);
}

TEST(the_parser_writes_the_known_bytes)
{
    enum { SYNC_BYTES = 16 };
    sample records = sample_of(5, 3000);
    ak_schema *schema = schema_of(sample_schema);
    write_file("in.json", ak_buffer_view(&records.json));
    EACH_KERNEL (kernel) {
        unsigned asked = use_vectors(kernel);
        /* In one plain block, the records lie just before the last sync marker. */
        conversion run = {.source.schema = schema,
                          .container = {.codec = "null", .block_bytes = 1 << 26}};
        CHECK_OK(run_pack(&run, "in.json", "out.avro"), run.error);
        CHECK(!has_vectors() || use_vectors(kernel) > asked, "the choice of kernels had no effect");
        ak_buffer file = read_file("out.avro");
        assert_true(file.size > records.binary.size + SYNC_BYTES);
        const uint8_t *end = ak_buffer_end(&file) - SYNC_BYTES;
        CHECK_SAME(ak_view_between(end - records.binary.size, end),
                   ak_buffer_view(&records.binary));
        ak_buffer_clear(&file);
    }
    ak_schema_free(schema);
    sample_clear(&records);
}

/* The good records as JSON, and then the rejects. */
static ak_buffer sort_out(const ak_schema *schema, const char *path, ak_report *report)
{
    conversion run = {.source = {.format = AK_FORMAT_JSON, .schema = schema}};
    CHECK_OK(ak_output_open("rejects", &run.pipeline.rejects, &run.error), run.error);
    CHECK_OK(run_cat(&run, path, "good"), run.error);
    CHECK_OK(ak_output_commit(run.pipeline.rejects, &run.error), run.error);
    ak_output_free(run.pipeline.rejects);
    *report = run.report;
    ak_buffer both = read_file("good");
    ak_buffer rejects = read_file("rejects");
    ak_buffer_append(&both, rejects.bytes, rejects.size);
    ak_buffer_clear(&rejects);
    return both;
}

TEST(the_parsers_agree_on_damaged_text)
{
    enum { COUNT = 6000 };
    need_vectors();
    sample records = sample_of(6, COUNT);
    ak_schema *schema = schema_of(sample_schema);
    rng random = {7};
    for (int i = 0; i < COUNT; i++) {
        size_t at = 1 + rng_below(&random, records.json.size - 1);
        records.json.bytes[at] = (uint8_t)rng_next(&random);
    }
    write_file("in.json", ak_buffer_view(&records.json));
    ak_buffer results[2] = {0};
    EACH_KERNEL (kernel) {
        ak_report report;
        results[kernel] = sort_out(schema, "in.json", &report);
        assert_in_range(report.rejected, COUNT / 10, COUNT * 9 / 10);
        assert_in_range(report.records, COUNT / 10, COUNT * 9 / 10);
    }
    CHECK_SAME(ak_buffer_view(&results[1]), ak_buffer_view(&results[0]));
    ak_buffer_clear(&results[0]);
    ak_buffer_clear(&results[1]);
    ak_schema_free(schema);
    sample_clear(&records);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_scanner_matches_a_loop_wherever_the_text_is_cut),
        cmocka_unit_test(lines_are_counted_up_to_the_end_and_no_further),
        cmocka_unit_test(a_line_ends_at_the_first_cr_or_lf_before_the_end),
        cmocka_unit_test(the_walker_and_printer_read_good_records),
        cmocka_unit_test(the_walkers_and_printers_all_agree_on_damaged_records),
        cmocka_unit_test(the_parser_writes_the_known_bytes),
        cmocka_unit_test(the_parsers_agree_on_damaged_text),
    };
    return RUN_TESTS(tests);
}
