/* One message at a time, in memory, as a Kafka client needs it. Nothing is allocated for a message
 * whose schema and size have been met before. Each thread needs its own serializer or deserializer;
 * they may share a resolver. A failure concerns one message, and the next may succeed. */
#ifndef AVROKIT_MESSAGE_H
#define AVROKIT_MESSAGE_H

#include <avrokit/records.h>

AK_BEGIN_API

typedef struct ak_serializer ak_serializer;

/* The options need a schema, and are otherwise as for ak_sink_new_messages. The default framing is
 * the message alone. `limits` may be NULL. */
ak_status ak_serializer_new(const ak_message_options *options, const ak_limits *limits,
                            ak_serializer **serializer, ak_error *error);
const ak_schema *ak_serializer_schema(const ak_serializer *serializer);
/* `*message` lasts until the next call. */
ak_status ak_serialize(ak_serializer *serializer, const ak_value *value, ak_view *message,
                       ak_error *error);
/* The same for one record in Avro's binary encoding, which is checked. */
ak_status ak_serialize_encoded(ak_serializer *serializer, ak_view record, ak_view *message,
                               ak_error *error);
void ak_serializer_free(ak_serializer *serializer);

typedef struct ak_deserializer ak_deserializer;

/* Of the options, which are copied, the format must be one of messages; the schema, resolver,
 * style, `unknown` and limits count too. With a `reader_schema`, which is borrowed, every record is
 * resolved to it. */
ak_status ak_deserializer_new(const ak_source_options *options, const ak_schema *reader_schema,
                              ak_deserializer **deserializer, ak_error *error);
/* Takes exactly one message, with no framing. NULL `bytes` is a tombstone, as Kafka's clients give
 * it. `*record` lasts until the next call, and does not borrow the message. */
ak_status ak_deserialize(ak_deserializer *deserializer, ak_view message, const ak_record **record,
                         ak_error *error);
void ak_deserializer_free(ak_deserializer *deserializer);

AK_END_API
#endif
