/* Sources: the records of some files, in order, as one stream. */
#ifndef AVROKIT_SOURCE_H
#define AVROKIT_SOURCE_H

#include <avrokit/schema.h>
#include <avrokit/text.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum ak_format {
    AK_FORMAT_UNKNOWN,
    AK_FORMAT_OCF,      /* a container file */
    AK_FORMAT_JSON,     /* plain JSON, for jq and people */
    AK_FORMAT_AVRO_JSON /* the specification's JSON encoding */
} ak_format;

/* What becomes of a field that the schema lacks. */
typedef enum ak_unknown { AK_UNKNOWN_ERROR, AK_UNKNOWN_DROP } ak_unknown;

/* Zeroed, it reads container files. Any input may be gzipped. */
typedef struct ak_source_options {
    ak_format format;        /* AK_FORMAT_UNKNOWN: told by each input's first bytes */
    bool takes_text;         /* An input that they say nothing of is JSON, not an error. */
    const ak_schema *schema; /* for inputs that carry none; borrowed */
    ak_text_style style;
    ak_unknown unknown;
    ak_limits limits;
    const ak_stop *stop; /* may be NULL; borrowed */
} ak_source_options;

/* One entry of a container's metadata. */
typedef struct ak_meta {
    ak_view key;
    ak_view value;
} ak_meta;

/* What an input says of itself before its first record. */
typedef struct ak_preamble {
    const ak_schema *schema;
    const ak_meta *meta; /* with the reserved avro.* entries; none for text */
    size_t meta_count;
} ak_preamble;

/* One thread at a time may use a source. */
typedef struct ak_source ak_source;

/* Borrows the paths, where "-" is standard input. No paths means standard input too. Each file is
 * opened when its turn comes. */
ak_status ak_source_new(const char *const *paths, size_t path_count,
                        const ak_source_options *options, ak_source **source, ak_error *error);

/* Opens the first input and reads its header, which lasts until the source is run or freed. */
ak_status ak_source_preamble(ak_source *source, ak_preamble *preamble, ak_error *error);

void ak_source_free(ak_source *source);

#ifdef __cplusplus
}
#endif
#endif
