/* Between a Protobuf message and the Avro schema that holds it. The schema's proto.* attributes
 * carry all that the wire needs, so the model can be rebuilt from a file alone. They are a stored
 * format: see docs/protobuf.md. */
#ifndef AK_CONVERT_PROTO_TO_SCHEMA_H
#define AK_CONVERT_PROTO_TO_SCHEMA_H

#include "convert/proto/model.h"
#include <avrokit/protobuf.h>

#define AK_UNKNOWN_FIELDS "_unknown"
/* On the root, unless it was first in its file. It is no proto.* attribute, because those are
 * compared as meaning, and a message that has moved within its file means the same. */
#define AK_MESSAGE_INDEXES "avrokit.indexes"
#define AK_TIME_PART "time"
#define AK_NANOS_PART "extra_nanos"

ak_status ak_proto_to_schema(const ak_proto_message *message, const ak_protobuf_options *options,
                             const ak_limits *limits, ak_schema **schema, ak_error *error);

/* from_attributes.c */
bool ak_schema_came_from_proto(const ak_schema *schema);
ak_status ak_proto_from_attributes(ak_arena *arena, const ak_schema *schema,
                                   const ak_proto_message **message, ak_error *error);

/* from_avro.c: by the attributes where there are any, and otherwise made up from the types. */
ak_status ak_proto_from_schema(ak_arena *arena, const ak_schema *schema,
                               const ak_proto_message **message, ak_error *error);

/* print.c: appends a .proto file whose first message is this one, or holds it. */
ak_status ak_proto_print(ak_buffer *out, const ak_proto_message *message, ak_error *error);

#endif
