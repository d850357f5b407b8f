/* Sinks: what records are turned into. A sink serves one run of the pipeline, and borrows its
 * output, which the caller commits afterwards. */
#ifndef AVROKIT_SINK_H
#define AVROKIT_SINK_H

#include <avrokit/source.h>

AK_BEGIN_API

typedef struct ak_sink ak_sink;

typedef struct ak_json_options {
    bool avro_json; /* the specification's encoding, not plain JSON */
    bool pretty;    /* indented, not a line a record */
    ak_text_style style;
    bool color;
} ak_json_options;

ak_status ak_sink_new_json(ak_output *output, const ak_json_options *options, ak_sink **sink,
                           ak_error *error);

/* Zeroed, it writes CSV that is safe to open in a spreadsheet. */
typedef struct ak_csv_options {
    ak_format format; /* CSV, exact CSV, TSV or a table */
    ak_text_style style;
    /* For a table. */
    size_t width; /* that its lines are cut to, or 0 */
    bool color;
} ak_csv_options;

/* A header, and then a row for each record. All records must have the same columns. */
ak_status ak_sink_new_csv(ak_output *output, const ak_csv_options *options, ak_sink **sink,
                          ak_error *error);

/* When to start the next of a series of files. Zeroed, there is no series. */
typedef struct ak_roll {
    uint64_t bytes; /* a file has no more, unless one block does */
    uint64_t records;
    uint64_t seconds;
    bool by_schema; /* each schema has its own series */
} ak_roll;

static inline bool ak_rolls(const ak_roll *roll)
{
    return roll->bytes || roll->records || roll->seconds || roll->by_schema;
}

/* Zeroed, it writes the first input's schema, with that input's codec or else snappy. Blocks of a
 * container are copied whole unless something here, or in the pipeline, needs their records. */
typedef struct ak_container_options {
    const ak_schema *schema;
    /* "null", "deflate", "snappy", "zstandard", "bzip2" or "xz", and then perhaps ":LEVEL". */
    const char *codec;
    size_t block_bytes; /* before compression */
    /* Copied. Keys that start with "avro." are reserved. Inputs add their own entries. */
    const ak_meta *meta;
    size_t meta_count;
    bool reproducible; /* the same records always give the same bytes */

    /* To roll or to append, the sink opens `path` itself and takes no output. A series for
     * "dir/a.avro" is dir/a-000001.avro and so on, after any that are there. */
    const char *path;
    ak_roll roll;
    bool append;
    const ak_stop *stop; /* ends a wait for another appender */
    ak_limits limits;
} ak_container_options;

/* If the run fails, a direct output ends in a block that every reader refuses. */
ak_status ak_sink_new_container(ak_output *output, const ak_container_options *options,
                                ak_sink **sink, ak_error *error);

typedef struct ak_message_options {
    ak_format envelope; /* single-object, Confluent, raw or Protobuf */
    ak_framing framing;
    /* If set, records that came with no envelope must be alike to it, as must all raw output. */
    const ak_schema *schema;
    /* Confluent messages get this id, or else their schema's id in this subject, or else keep the
     * id that they came with. With a registry, the id's schema must be alike to the records'. */
    ak_schema_id id;
    const char *subject;
    bool registers; /* schemas that the subject lacks are added to it */
    ak_resolver *resolver;
    /* The records become Protobuf, bare or in Confluent's envelope. The resolver's options then say
     * which message and id; with none, the message is the one that ak_write_proto shows. */
    bool protobuf;
} ak_message_options;

/* Borrows the subject and the resolver. Raw messages with no schema pass as they are. */
ak_status ak_sink_new_messages(ak_output *output, const ak_message_options *options, ak_sink **sink,
                               ak_error *error);

/* Keeps nothing, so that a run only counts. A container's blocks are not opened: the count in a
 * plausible block header is trusted. */
ak_status ak_sink_new_counter(ak_sink **sink, ak_error *error);

/* The schema of the file that a sink appends to, or NULL. */
const ak_schema *ak_sink_schema(const ak_sink *sink);

void ak_sink_free(ak_sink *sink);

/* Writes a schema as JSON, on one line unless `pretty`. */
ak_status ak_write_schema(ak_output *output, const ak_schema *schema, bool pretty, ak_error *error);
/* Writes a .proto file for a schema: what its proto.* attributes describe, or else one made up. */
ak_status ak_write_proto(ak_output *output, const ak_schema *schema, ak_error *error);
/* Writes metadata as a JSON object. A value that is not UTF-8 becomes {"base64": "..."}. */
ak_status ak_write_meta(ak_output *output, const ak_meta *meta, size_t count, bool pretty,
                        ak_error *error);

AK_END_API
#endif
