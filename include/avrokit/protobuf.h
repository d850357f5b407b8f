/* How Protobuf messages are described, and how they map to Avro. */
#ifndef AVROKIT_PROTOBUF_H
#define AVROKIT_PROTOBUF_H

#include <avrokit/fingerprint.h>

/* What becomes of a field that the schema lacks. Only Protobuf's can be kept. */
typedef enum ak_unknown { AK_UNKNOWN_ERROR, AK_UNKNOWN_DROP, AK_UNKNOWN_KEEP } ak_unknown;

typedef enum ak_timestamps {
    AK_TIMESTAMPS_EXACT,  /* a record of timestamp-micros and extra nanoseconds */
    AK_TIMESTAMPS_MICROS, /* a flat column; what does not fit is an error */
    AK_TIMESTAMPS_NANOS,
    AK_TIMESTAMPS_TRUNCATE /* flat timestamp-micros; finer digits are cut and counted */
} ak_timestamps;

/* Everything is borrowed. Zeroed, it suits messages whose descriptors a registry holds. */
typedef struct ak_protobuf_options {
    /* Descriptors: a .proto file for protoc to compile, or a FileDescriptorSet. */
    const char *proto_file;
    const char *const *include_directories;
    size_t include_count;
    const char *descriptor_set;
    /* Or those of a registry's subject or id, which Confluent messages are then written with. */
    const char *subject;
    ak_schema_id id;
    bool registers; /* the message's definition is added to the subject first */
    /* A full name, or its unique end. NULL: the one top-level message that no other uses. */
    const char *message;

    ak_timestamps timestamps;
    bool recursion_as_bytes; /* a message inside itself stays encoded, for Spark and BigQuery */
    ak_unknown unknown;
} ak_protobuf_options;

#endif
