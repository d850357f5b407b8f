/* The weight of a Protobuf schema, stripped as Parsing Canonical Form strips an Avro one. */
#ifndef AK_CONVERT_WEIGH_DESCRIPTOR_H
#define AK_CONVERT_WEIGH_DESCRIPTOR_H

#include "convert/proto/model.h"

/* The size of the FileDescriptorProto that protoc makes of the message's .proto file, without a
 * file name, source info, options or JSON names. */
ak_status ak_descriptor_weigh(const ak_proto_message *message, const ak_limits *limits,
                              uint64_t *bytes, ak_error *error);

#endif
