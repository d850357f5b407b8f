/* Reading and writing one record at a time, on the calling thread. Nothing is allocated for each
 * record. One thread at a time may use a reader or a writer.
 *
 * Nested values take the caller's stack: up to 3 KiB a level, for as deep as the limits allow. */
#ifndef AVROKIT_RECORDS_H
#define AVROKIT_RECORDS_H

#include <avrokit/pipeline.h>
#include <avrokit/value.h>

AK_BEGIN_API

/* It has been checked in full, and its strings are UTF-8. */
typedef struct ak_record {
    const ak_schema *schema; /* NULL for a Kafka tombstone, whose value is a null */
    ak_value value;
    ak_view bytes; /* the same value in Avro's binary encoding */
} ak_record;

typedef struct ak_reader ak_reader;

/* Reads a source of any format, which it borrows and uses up. `options` may be NULL, and is copied,
 * but not what it points to; its threads serve only to infer a schema. */
ak_status ak_reader_new(ak_source *source, const ak_pipeline_options *options, ak_reader **reader,
                        ak_error *error);
/* `*record` is NULL at the end, and otherwise lasts until the next call. No record of a damaged
 * block is given. After a failure, every call fails alike. */
ak_status ak_reader_next(ak_reader *reader, const ak_record **record, ak_error *error);
/* What has been read, rejected and left out so far. It may run ahead of the records given. */
ak_report ak_reader_report(const ak_reader *reader);
void ak_reader_free(ak_reader *reader);

typedef struct ak_writer ak_writer;

/* Writes records of one schema to a sink of any format, which it borrows and uses up. `limits` may
 * be NULL. */
ak_status ak_writer_new(ak_sink *sink, const ak_schema *schema, const ak_limits *limits,
                        ak_writer **writer, ak_error *error);
const ak_schema *ak_writer_schema(const ak_writer *writer);
/* A value that does not fit the schema is refused whole, with the path of its field, and the writer
 * can go on. After a failure of the sink, which may concern an earlier record, every call fails. */
ak_status ak_writer_put(ak_writer *writer, const ak_value *value, ak_error *error);
/* The same for one record in Avro's binary encoding, which is checked. */
ak_status ak_writer_put_encoded(ak_writer *writer, ak_view record, ak_error *error);
/* Records are held until they fill a batch. This writes them now, for a live stream. A writer has
 * no timer, so a file that rolls by time is closed only when a batch is written. */
ak_status ak_writer_flush(ak_writer *writer, ak_error *error);
/* Writes the rest. Then commit the sink's output. */
ak_status ak_writer_finish(ak_writer *writer, ak_error *error);
/* What has reached the sink so far, and what the sink changed, such as the cells that CSV guards.
 */
ak_report ak_writer_report(const ak_writer *writer);
/* Without a finish, the sink ends as it does after a failure. Free the sink after this. */
void ak_writer_free(ak_writer *writer);

AK_END_API
#endif
