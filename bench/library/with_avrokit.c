#include "jobs.h"

static uint64_t sum_of(const ak_value *value)
{
    uint64_t sum = 0;
    switch (value->kind) {
    case AK_BOOLEAN:
        return value->boolean;
    case AK_INT:
    case AK_LONG:
        return (uint64_t)value->integer;
    case AK_FLOAT:
        return sum_of_real(value->single);
    case AK_DOUBLE:
        return sum_of_real(value->real);
    case AK_ENUM:
        return value->position;
    case AK_STRING:
    case AK_BYTES:
    case AK_FIXED:
        return sum_of_bytes(value->bytes.bytes, value->bytes.size);
    default:
        for (size_t i = 0; i < ak_count(value); i++)
            sum += sum_of(ak_at(value, i));
        return sum;
    }
}

uint64_t read_with_avrokit(const char *path)
{
    ak_source *source;
    ak_reader *reader;
    const ak_record *record;
    uint64_t sum = 0;
    must(ak_source_new(&path, 1, &(ak_source_options){0}, &source, &error));
    must(ak_reader_new(source, NULL, &reader, &error));
    while (must(ak_reader_next(reader, &record, &error)), record)
        sum += sum_of(&record->value);
    ak_reader_free(reader);
    ak_source_free(source);
    return sum;
}

/* Makes the value anew, as a program would for each record. Returns the room that is left. */
static ak_value *make(const item *from, ak_value *to, ak_value *room)
{
    switch (from->kind) {
    case AK_NULL:
        *to = ak_null();
        return room;
    case AK_BOOLEAN:
        *to = ak_boolean(from->integer);
        return room;
    case AK_INT:
    case AK_LONG:
        *to = ak_long(from->integer);
        return room;
    case AK_FLOAT:
    case AK_DOUBLE:
        *to = from->kind == AK_FLOAT ? ak_float((float)from->real) : ak_double(from->real);
        return room;
    case AK_STRING:
    case AK_ENUM:
        *to = ak_sized_string(from->text, from->size);
        return room;
    case AK_BYTES:
    case AK_FIXED:
        *to = ak_bytes(from->text, from->size);
        return room;
    default:
        break;
    }
    ak_value *items = room;
    *to = from->kind == AK_RECORD ? ak_record_of(items, from->count)
          : from->kind == AK_MAP  ? ak_map_of(items, from->count)
                                  : ak_array_of(items, from->count);
    room += from->count;
    for (size_t i = 0; i < from->count; i++) {
        room = make(&from->items[i], &items[i], room);
        if (from->kind == AK_MAP)
            items[i] = ak_named(from->items[i].key, items[i]);
    }
    return room;
}

void write_with_avrokit(const sample *records, size_t count)
{
    ak_output *output;
    ak_sink *sink;
    ak_writer *writer;
    ak_value *values = allocate(records->most_values, sizeof *values);
    must(ak_output_open("-", &output, &error));
    must(ak_sink_new_container(output, &(ak_container_options){.codec = "null"}, &sink, &error));
    must(ak_writer_new(sink, records->schema, NULL, &writer, &error));
    for (size_t i = 0; i < count; i++) {
        make(&records->records[i % records->count], values, values + 1);
        must(ak_writer_put(writer, values, &error));
    }
    must(ak_writer_finish(writer, &error));
    must(ak_output_commit(output, &error));
    ak_writer_free(writer);
    ak_sink_free(sink);
    ak_output_free(output);
    free(values);
}

uint64_t serialize_with_avrokit(const sample *records, size_t count, bool decode)
{
    ak_serializer *serializer;
    ak_deserializer *deserializer;
    ak_value *values = allocate(records->most_values, sizeof *values);
    uint64_t sum = 0;
    must(ak_serializer_new(&(ak_message_options){AK_FORMAT_SOE, .schema = records->schema}, NULL,
                           &serializer, &error));
    must(ak_deserializer_new(&(ak_source_options){AK_FORMAT_SOE, .schema = records->schema}, NULL,
                             &deserializer, &error));
    for (size_t i = 0; i < count; i++) {
        ak_view message;
        const ak_record *record;
        make(&records->records[i % records->count], values, values + 1);
        must(ak_serialize(serializer, values, &message, &error));
        if (decode)
            must(ak_deserialize(deserializer, message, &record, &error));
        sum += decode ? sum_of(&record->value) : message.size;
    }
    ak_deserializer_free(deserializer);
    ak_serializer_free(serializer);
    free(values);
    return sum;
}
