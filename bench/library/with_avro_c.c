/* avro-c at its quickest: one generic value is reused, and fields are reached by index. */
#include "jobs.h"
#include <stdio.h>

enum { BLOCK_BYTES = 128 << 10 };

static void need(int code)
{
    if (code) {
        (void)fprintf(stderr, "avro-c: %s\n", avro_strerror());
        exit(1);
    }
}

static uint64_t sum_of(const avro_value_t *value);

static uint64_t sum_of_items(const avro_value_t *value)
{
    uint64_t sum = 0;
    size_t count = 0;
    need(avro_value_get_size(value, &count));
    for (size_t i = 0; i < count; i++) {
        avro_value_t child;
        need(avro_value_get_by_index(value, i, &child, NULL));
        sum += sum_of(&child);
    }
    return sum;
}

static uint64_t sum_of(const avro_value_t *value)
{
    int small = 0;
    int64_t whole = 0;
    float single = 0;
    double real = 0;
    const void *bytes = "";
    size_t size = 1;
    avro_value_t branch;
    switch (avro_value_get_type(value)) {
    case AVRO_NULL:
        return 0;
    case AVRO_BOOLEAN:
        return need(avro_value_get_boolean(value, &small)), (uint64_t)small;
    case AVRO_INT32:
        return need(avro_value_get_int(value, &small)), (uint64_t)small;
    case AVRO_ENUM:
        return need(avro_value_get_enum(value, &small)), (uint64_t)small;
    case AVRO_INT64:
        return need(avro_value_get_long(value, &whole)), (uint64_t)whole;
    case AVRO_FLOAT:
        return need(avro_value_get_float(value, &single)), sum_of_real(single);
    case AVRO_DOUBLE:
        return need(avro_value_get_double(value, &real)), sum_of_real(real);
    case AVRO_STRING:
        need(avro_value_get_string(value, (const char **)&bytes, &size));
        return sum_of_bytes(bytes, size - 1);
    case AVRO_BYTES:
        return need(avro_value_get_bytes(value, &bytes, &size)), sum_of_bytes(bytes, size);
    case AVRO_FIXED:
        return need(avro_value_get_fixed(value, &bytes, &size)), sum_of_bytes(bytes, size);
    case AVRO_UNION:
        return need(avro_value_get_current_branch(value, &branch)), sum_of(&branch);
    default:
        return sum_of_items(value);
    }
}

static avro_value_t new_value(avro_schema_t schema)
{
    avro_value_t value;
    avro_value_iface_t *class = avro_generic_class_from_schema(schema);
    need(avro_generic_value_new(class, &value));
    avro_value_iface_decref(class);
    avro_schema_decref(schema);
    return value;
}

uint64_t read_with_avro_c(const char *path)
{
    avro_file_reader_t reader;
    need(avro_file_reader(path, &reader));
    avro_value_t value = new_value(avro_file_reader_get_writer_schema(reader));
    uint64_t sum = 0;
    while (avro_file_reader_read_value(reader, &value) == 0)
        sum += sum_of(&value);
    avro_value_decref(&value);
    need(avro_file_reader_close(reader));
    return sum;
}

static int set(const item *from, avro_value_t *to);

static int set_items(const item *from, avro_value_t *to)
{
    for (size_t i = 0; i < from->count; i++) {
        avro_value_t child;
        need(from->kind == AK_RECORD  ? avro_value_get_by_index(to, i, &child, NULL)
             : from->kind == AK_ARRAY ? avro_value_append(to, &child, NULL)
                                      : avro_value_add(to, from->items[i].key, &child, NULL, NULL));
        need(set(&from->items[i], &child));
    }
    return 0;
}

static int set(const item *from, avro_value_t *to)
{
    avro_value_t branch;
    if (from->branch >= 0) {
        need(avro_value_set_branch(to, from->branch, &branch));
        to = &branch;
    }
    switch (from->kind) {
    case AK_NULL:
        return avro_value_set_null(to);
    case AK_BOOLEAN:
        return avro_value_set_boolean(to, (int)from->integer);
    case AK_INT:
        return avro_value_set_int(to, (int32_t)from->integer);
    case AK_LONG:
        return avro_value_set_long(to, from->integer);
    case AK_FLOAT:
        return avro_value_set_float(to, (float)from->real);
    case AK_DOUBLE:
        return avro_value_set_double(to, from->real);
    case AK_ENUM:
        return avro_value_set_enum(to, (int)from->integer);
    case AK_STRING:
        return avro_value_set_string_len(to, from->text, from->size + 1);
    case AK_BYTES:
        return avro_value_set_bytes(to, from->text, from->size);
    case AK_FIXED:
        return avro_value_set_fixed(to, from->text, from->size);
    default:
        return set_items(from, to);
    }
}

void write_with_avro_c(const sample *records, size_t count)
{
    ak_view text = ak_schema_text(records->schema);
    avro_schema_t schema;
    avro_file_writer_t writer;
    need(avro_schema_from_json_length((const char *)text.bytes, text.size, &schema));
    need(avro_file_writer_create_with_codec_fp(stdout, "-", 0, schema, &writer, "null",
                                               BLOCK_BYTES));
    avro_value_t value = new_value(schema);
    for (size_t i = 0; i < count; i++) {
        need(avro_value_reset(&value));
        need(set(&records->records[i % records->count], &value));
        need(avro_file_writer_append_value(writer, &value));
    }
    avro_value_decref(&value);
    need(avro_file_writer_close(writer));
}
