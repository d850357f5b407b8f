/* What the tests of values, records and messages share. */
#ifndef TESTS_VALUES_H
#define TESTS_VALUES_H

#include "tests/library/sample.h"

#define BYTES(literal) ((ak_view){(const uint8_t *)(literal), sizeof(literal) - 1})
#define BYTES_VALUE(literal) ak_bytes(literal, sizeof(literal) - 1)
#define ITEMS(...) (ak_value[]){__VA_ARGS__}, sizeof((ak_value[]){__VA_ARGS__}) / sizeof(ak_value)
#define RECORD(...) ak_record_of(ITEMS(__VA_ARGS__))
#define ARRAY(...) ak_array_of(ITEMS(__VA_ARGS__))
#define MAP(...) ak_map_of(ITEMS(__VA_ARGS__))

#define CHECK_FAILS(call, expected, error, part)                                                   \
    (CHECK((call) == (expected), "it is not %s", #expected), CHECK_HAS((error).message, part))

/* A serializer and a deserializer of one schema. */
typedef struct coder {
    ak_schema *schema;
    ak_serializer *serializer;
    ak_deserializer *deserializer;
    ak_error error;
} coder;

/* For raw messages, unless the options have another format. Confluent's get the id 7. */
coder coder_with(const char *schema, ak_source_options options);
coder coder_of(const char *schema);
void coder_clear(coder *it);
ak_view encoded(coder *it, ak_value value);
const ak_record *decoded(coder *it, ak_view message);
ak_status try_encode(coder *it, ak_value value);
ak_status try_decode(coder *it, ak_view message);

#define CHECK_WRITES(schema, value, bytes)                                                         \
    check_writes(schema, value, BYTES(bytes), __FILE__, __LINE__)
#define CHECK_REFUSES(schema, value, part) check_refuses(schema, value, part, __FILE__, __LINE__)

/* Also that what is read from those bytes is written as them again. */
void check_writes(const char *schema, ak_value value, ak_view bytes, const char *file, int line);
void check_refuses(const char *schema, ak_value value, const char *part, const char *file,
                   int line);

int64_t long_of(const ak_value *value);
ak_view string_of(const ak_value *value);

/* A reader of one file. */
typedef struct file_reader {
    const char *path;
    ak_source *source;
    ak_reader *reader;
    ak_error error;
} file_reader;

void open_reader(file_reader *it, const char *path, ak_source_options source,
                 const ak_pipeline_options *options);
/* NULL at the end. */
const ak_record *next_record(file_reader *it);
void close_reader(file_reader *it);

/* A writer, once the test has given it a sink. */
typedef struct file_writer {
    ak_output *output;
    ak_sink *sink;
    ak_writer *writer;
    ak_error error;
} file_writer;

/* To a container. With no path, the options have one. */
file_writer open_writer(const char *path, const ak_schema *schema, ak_container_options options);
void put_value(file_writer *it, ak_value value);
/* Finishes, commits and frees. */
void close_writer(file_writer *it);
void free_writer(file_writer *it);

/* What the JSON sink makes of a container. */
void check_printed(const char *path, ak_view json);

#endif
