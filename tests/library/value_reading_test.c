/* What values and types say of themselves, and the limits on them. */
#include "tests/library/values.h"

static const char all[] =
    "{'type':'record','name':'x.All','fields':[{'name':'n','type':'null'},"
    "{'name':'b','type':'boolean'},{'name':'i','type':'int'},{'name':'f','type':'float'},"
    "{'name':'d','type':'double'},{'name':'y','type':'bytes'},{'name':'s','type':'string'},"
    "{'name':'e','type':{'type':'enum','name':'E','symbols':['A','B']}},"
    "{'name':'x','type':{'type':'fixed','name':'X','size':2,'logicalType':'decimal',"
    "'precision':4,'scale':1}},{'name':'u','type':['null','long']},"
    "{'name':'m','type':{'type':'map','values':'int'}}]}";
static const char nest[] =
    "{'type':'record','name':'N','fields':[{'name':'next','type':['null','N']}]}";

TEST(every_kind_is_read)
{
    coder it = coder_of(all);
    const ak_value *record = &decoded(&it, BYTES("\1\3\0\0\xc0\x3f\0\0\0\0\0\0\4\x40\2\xff\4a\0\2xy"
                                                 "\2\x80\1\4\2k\2\2k\4\0"))
                                  ->value;
    bool boolean = false;
    double real = 0;
    ak_view bytes = {0};
    char text[8];
    assert_int_equal(ak_count(record), 11);
    assert_true(ak_is_null(ak_get(record, "n")));
    assert_true(ak_as_boolean(ak_get(record, "b"), &boolean) && boolean);
    assert_int_equal(long_of(ak_at(record, 2)), -2);
    assert_true(ak_as_double(ak_get(record, "f"), &real) && real == 1.5);
    assert_true(ak_as_double(ak_get(record, "d"), &real) && real == 2.5);
    assert_true(ak_as_bytes(ak_get(record, "y"), &bytes) && ak_view_is(bytes, "\xff"));
    assert_true(ak_as_bytes(ak_get(record, "x"), &bytes) && ak_view_is(bytes, "xy"));
    CHECK_SAME(string_of(ak_get(record, "s")), BYTES("a\0"));
    CHECK_SAME(string_of(ak_get(record, "e")), BYTES("B"));
    assert_int_equal(ak_get(record, "e")->position, 1);
    assert_int_equal(long_of(ak_get(record, "u")), 64);
    /* Of a repeated key, the last counts, and both can be seen. */
    assert_int_equal(long_of(ak_get(ak_get(record, "m"), "k")), 2);
    assert_int_equal(ak_count(ak_get(record, "m")), 2);
    CHECK_FAILS(try_encode(&it, *record), AK_BAD_DATA, it.error, "repeated");

    assert_null(ak_at(record, 11));
    assert_null(ak_get(ak_get(record, "absent"), "deeper"));
    assert_false(ak_is_null(NULL) || ak_as_boolean(ak_get(record, "i"), &boolean) ||
                 ak_as_double(ak_get(record, "i"), &real) ||
                 ak_as_long(ak_get(record, "d"), &(int64_t){0}) ||
                 ak_as_string(ak_get(record, "y"), &bytes) ||
                 ak_as_bytes(ak_get(record, "s"), &bytes));
    const char *textless[] = {"s", "i", "y", "m", "absent"};
    for (size_t i = 0; i < AK_COUNT(textless); i++)
        assert_int_equal(ak_as_text(ak_get(record, textless[i]), text, sizeof text, &it.error),
                         AK_BAD_DATA);
    coder_clear(&it);
}

TEST(types_describe_themselves)
{
    ak_schema *schema = schema_of(all);
    const ak_type *root = ak_schema_root(schema);
    ak_type_facts fixed = ak_type_inspect(ak_schema_find_type(schema, "x.X"));
    assert_true(fixed.kind == AK_FIXED && fixed.size == 2 && fixed.precision == 4 &&
                fixed.scale == 1);
    assert_string_equal(fixed.logical, "decimal");
    assert_string_equal(ak_type_inspect(root).name, "x.All");
    assert_int_equal(ak_type_inspect(root).members, 11);
    assert_int_equal(ak_type_inspect(ak_type_inspect(ak_type_member_type(root, 10)).item).kind,
                     AK_INT);
    assert_int_equal(ak_type_find_member(root, "u"), 9);
    assert_string_equal(ak_type_member_name(ak_type_member_type(root, 9), 1), "long");
    assert_string_equal(ak_type_member_name(ak_type_member_type(root, 7), 1), "B");
    assert_true(ak_type_find_member(root, "absent") == SIZE_MAX);
    assert_null(ak_type_member_type(ak_type_member_type(root, 7), 0));
    assert_null(ak_type_member_name(root, 11));
    assert_null(ak_schema_find_type(schema, "X"));
    ak_schema_free(schema);
}

TEST(items_come_in_any_groups)
{
    coder it = coder_of("{'type':'array','items':{'type':'map','values':'int'}}");
    /* Each map has a group with its size and a plain one, and is a group of either kind itself. */
    ak_buffer bytes = {0};
    rng random = {1};
    enum { COUNT = 60 };
    for (int i = 0; i < COUNT; i++) {
        ak_buffer_append_text(&bytes, rng_below(&random, 2) ? "\2" : "\1\24");
        append_format(&bytes, "\1\6\2a%c\2\2b\2%c", 2 * i, 0);
    }
    ak_buffer_append_byte(&bytes, 0);
    const ak_value *array = &decoded(&it, ak_buffer_view(&bytes))->value;
    assert_int_equal(ak_count(array), COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        assert_int_equal(long_of(ak_get(ak_at(array, i), "a")), i);
        assert_int_equal(long_of(ak_get(ak_at(array, i), "b")), 1);
    }
    ak_buffer_clear(&bytes);
    coder_clear(&it);
}

TEST(invalid_utf8_is_refused_or_replaced_in_values_and_bytes_alike)
{
    const char schema[] = "{'type':'map','values':{'type':'string','logicalType':'uuid'}}";
    ak_view bad = BYTES("\3\22\2\xff\4x\xc3\2\xfe\2y\0");
    coder strict = coder_of(schema);
    coder lax = coder_with(schema, (ak_source_options){.style.replace_invalid = true});
    CHECK_FAILS(try_decode(&strict, bad), AK_BAD_DATA, strict.error, "UTF-8");
    const ak_record *record = decoded(&lax, bad);
    CHECK_SAME(string_of(ak_at(&record->value, 0)), BYTES("x\uFFFD"));
    CHECK_SAME(ak_at(&record->value, 1)->name, BYTES("\uFFFD"));
    CHECK_SAME(record->bytes, BYTES("\4\6\uFFFD\10x\uFFFD\6\uFFFD\2y\0"));
    coder_clear(&strict);
    coder_clear(&lax);
}

TEST(writing_and_reading_have_one_limit_on_depth)
{
    coder it = coder_of(nest);
    static ak_value chain[1002];
    static uint8_t bytes[1001];
    for (size_t i = 1; i < AK_COUNT(chain); i++)
        chain[i] = ak_record_of(&chain[i - 1], 1);
    memset(bytes, 2, sizeof bytes - 1);
    size_t depth = 0;
    const ak_value *value = &decoded(&it, encoded(&it, chain[1000]))->value;
    for (; !ak_is_null(value); value = ak_get(value, "next"))
        depth++;
    assert_int_equal(depth, 1000);
    CHECK_FAILS(try_encode(&it, chain[1001]), AK_OVER_LIMIT, it.error, "--max-depth");
    CHECK_FAILS(try_decode(&it, (ak_view){bytes, sizeof bytes}), AK_OVER_LIMIT, it.error,
                "--max-depth");
    chain[0] = chain[1];
    CHECK_FAILS(try_encode(&it, chain[0]), AK_OVER_LIMIT, it.error, "--max-depth");
    coder_clear(&it);
}

TEST(a_default_counts_towards_the_depth)
{
    const char schema[] =
        "{'type':'record','name':'R','fields':[{'name':'a','default':{'b':[]},"
        "'type':{'type':'map','values':{'type':'array','items':'int'}}},{'name':'e','default':{},"
        "'type':{'type':'record','name':'Empty','fields':[]}}]}";
    coder it = coder_with(schema, (ak_source_options){.limits.depth = 3});
    assert_int_equal(ak_count(&decoded(&it, encoded(&it, ak_record_of(NULL, 0)))->value), 2);
    coder_clear(&it);
    it = coder_with(schema, (ak_source_options){.limits.depth = 2});
    CHECK_FAILS(try_encode(&it, ak_record_of(NULL, 0)), AK_OVER_LIMIT, it.error, "2 levels");
    coder_clear(&it);
}

TEST(items_of_no_bytes_have_a_limit)
{
    static const ak_value nulls[11];
    const char schema[] = "{'type':'array','items':'null'}";
    coder it = coder_with(schema, (ak_source_options){.limits.empty_items = 10});
    assert_int_equal(ak_count(&decoded(&it, encoded(&it, ak_array_of(nulls, 10)))->value), 10);
    CHECK_FAILS(try_encode(&it, ak_array_of(nulls, 11)), AK_OVER_LIMIT, it.error, "--max-items");
    CHECK_FAILS(try_decode(&it, BYTES("\26\0")), AK_OVER_LIMIT, it.error, "--max-items");
    coder_clear(&it);
    it = coder_with(schema, (ak_source_options){.limits.block_bytes = 4096});
    CHECK_FAILS(try_decode(&it, BYTES("\x80\x80\1\0")), AK_OVER_LIMIT, it.error, "record's values");
    coder_clear(&it);
}

TEST(size_has_a_limit)
{
    static const uint8_t bytes[101] = {0xc6, 1};
    coder it = coder_with("'bytes'", (ak_source_options){.limits.block_bytes = 100});
    assert_int_equal(decoded(&it, encoded(&it, ak_bytes(bytes, 98)))->bytes.size, 100);
    CHECK_FAILS(try_encode(&it, ak_bytes(bytes, 99)), AK_OVER_LIMIT, it.error, "--max-block");
    CHECK_FAILS(try_encode(&it, ak_bytes(bytes, SIZE_MAX)), AK_OVER_LIMIT, it.error, "--max-block");
    CHECK_FAILS(try_decode(&it, (ak_view){bytes, 101}), AK_OVER_LIMIT, it.error, "--max-block");
    coder_clear(&it);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_is_read),
        cmocka_unit_test(types_describe_themselves),
        cmocka_unit_test(items_come_in_any_groups),
        cmocka_unit_test(invalid_utf8_is_refused_or_replaced_in_values_and_bytes_alike),
        cmocka_unit_test(writing_and_reading_have_one_limit_on_depth),
        cmocka_unit_test(a_default_counts_towards_the_depth),
        cmocka_unit_test(items_of_no_bytes_have_a_limit),
        cmocka_unit_test(size_has_a_limit),
    };
    return RUN_TESTS(tests);
}
