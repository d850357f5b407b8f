/* Weighing records: how many bytes they take as JSON, as Avro messages and containers, and as
 * Protobuf, found by encoding and compressing every one. docs/weigh.md explains each figure. */
#ifndef AVROKIT_WEIGH_H
#define AVROKIT_WEIGH_H

#include <avrokit/sink.h>

AK_BEGIN_API

typedef struct ak_weigh_options {
    bool json;           /* the report is a line of JSON, not a table */
    ak_text_style style; /* of the JSON records that are weighed */
    bool hints_at_limit; /* if the input proves long, the pipeline's listener hears of -n, once */
} ak_weigh_options;

/* Writes a report when the run ends, and nothing if it fails. A figure that cannot be had, such as
 * Protobuf's for a value that it cannot hold, is no failure: the report gives the reason instead.
 * It runs protoc once for each schema. */
ak_status ak_sink_new_weigher(ak_output *output, const ak_weigh_options *options, ak_sink **sink,
                              ak_error *error);

AK_END_API
#endif
