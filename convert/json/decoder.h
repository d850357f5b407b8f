/* The parallel half of reading JSON: from a chunk of text to one run of records. */
#ifndef AK_CONVERT_JSON_DECODER_H
#define AK_CONVERT_JSON_DECODER_H

#include "schema/cutter.h"

/* What comes next, where the records are the items of a big array. */
typedef enum ak_json_place {
    AK_JSON_SEQUENCE, /* there is no array */
    AK_JSON_BEFORE_ARRAY,
    AK_JSON_AFTER_ARRAY,
    AK_JSON_BEFORE_FIRST_ITEM,
    AK_JSON_AFTER_ITEM,
    AK_JSON_AFTER_COMMA,
} ak_json_place;

typedef struct ak_json_chunk {
    bool avro_json;
    ak_json_place start;
    bool ends_input;
    uint64_t offset; /* in all the inputs */
    bool cut_short;  /* inside a record that passes the limit, unless it is malformed before that */
} ak_json_chunk;

/* What records are, or NULL where that is for the text to tell. */
AK_INLINE const ak_type *ak_json_root(const ak_reading *reading)
{
    return reading->schema_is_inferred ? NULL : reading->options.schema->root;
}

/* Readies the batch to decode its `raw`. Returns false if memory runs out. */
bool ak_json_decoder_start(ak_batch *batch, const ak_reading *reading, ak_json_chunk chunk);

#endif
