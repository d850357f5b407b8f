/* Confluent's rules for changing a .proto file, and warnings for what they let through. */
#ifndef AK_CONVERT_COMPAT_PROTOBUF_H
#define AK_CONVERT_COMPAT_PROTOBUF_H

#include "convert/proto/descriptors.h"
#include <avrokit/compat.h>

/* `about` names the reader and the writer. */
ak_status ak_compat_check_protobuf(const ak_descriptors *writer, const ak_descriptors *reader,
                                   ak_finding about, const ak_compat_options *options,
                                   ak_error *error);

#endif
