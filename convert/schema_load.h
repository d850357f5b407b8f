/* Loading a schema of any kind from wherever a user keeps it. */
#ifndef AK_CONVERT_SCHEMA_LOAD_H
#define AK_CONVERT_SCHEMA_LOAD_H

#include "base/input.h"
#include "fingerprint/store.h"
#include <avrokit/resolver.h>

ak_schema_file_reader ak_schema_read_file;

/* Reads a schema file or a container's header, with types from the resolver's stores. It must
 * have the type that the resolver's options name. */
ak_status ak_schema_read_input(ak_resolver *resolver, ak_input *input, ak_strictness strictness,
                               ak_schema **schema, ak_error *error);

/* From a registry's document of Avro or JSON Schema. */
ak_status ak_schema_of_document(const json_t *document, const ak_limits *limits, ak_schema **schema,
                                ak_error *error);

#endif
