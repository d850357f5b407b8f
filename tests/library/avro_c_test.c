/* Containers to and from Apache's C library, which decodes and encodes every value itself. */
#include "tests/library/sample.h"
#include <avro.h>

#define CHECK_AVRO(call) CHECK((call) == 0, "avro-c: %s", avro_strerror())

enum { COUNT = 1000 };

/* What avro-c has in common with avrokit. */
static const char *const codecs[] = {"null", "deflate", "snappy"};

typedef struct peer {
    avro_schema_t schema;
    avro_value_iface_t *class;
    avro_value_t value;
} peer;

static peer peer_new(void)
{
    peer self;
    ak_buffer json = json_of(sample_schema);
    CHECK_AVRO(avro_schema_from_json_length((const char *)json.bytes, json.size, &self.schema));
    ak_buffer_clear(&json);
    self.class = avro_generic_class_from_schema(self.schema);
    CHECK_AVRO(avro_generic_value_new(self.class, &self.value));
    return self;
}

static void peer_clear(peer *self)
{
    avro_value_decref(&self->value);
    avro_value_iface_decref(self->class);
    avro_schema_decref(self->schema);
}

static void append_encoded(ak_buffer *bytes, avro_value_t *value)
{
    size_t size;
    CHECK_AVRO(avro_value_sizeof(value, &size));
    assert_true(ak_buffer_reserve(bytes, size));
    avro_writer_t writer = avro_writer_memory((char *)ak_buffer_end(bytes), (int64_t)size);
    CHECK_AVRO(avro_value_write(writer, value));
    avro_writer_free(writer);
    bytes->size += size;
}

TEST(avro_c_reads_what_avrokit_writes)
{
    sample records = sample_of(1, COUNT);
    ak_schema *schema = schema_of(sample_schema);
    peer theirs = peer_new();
    write_file("in.json", ak_buffer_view(&records.json));
    for (size_t i = 0; i < AK_COUNT(codecs); i++) {
        conversion run = {.source.schema = schema, .container.codec = codecs[i]};
        CHECK_OK(run_pack(&run, "in.json", "ours.avro"), run.error);

        avro_file_reader_t reader;
        CHECK_AVRO(avro_file_reader("ours.avro", &reader));
        avro_schema_t written = avro_file_reader_get_writer_schema(reader);
        assert_true(avro_schema_equal(written, theirs.schema));
        avro_schema_decref(written);
        ak_buffer bytes = {0};
        int status;
        while ((status = avro_file_reader_read_value(reader, &theirs.value)) == 0)
            append_encoded(&bytes, &theirs.value);
        CHECK(status == EOF, "avro-c: %s", avro_strerror());
        CHECK_SAME(ak_buffer_view(&bytes), ak_buffer_view(&records.binary));
        ak_buffer_clear(&bytes);
        CHECK_AVRO(avro_file_reader_close(reader));
    }
    peer_clear(&theirs);
    ak_schema_free(schema);
    sample_clear(&records);
}

static void write_with_peer(peer *theirs, const char *path, const char *codec, ak_view encoded)
{
    avro_file_writer_t writer;
    CHECK_AVRO(avro_file_writer_create_with_codec(path, theirs->schema, &writer, codec, 0));
    avro_reader_t reader = avro_reader_memory((const char *)encoded.bytes, (int64_t)encoded.size);
    for (int i = 0; i < COUNT; i++) {
        CHECK_AVRO(avro_value_read(reader, &theirs->value));
        CHECK_AVRO(avro_file_writer_append_value(writer, &theirs->value));
    }
    avro_reader_free(reader);
    CHECK_AVRO(avro_file_writer_close(writer));
}

TEST(avrokit_reads_what_avro_c_writes)
{
    sample records = sample_of(2, COUNT);
    ak_schema *schema = schema_of(sample_schema);
    peer theirs = peer_new();
    for (size_t i = 0; i < AK_COUNT(codecs); i++) {
        write_with_peer(&theirs, codecs[i], codecs[i], ak_buffer_view(&records.binary));
        conversion cat = {0};
        CHECK_OK(run_cat(&cat, codecs[i], "theirs.json"), cat.error);
        /* avro-c drops logical types, so timestamps came out as numbers. This puts them back. */
        conversion retype = {.source = {.format = AK_FORMAT_JSON, .schema = schema}};
        CHECK_OK(run_cat(&retype, "theirs.json", "typed.json"), retype.error);
        check_file("typed.json", ak_buffer_view(&records.json));
    }
    peer_clear(&theirs);
    ak_schema_free(schema);
    sample_clear(&records);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(avro_c_reads_what_avrokit_writes),
        cmocka_unit_test(avrokit_reads_what_avro_c_writes),
    };
    return RUN_TESTS(tests);
}
