/* The serializer and the deserializer, in each envelope. */
#include "tests/library/values.h"
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

/* The marker, and the fingerprint of "int" from Apache's test data. */
#define INT_PREFIX "\xc3\1\x8f\x5c\x39\x3f\x1a\xd5\x75\x72"

static ak_resolver *resolver_of(const ak_resolver_options *options)
{
    ak_resolver *resolver;
    ak_error error;
    CHECK_OK(ak_resolver_new(options, &resolver, &error), error);
    return resolver;
}

static coder coder_for(ak_message_options writing, const ak_schema *reader_schema)
{
    coder it = {.schema = ak_schema_share(writing.schema)};
    ak_source_options reading = {writing.envelope, .resolver = writing.resolver,
                                 .schema = writing.resolver ? NULL : writing.schema};
    CHECK_OK(ak_serializer_new(&writing, NULL, &it.serializer, &it.error), it.error);
    CHECK_OK(ak_deserializer_new(&reading, reader_schema, &it.deserializer, &it.error), it.error);
    return it;
}

TEST(each_envelope_has_its_prefix_and_outlives_failures)
{
    const struct {
        ak_format envelope;
        const char *id;
        ak_view message;
    } cases[] = {
        {AK_FORMAT_SOE, "1", BYTES(INT_PREFIX "\x80\1")},
        {AK_FORMAT_CONFLUENT, "258", BYTES("\0\0\0\1\2\x80\1")},
        {AK_FORMAT_CONFLUENT, "30313233-3435-3637-3839-616263646566",
         BYTES("\0010123456789abcdef\x80\1")},
        {AK_FORMAT_RAW, "1", BYTES("\x80\1")},
    };
    ak_schema *schema = schema_of("'int'");
    for (size_t i = 0; i < AK_COUNT(cases); i++) {
        ak_message_options options = {cases[i].envelope, .schema = schema};
        ak_view message = cases[i].message;
        assert_true(ak_schema_id_parse(cases[i].id, &options.id));
        coder it = coder_for(options, NULL);
        /* One byte more is the literal's NUL. */
        for (size_t size = 0; size <= message.size + 1; size++) {
            assert_int_equal(try_decode(&it, (ak_view){message.bytes, size}),
                             size == message.size ? AK_OK : AK_BAD_DATA);
            assert_int_equal(long_of(&decoded(&it, message)->value), 64);
            assert_int_equal(try_encode(&it, ak_null()), AK_BAD_DATA);
            CHECK_SAME(encoded(&it, ak_long(64)), message);
        }
        const ak_record *tombstone = decoded(&it, (ak_view){0});
        assert_true(!tombstone->schema && ak_is_null(&tombstone->value));
        coder_clear(&it);
    }
    ak_schema_free(schema);
}

TEST(a_given_schema_stands_for_one_id_only)
{
    coder it = coder_with("'int'", (ak_source_options){.format = AK_FORMAT_CONFLUENT});
    assert_int_equal(try_decode(&it, BYTES("\0\0\0\0\7\2")), AK_OK);
    CHECK_FAILS(try_decode(&it, BYTES("\0\0\0\0\10\2")), AK_BAD_DATA, it.error,
                "unknown schema id 8");
    assert_int_equal(try_decode(&it, BYTES("\0\0\0\0\7\2")), AK_OK);
    coder_clear(&it);
}

TEST(confluent_bytes_have_no_length)
{
    coder it = coder_with("'bytes'", (ak_source_options){.format = AK_FORMAT_CONFLUENT});
    CHECK_SAME(encoded(&it, BYTES_VALUE("xy")), BYTES("\0\0\0\0\7xy"));
    CHECK_SAME(encoded(&it, BYTES_VALUE("")), BYTES("\0\0\0\0\7"));
    CHECK_SAME(decoded(&it, BYTES("\0\0\0\0\7xy"))->value.bytes, BYTES("xy"));
    coder_clear(&it);
}

TEST(a_message_may_come_from_inside_the_last)
{
    coder it = coder_of("'bytes'");
    ak_view inner = decoded(&it, BYTES("\10\6xyz"))->value.bytes;
    CHECK_SAME(decoded(&it, inner)->value.bytes, BYTES("xyz"));
    coder_clear(&it);
}

TEST(a_framing_and_a_reader_schema_apply)
{
    ak_schema *schema = schema_of("['int','string']");
    ak_schema *wide = schema_of("'double'");
    coder it = coder_for(
        (ak_message_options){AK_FORMAT_RAW, .framing.kind = AK_FRAMING_HEX, .schema = schema},
        wide);
    CHECK_SAME(encoded(&it, ak_long(1)), BYTES("0002\n"));
    assert_int_equal(try_decode(&it, BYTES("\2\2x")), AK_BAD_DATA);
    const ak_record *record = decoded(&it, BYTES("\0\4"));
    assert_true(record->schema == wide && record->value.real == 2);
    CHECK_SAME(record->bytes, BYTES("\0\0\0\0\0\0\0\x40"));
    assert_null(decoded(&it, (ak_view){0})->schema);
    coder_clear(&it);
    ak_schema_free(wide);
    ak_schema_free(schema);
}

TEST(protobuf_is_bare_or_in_confluents_envelope)
{
    write_file("m.proto", BYTES("syntax = 'proto3'; message M { int32 id = 1; }"));
    for (size_t bare = 0; bare < 2; bare++) {
        ak_resolver *resolver = resolver_of(
            &(ak_resolver_options){.protobuf = {"m.proto", .id = {{0, 0, 0, 7}, bare ? 0 : 4}}});
        const ak_schema *schema;
        ak_error error;
        CHECK_OK(ak_resolve_protobuf(resolver, &schema, &error), error);
        coder it = coder_for((ak_message_options){bare ? AK_FORMAT_PROTOBUF : AK_FORMAT_CONFLUENT,
                                                  .schema = schema, .resolver = resolver,
                                                  .protobuf = true},
                             NULL);
        ak_view message = bare ? BYTES("\10\5") : BYTES("\0\0\0\0\7\0\10\5");
        for (int i = 0; i < 2; i++) {
            CHECK_SAME(encoded(&it, RECORD(ak_long(5))), message);
            assert_int_equal(try_decode(&it, (ak_view){message.bytes, message.size - 1}),
                             AK_BAD_DATA);
            assert_int_equal(long_of(ak_get(&decoded(&it, message)->value, "id")), 5);
        }
        assert_int_equal(
            long_of(ak_get(&decoded(&it, encoded(&it, RECORD(ak_long(0))))->value, "id")), 0);
        coder_clear(&it);
        ak_resolver_free(resolver);
    }
}

TEST(options_that_cannot_work_are_bad_usage)
{
    coder it = {0};
    assert_int_equal(ak_serializer_new(&(ak_message_options){.envelope = AK_FORMAT_SOE}, NULL,
                                       &it.serializer, &it.error),
                     AK_BAD_USAGE);
    assert_int_equal(ak_deserializer_new(&(ak_source_options){.format = AK_FORMAT_OCF}, NULL,
                                         &it.deserializer, &it.error),
                     AK_BAD_USAGE);
    assert_int_equal(ak_deserializer_new(&(ak_source_options){.format = AK_FORMAT_RAW}, NULL,
                                         &it.deserializer, &it.error),
                     AK_BAD_USAGE);
    assert_true(!it.serializer && !it.deserializer);
}

/* Returns NULL after a wrong answer, since only the main thread may fail a test. */
static void *send_and_receive(void *argument)
{
    coder *it = argument;
    for (int64_t i = 0; i < 500; i++) {
        ak_value value = ak_long(i);
        ak_view message;
        const ak_record *record;
        if (ak_serialize(it->serializer, &value, &message, &it->error) ||
            ak_deserialize(it->deserializer, message, &record, &it->error) ||
            record->value.integer != i ||
            !ak_deserialize(it->deserializer, BYTES("\xc3\1unknown!\2"), &record, &it->error))
            return NULL;
    }
    return it;
}

TEST(threads_share_a_resolver)
{
    assert_int_equal(mkdir("shared", 0700), 0);
    write_file("shared/int.avsc", BYTES("\"int\""));
    write_file("shared/long.avsc", BYTES("\"long\""));
    ak_resolver *resolver =
        resolver_of(&(ak_resolver_options){(const char *[]){"shared"}, .store_count = 1});
    ak_schema *schemas[] = {schema_of("'int'"), schema_of("'long'")};
    coder coders[4];
    pthread_t threads[4];
    for (size_t i = 0; i < 4; i++) {
        coders[i] = coder_for(
            (ak_message_options){AK_FORMAT_SOE, .schema = schemas[i % 2], .resolver = resolver},
            NULL);
        assert_int_equal(pthread_create(&threads[i], NULL, send_and_receive, &coders[i]), 0);
    }
    for (size_t i = 0; i < 4; i++) {
        void *outcome;
        assert_int_equal(pthread_join(threads[i], &outcome), 0);
        CHECK(outcome, "%s", coders[i].error.message);
        coder_clear(&coders[i]);
    }
    ak_schema_free(schemas[0]);
    ak_schema_free(schemas[1]);
    ak_resolver_free(resolver);
}

TEST(a_schema_that_comes_to_the_store_later_is_found)
{
    assert_int_equal(mkdir("store", 0700), 0);
    write_file("store/long.avsc", BYTES("\"long\""));
    ak_resolver *resolver =
        resolver_of(&(ak_resolver_options){(const char *[]){"store"}, .store_count = 1});
    ak_schema *schema = schema_of("'int'");
    coder it = coder_for(
        (ak_message_options){AK_FORMAT_SOE, .schema = schema, .resolver = resolver}, NULL);
    CHECK_FAILS(try_decode(&it, BYTES(INT_PREFIX "\2")), AK_BAD_DATA, it.error,
                "unknown fingerprint");
    write_file("store/int.avsc", BYTES("\"int\""));
    assert_int_equal(usleep(1100 * 1000), 0);
    assert_int_equal(long_of(&decoded(&it, BYTES(INT_PREFIX "\2"))->value), 1);
    coder_clear(&it);
    ak_schema_free(schema);
    ak_resolver_free(resolver);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_envelope_has_its_prefix_and_outlives_failures),
        cmocka_unit_test(a_given_schema_stands_for_one_id_only),
        cmocka_unit_test(confluent_bytes_have_no_length),
        cmocka_unit_test(a_message_may_come_from_inside_the_last),
        cmocka_unit_test(a_framing_and_a_reader_schema_apply),
        cmocka_unit_test(protobuf_is_bare_or_in_confluents_envelope),
        cmocka_unit_test(options_that_cannot_work_are_bad_usage),
        cmocka_unit_test(threads_share_a_resolver),
        cmocka_unit_test(a_schema_that_comes_to_the_store_later_is_found),
    };
    return RUN_TESTS(tests);
}
