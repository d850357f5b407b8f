/* Encodes a reading as a single-object message and as a Confluent one, and decodes each again:
 *
 *     cc one_message.c $(pkg-config --cflags --libs avrokit) -o one_message
 *     ./one_message
 */
#include <avrokit/avrokit.h>
#include <stdio.h>

static const char schema_text[] =
    "{\"type\": \"record\", \"name\": \"Reading\", \"fields\": ["
    "{\"name\": \"sensor\", \"type\": \"string\"}, {\"name\": \"celsius\", \"type\": \"double\"}]}";

static ak_status send_and_receive(ak_serializer *serializer, ak_deserializer *deserializer,
                                  ak_error *error)
{
    ak_value fields[] = {ak_string("attic"), ak_double(21.5)};
    ak_value reading = ak_record_of(fields, 2);
    ak_view message;
    const ak_record *record;
    double celsius;
    if (ak_serialize(serializer, &reading, &message, error) ||
        ak_deserialize(deserializer, message, &record, error))
        return error->status;
    if (!ak_as_double(ak_get(&record->value, "celsius"), &celsius))
        return ak_error_set(error, AK_BAD_DATA, "the message is no reading");
    for (size_t i = 0; i < message.size; i++)
        printf("%02x", message.bytes[i]);
    printf(" %.1f\n", celsius);
    return AK_OK;
}

static bool try_envelope(ak_format envelope, const ak_schema *schema, ak_error *error)
{
    /* With a registry, give both a resolver, and the serializer a subject in place of the id. */
    ak_message_options writing = {.envelope = envelope, .schema = schema};
    ak_source_options reading = {.format = envelope, .schema = schema};
    ak_serializer *serializer = NULL;
    ak_deserializer *deserializer = NULL;
    ak_schema_id_parse("42", &writing.id);
    bool failed = ak_serializer_new(&writing, NULL, &serializer, error) ||
                  ak_deserializer_new(&reading, NULL, &deserializer, error) ||
                  send_and_receive(serializer, deserializer, error);
    ak_deserializer_free(deserializer);
    ak_serializer_free(serializer);
    return !failed;
}

int main(void)
{
    ak_schema *schema = NULL;
    ak_error error;
    bool done = !ak_schema_load(schema_text, NULL, &schema, &error) &&
                try_envelope(AK_FORMAT_SOE, schema, &error) &&
                try_envelope(AK_FORMAT_CONFLUENT, schema, &error);
    if (!done)
        (void)fprintf(stderr, "%s\n", error.message);
    ak_schema_free(schema);
    return !done;
}
