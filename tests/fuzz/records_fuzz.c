/* Binary records back to back, their schema, and then perhaps a reader's schema, a condition and a
 * list of fields. */
#include "tests/fuzz/harness.h"

#include "convert/json/print_plan.h"
#include "convert/values/unpack.h"
#include "schema/walk.h"

/* Each returns the byte after the first record, or NULL. */
static const uint8_t *walk(const ak_schema *schema, ak_view bytes, ak_checks checks, ak_fault *why)
{
    ak_walk walker = {bytes.bytes + bytes.size, &small_limits, checks, .fault = why};
    return ak_walk_record(&walker, schema->root, bytes.bytes);
}

static const uint8_t *print(const ak_schema *schema, ak_view bytes, const ak_dialect *dialect)
{
    ak_arena arena = {0};
    ak_buffer text = {0};
    ak_error error;
    const ak_print_routine *plan = ak_print_plan_compile(&arena, schema, dialect, &error);
    CHECK(plan, "%s", error.message);
    ak_printer printer = {.end = bytes.bytes + bytes.size};
    ak_printer_start_batch(&printer, &text, &small_limits, dialect);
    printer.most_text = 1 << 26;
    const uint8_t *end = AK_BEST_VARIANT(ak_print_records)(&printer, plan, bytes.bytes, 1);
    ak_buffer_clear(&printer.repaired);
    ak_buffer_clear(&text);
    ak_arena_clear(&arena);
    return end;
}

static void check_unpacks(const ak_schema *schema, ak_view bytes, ak_text_style style)
{
    ak_reading reading = {.options = {.style = style, .limits = small_limits}};
    reading.checks = ak_checks_for_values(&reading.options);
    ak_unpacker unpacker = {&reading, .end = bytes.bytes + bytes.size};
    ak_value value = ak_null();
    ak_fault why = {0};
    ak_buffer_reserve(&unpacker.values, small_limits.block_bytes);
    const uint8_t *end =
        AK_BEST_VARIANT(ak_unpack_value)(&unpacker, schema->root, bytes.bytes, &value);
    CHECK(end == walk(schema, bytes, reading.checks, &why) ||
              unpacker.wanted > unpacker.values.capacity,
          "the walk and unpacking disagree: %s", why.error.message);
    ak_unpacker_clear(&unpacker);
}

/* Plans leave the explaining to the walk, so all must accept the same records. */
static void check_readers_agree(const ak_schema *schema, ak_view bytes, ak_text_style style)
{
    ak_dialect dialect = {choose(2), style};
    ak_fault why = {0};
    use_machine((machine){.portable = choose(2)});
    CHECK(print(schema, bytes, &dialect) == walk(schema, bytes, ak_checks_for(&dialect), &why),
          "the walk and the printer disagree: %s", why.error.message);
    check_unpacks(schema, bytes, style);
    use_machine((machine){0});
}

void fuzz(const ak_view parts[MOST_PARTS])
{
    conversion job = {.from = {AK_FORMAT_RAW, .schema = schema_of(parts[1], AK_LENIENT)}};
    if (!job.from.schema)
        return;
    job.from.style = choose_style();
    const char *where = (const char *)parts[3].bytes;
    const char *fields = (const char *)parts[4].bytes;
    job.how = (ak_pipeline_options){.where = &where, .fields = &fields};
    job.how.reader_schema = choose(2) ? schema_of(parts[2], AK_LENIENT) : NULL;
    job.how.where_count = choose(2) && *where;
    job.how.field_lists = choose(2) && *fields;
    check_readers_agree(job.from.schema, parts[0], job.from.style);
    check_input(job, parts[0]);
}
