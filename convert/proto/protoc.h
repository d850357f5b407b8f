/* Descriptors from .proto text, by way of protoc. */
#ifndef AK_CONVERT_PROTO_PROTOC_H
#define AK_CONVERT_PROTO_PROTOC_H

#include "convert/proto/descriptors.h"
#include <avrokit/protobuf.h>

/* Imports are sought in the given directories, then beside the file, then in the current one. With
 * `texts`, that object gains each file's text by its name, but for those that registries have built
 * in. */
ak_status ak_protoc_compile_file(const ak_protobuf_options *options, const ak_limits *limits,
                                 ak_descriptors *descriptors, json_t *texts, ak_error *error);

/* From a registry's document, with its imports. */
ak_status ak_protoc_compile_document(const json_t *document, const ak_limits *limits,
                                     ak_descriptors *descriptors, ak_error *error);

#endif
