/* The library's serializer and deserializer, for tests that have a registry.
 *
 *     message_peer URL SCHEMA ENVELOPE SUBJECT [register] [protobuf]
 *
 * Each line of input gets one of output: "! STATUS MESSAGE" for a failure, and otherwise
 *
 *     write HEX    the message for this record, in hexadecimal
 *     read HEX     the field "id" of this message
 *     latest       the fingerprint of the subject's latest version */
#include <avrokit/avrokit.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct peer {
    ak_message_options options;
    ak_serializer *serializer;
    ak_deserializer *deserializer;
} peer;

/* The bytes replace their digits. */
static ak_view unhex(char *text)
{
    size_t size = strcspn(text, "\n") / 2;
    for (size_t i = 0; i < size; i++)
        text[i] = (char)strtoul((char[]){text[2 * i], text[2 * i + 1], 0}, NULL, 16);
    return (ak_view){(const uint8_t *)text, size};
}

static ak_status answer(const peer *self, char *line, ak_error *error)
{
    ak_view message = {0};
    const ak_record *record;
    const ak_schema *schema;
    uint64_t fingerprint;
    int64_t id = -1;
    if (line[0] == 'w') {
        if (ak_serialize_encoded(self->serializer, unhex(line + strlen("write ")), &message, error))
            return error->status;
        for (size_t i = 0; i < message.size; i++)
            printf("%02x", message.bytes[i]);
    } else if (line[0] == 'r') {
        if (ak_deserialize(self->deserializer, unhex(line + strlen("read ")), &record, error))
            return error->status;
        ak_as_long(ak_get(&record->value, "id"), &id);
        printf("%lld", (long long)id);
    } else {
        if (ak_resolve_subject(self->options.resolver, self->options.subject, &schema, error) ||
            ak_schema_fingerprint(schema, &fingerprint, error))
            return error->status;
        printf("%s", ak_fingerprint_format(fingerprint).text);
    }
    return AK_OK;
}

int main(int argc, char **argv)
{
    if (argc < 5)
        return 2;
    ak_format envelope = strcmp(argv[3], "soe") == 0 ? AK_FORMAT_SOE : AK_FORMAT_CONFLUENT;
    bool registers = argc > 5 && strcmp(argv[5], "register") == 0;
    peer self = {.options = {.envelope = envelope,
                             .subject = argv[4],
                             .registers = registers,
                             .protobuf = strcmp(argv[argc - 1], "protobuf") == 0}};
    ak_resolver_options finding = {.registry = {.url = argv[1], .cache_directory = "cache"},
                                   .protobuf = {.subject = argv[4], .registers = registers}};
    ak_schema *schema = NULL;
    ak_error error;
    bool failed = ak_schema_load(argv[2], NULL, &schema, &error) ||
                  ak_resolver_new(&finding, &self.options.resolver, &error);
    ak_source_options reading = {.format = envelope, .resolver = self.options.resolver};
    self.options.schema = schema;
    failed = failed || ak_serializer_new(&self.options, NULL, &self.serializer, &error) ||
             ak_deserializer_new(&reading, NULL, &self.deserializer, &error);
    for (char line[1024]; !failed && fgets(line, sizeof line, stdin);) {
        if (answer(&self, line, &error))
            printf("! %d %s", (int)error.status, error.message);
        failed = puts("") < 0 || fflush(stdout) != 0;
    }
    ak_deserializer_free(self.deserializer);
    ak_serializer_free(self.serializer);
    ak_resolver_free(self.options.resolver);
    ak_schema_free(schema);
    return failed;
}
