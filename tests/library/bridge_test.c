/* The bridge to avro-c, both ways. */
#include "tests/library/values.h"
#include <avrokit/avro_c.h>

#define BOX(type) "{'type':'record','name':'Box','fields':[{'name':'x','type':" type "}]}"
#define MILLIS "{'type':'long','logicalType':'timestamp-millis'}"
#define MICROS "{'type':'long','logicalType':'timestamp-micros'}"

static const char spaces[] =
    "{'type':'record','name':'Tree','namespace':'a.b','doc':'x','fields':["
    "{'name':'kind','type':{'type':'enum','name':'Kind','symbols':['A','B']}},"
    "{'name':'other','type':{'type':'fixed','name':'Kind','namespace':'c','size':1}},"
    "{'name':'again','type':'c.Kind'},{'name':'text','type':'string','default':''},"
    "{'name':'children','type':{'type':'map','values':['null','Tree']}}]}";

static ak_bridge *new_bridge(void)
{
    ak_bridge *bridge;
    ak_error error;
    CHECK_OK(ak_bridge_new(&bridge, &error), error);
    return bridge;
}

static avro_value_t *cross(ak_bridge *bridge, coder *from, ak_view message)
{
    avro_value_t *value;
    CHECK_OK(ak_bridge_value(bridge, decoded(from, message), &value, &from->error), from->error);
    return value;
}

static ak_view cross_back(ak_bridge *bridge, coder *to, avro_value_t *value)
{
    ak_view message;
    CHECK_OK(ak_bridge_serialize(bridge, to->serializer, value, &message, &to->error), to->error);
    return message;
}

static void check_foreign(ak_bridge *bridge, coder *to, avro_value_t *value)
{
    CHECK_FAILS(ak_bridge_serialize(bridge, to->serializer, value, &(ak_view){0}, &to->error),
                AK_BAD_DATA, to->error, "another schema");
}

/* As a program would that knows nothing of the bridge. */
static avro_value_t own_value(const char *schema_text, ak_view bytes)
{
    ak_buffer json = json_of(schema_text);
    avro_schema_t schema;
    avro_value_t value;
    ak_buffer_append_byte(&json, 0);
    assert_int_equal(avro_schema_from_json_length((char *)json.bytes, json.size - 1, &schema), 0);
    avro_value_iface_t *class = avro_generic_class_from_schema(schema);
    avro_reader_t reader = avro_reader_memory((const char *)bytes.bytes, (int64_t)bytes.size);
    assert_int_equal(avro_generic_value_new(class, &value), 0);
    assert_int_equal(avro_value_read(reader, &value), 0);
    avro_reader_free(reader);
    avro_value_iface_decref(class);
    avro_schema_decref(schema);
    ak_buffer_clear(&json);
    return value;
}

TEST(the_sample_crosses_and_comes_back)
{
    sample records = sample_of(3, 300);
    ak_schema *schema = schema_of(sample_schema);
    ak_bridge *bridge = new_bridge();
    file_reader in;
    write_file("in", ak_buffer_view(&records.json));
    open_reader(&in, "in", (ak_source_options){.format = AK_FORMAT_JSON, .schema = schema}, NULL);
    file_writer out = open_writer("out", schema, (ak_container_options){.codec = "xz"});
    for (avro_value_t *value;;) {
        CHECK_OK(ak_bridge_next(bridge, in.reader, &value, &in.error), in.error);
        if (!value)
            break;
        CHECK_OK(ak_bridge_put(bridge, out.writer, value, &out.error), out.error);
    }
    close_writer(&out);
    close_reader(&in);
    check_printed("out", ak_buffer_view(&records.json));
    ak_bridge_free(bridge);
    ak_schema_free(schema);
    sample_clear(&records);
}

TEST(namespaces_and_recursion_agree_with_avro_cs_own_parse)
{
    ak_view tree = BYTES("\2xy\4z\0\2\2k\2\0vw\0\0\0");
    coder it = coder_of(spaces);
    ak_bridge *bridge = new_bridge();
    avro_value_t own = own_value(spaces, tree);
    avro_value_t *crossed = cross(bridge, &it, tree);
    assert_true(avro_value_equal(crossed, &own));
    CHECK_SAME(cross_back(bridge, &it, crossed), tree);
    CHECK_SAME(cross_back(bridge, &it, &own), tree);
    avro_value_decref(&own);
    ak_bridge_free(bridge);
    coder_clear(&it);
}

TEST(odd_schemas_cross)
{
    const struct {
        const char *schema;
        ak_view bytes;
    } cases[] = {
        {"'null'", BYTES("")},
        {"['null','bytes']", BYTES("\2\0")},
        {BOX("['null',{'type':'record','name':'Empty','fields':[]}]"), BYTES("\2")},
        {BOX("{'type':'array','items':'null'}"), BYTES("\6\0")},
    };
    ak_bridge *bridge = new_bridge();
    for (size_t i = 0; i < AK_COUNT(cases); i++) {
        coder it = coder_of(cases[i].schema);
        CHECK_SAME(cross_back(bridge, &it, cross(bridge, &it, cases[i].bytes)), cases[i].bytes);
        coder_clear(&it);
    }
    ak_bridge_free(bridge);
}

TEST(a_failure_of_avro_c_keeps_its_words)
{
    coder it = coder_of(BOX("{'type':'fixed','name':'None','size':0}"));
    ak_bridge *bridge = new_bridge();
    avro_value_t *value;
    CHECK_FAILS(ak_bridge_value(bridge, decoded(&it, BYTES("")), &value, &it.error), AK_NO_MEMORY,
                it.error, "fixed");
    ak_bridge_free(bridge);
    coder_clear(&it);
}

TEST(a_new_value_is_checked_may_be_large_and_outlives_the_bridge)
{
    static char text[100000];
    coder it = coder_of(BOX("'string'"));
    ak_bridge *bridge = new_bridge();
    avro_value_t box;
    avro_value_t field;
    CHECK_OK(ak_bridge_new_value(bridge, it.schema, &box, &it.error), it.error);
    CHECK(avro_value_get_by_name(&box, "x", &field, NULL) == 0, "%s", avro_strerror());
    assert_int_equal(avro_value_set_string(&field, "\xff"), 0);
    CHECK_FAILS(ak_bridge_serialize(bridge, it.serializer, &box, &(ak_view){0}, &it.error),
                AK_BAD_DATA, it.error, "UTF-8");
    memset(text, 'x', sizeof text - 1);
    assert_int_equal(avro_value_set_string(&field, text), 0);
    CHECK_SAME(string_of(ak_at(&decoded(&it, cross_back(bridge, &it, &box))->value, 0)),
               ak_view_of(text));
    ak_bridge_free(bridge);
    assert_string_equal(avro_schema_name(avro_value_get_schema(&box)), "Box");
    avro_value_decref(&box);
    coder_clear(&it);
}

TEST(keys_that_avro_c_would_lose_are_refused)
{
    coder it = coder_of(BOX("['null',{'type':'map','values':'int'}]"));
    ak_bridge *bridge = new_bridge();
    const ak_view bad[] = {BYTES("\2\2\4k\0\2\0"), BYTES("\2\4\2k\2\2k\4\0")};
    for (size_t i = 0; i < AK_COUNT(bad); i++) {
        avro_value_t *value;
        CHECK_FAILS(ak_bridge_value(bridge, decoded(&it, bad[i]), &value, &it.error), AK_BAD_DATA,
                    it.error, "would lose");
        assert_null(value);
        ak_view good = BYTES("\2\2\2k\2\0");
        CHECK_SAME(cross_back(bridge, &it, cross(bridge, &it, good)), good);
    }
    ak_bridge_free(bridge);
    coder_clear(&it);
}

TEST(replaced_text_crosses_as_replaced)
{
    coder it = coder_with("'string'", (ak_source_options){.style.replace_invalid = true});
    ak_bridge *bridge = new_bridge();
    const char *text = "";
    assert_int_equal(avro_value_get_string(cross(bridge, &it, BYTES("\2\xff")), &text, NULL), 0);
    assert_string_equal(text, "\uFFFD");
    ak_bridge_free(bridge);
    coder_clear(&it);
}

TEST(a_tombstone_is_not_taken_for_the_end)
{
    coder it = coder_of("'int'");
    ak_bridge *bridge = new_bridge();
    avro_value_t *value;
    file_reader in;
    assert_null(cross(bridge, &it, (ak_view){0}));
    write_file("in", BYTES("\xff\xff\xff\xff"));
    open_reader(&in, "in",
                (ak_source_options){
                    .format = AK_FORMAT_RAW, .framing.kind = AK_FRAMING_LEN32, .schema = it.schema},
                NULL);
    CHECK_FAILS(ak_bridge_next(bridge, in.reader, &value, &in.error), AK_BAD_DATA, in.error,
                "tombstone");
    close_reader(&in);
    ak_bridge_free(bridge);
    coder_clear(&it);
}

TEST(a_value_of_another_schema_is_refused_though_its_bytes_would_pass)
{
    const struct {
        const char *given, *wanted;
        bool shows_in_avro_c;
    } cases[] = {
        {BOX("'int'"), BOX("'long'"), true},
        {BOX("'int'"), "'int'", true},
        {BOX("'int'"),
         "{'type':'record','name':'Box','fields':[{'name':'x','type':'int'},"
         "{'name':'y','type':'null'}]}",
         true},
        {"{'type':'enum','name':'E','symbols':['A','B']}",
         "{'type':'enum','name':'E','symbols':['B','A']}", true},
        {BOX(MILLIS), BOX(MICROS), false},
        {MILLIS, MICROS, false},
    };
    ak_bridge *bridge = new_bridge();
    for (size_t i = 0; i < AK_COUNT(cases); i++) {
        coder from = coder_of(cases[i].given);
        coder to = coder_of(cases[i].wanted);
        CHECK_SAME(cross_back(bridge, &to, cross(bridge, &to, BYTES("\2"))), BYTES("\2"));
        check_foreign(bridge, &to, cross(bridge, &from, BYTES("\2")));
        if (cases[i].shows_in_avro_c) {
            avro_value_t own = own_value(cases[i].given, BYTES("\2"));
            check_foreign(bridge, &to, &own);
            avro_value_decref(&own);
        }
        coder_clear(&from);
        coder_clear(&to);
    }
    ak_bridge_free(bridge);
}

TEST(a_value_lasts_while_many_schemas_come_and_go)
{
    coder first = coder_of(BOX("'int'"));
    ak_bridge *bridge = new_bridge();
    avro_value_t *value = cross(bridge, &first, BYTES("\6"));
    for (int i = 0; i < 300; i++) {
        coder same = coder_of(BOX("'int'"));
        CHECK_SAME(cross_back(bridge, &same, value), BYTES("\6"));
        coder_clear(&same);
    }
    for (int i = 0; i < 300; i++) {
        char name[16];
        char schema[64];
        FORMAT(name, "F%d", i);
        FORMAT(schema, "{'type':'fixed','name':'%s','size':1}", name);
        coder it = coder_of(schema);
        assert_string_equal(avro_schema_name(avro_value_get_schema(cross(bridge, &it, BYTES("x")))),
                            name);
        coder_clear(&it);
    }
    CHECK_SAME(cross_back(bridge, &first, cross(bridge, &first, BYTES("\4"))), BYTES("\4"));
    ak_bridge_free(bridge);
    coder_clear(&first);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sample_crosses_and_comes_back),
        cmocka_unit_test(namespaces_and_recursion_agree_with_avro_cs_own_parse),
        cmocka_unit_test(odd_schemas_cross),
        cmocka_unit_test(a_failure_of_avro_c_keeps_its_words),
        cmocka_unit_test(a_new_value_is_checked_may_be_large_and_outlives_the_bridge),
        cmocka_unit_test(keys_that_avro_c_would_lose_are_refused),
        cmocka_unit_test(replaced_text_crosses_as_replaced),
        cmocka_unit_test(a_tombstone_is_not_taken_for_the_end),
        cmocka_unit_test(a_value_of_another_schema_is_refused_though_its_bytes_would_pass),
        cmocka_unit_test(a_value_lasts_while_many_schemas_come_and_go),
    };
    return RUN_TESTS(tests);
}
