/* For programs that hold records as avro-c's avro_value_t. Link libavrokit-avro-c.
 *
 * Records cross the bridge in the binary encoding, so a program keeps its own code and gains
 * single-object and Confluent messages, registries, every codec, and JSON, CSV and Protobuf. */
#ifndef AVROKIT_AVRO_C_H
#define AVROKIT_AVRO_C_H

#include <avro.h>
#include <avrokit/message.h>

AK_BEGIN_API

/* One thread at a time may use a bridge. */
typedef struct ak_bridge ak_bridge;

ak_status ak_bridge_new(ak_bridge **bridge, ak_error *error);
void ak_bridge_free(ak_bridge *bridge);

/* The record as a generic value, which belongs to the bridge, and lasts until it gives another. It
 * is NULL for a tombstone. A map whose keys avro-c would lose, by a NUL or a repeat, is
 * AK_BAD_DATA. */
ak_status ak_bridge_value(ak_bridge *bridge, const ak_record *record, avro_value_t **value,
                          ak_error *error);
/* ak_reader_next, and then that. `*value` is NULL at the end, so a tombstone is AK_BAD_DATA. */
ak_status ak_bridge_next(ak_bridge *bridge, ak_reader *reader, avro_value_t **value,
                         ak_error *error);

/* A new generic value of the schema, for the caller to fill and to avro_value_decref. avro-c drops
 * logical types and defaults from a schema, so keep the ak_schema to write with. */
ak_status ak_bridge_new_value(ak_bridge *bridge, const ak_schema *schema, avro_value_t *value,
                              ak_error *error);

/* As ak_writer_put and ak_serialize, for a value of any implementation. It is AK_BAD_DATA unless
 * its schema has the same canonical form as theirs, and, where this bridge made the value, the same
 * logical types. Of any other value, they cannot be known. */
ak_status ak_bridge_put(ak_bridge *bridge, ak_writer *writer, avro_value_t *value, ak_error *error);
ak_status ak_bridge_serialize(ak_bridge *bridge, ak_serializer *serializer, avro_value_t *value,
                              ak_view *message, ak_error *error);

AK_END_API
#endif
