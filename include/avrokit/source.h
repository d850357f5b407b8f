/* Sources: the records of some files, in order, as one stream. */
#ifndef AVROKIT_SOURCE_H
#define AVROKIT_SOURCE_H

#include <avrokit/framing.h>
#include <avrokit/resolver.h>
#include <avrokit/text.h>

AK_BEGIN_API

typedef enum ak_format {
    AK_FORMAT_UNKNOWN,
    AK_FORMAT_OCF,       /* a container file */
    AK_FORMAT_JSON,      /* plain JSON, for jq and people */
    AK_FORMAT_AVRO_JSON, /* the specification's JSON encoding */
    AK_FORMAT_CSV,       /* safe to open in a spreadsheet */
    AK_FORMAT_CSV_EXACT, /* with no guard against formulas, for database loaders */
    AK_FORMAT_TSV,
    AK_FORMAT_TABLE,     /* for people; it cannot be read */
    AK_FORMAT_SCHEMA,    /* a schema file, which has a preamble and no records */
    AK_FORMAT_SOE,       /* single-object messages */
    AK_FORMAT_CONFLUENT, /* messages that name their schema by a registry's id */
    AK_FORMAT_RAW,       /* messages that are a record and nothing else */
    AK_FORMAT_PROTOBUF   /* the same in Protobuf, as the resolver describes them */
} ak_format;

static inline bool ak_format_is_messages(ak_format format)
{
    return format >= AK_FORMAT_SOE;
}

static inline bool ak_format_is_csv(ak_format format)
{
    return format >= AK_FORMAT_CSV && format <= AK_FORMAT_TSV;
}

/* The Kth of N parts of each container, from 1. Together the parts have each record once. */
typedef struct ak_split {
    uint64_t part;
    uint64_t parts; /* 0 for no split */
} ak_split;

/* Zeroed, it reads container files. Any input may be gzipped. */
typedef struct ak_source_options {
    ak_format format;   /* AK_FORMAT_UNKNOWN: told by each input's first bytes */
    ak_format fallback; /* for an input that they say nothing of; if unknown too, an error */
    ak_framing framing;
    /* For inputs that carry none. With no registry, it also stands for the first id in Confluent
     * messages. Borrowed. */
    const ak_schema *schema;
    /* Finds the schemas of messages. If NULL, only `schema` is known. Borrowed. */
    ak_resolver *resolver;
    bool skip_tombstones;
    ak_split split;
    ak_text_style style;
    const char *encoding; /* of text, as iconv names it. NULL: UTF-8, or UTF-16 with its mark */
    ak_csv_style csv;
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
    const ak_schema *schema; /* NULL where each message names its own */
    const ak_meta *meta;     /* with the reserved avro.* entries; none for text */
    size_t meta_count;
} ak_preamble;

/* One thread at a time may use a source. */
typedef struct ak_source ak_source;

/* Borrows the paths, which may be HTTP or HTTPS URLs, and where "-" is standard input. No paths
 * means standard input too. Each file is opened when its turn comes. */
ak_status ak_source_new(const char *const *paths, size_t path_count,
                        const ak_source_options *options, ak_source **source, ak_error *error);

/* Opens the first input and reads its header, which lasts until the source is run or freed. */
ak_status ak_source_preamble(ak_source *source, ak_preamble *preamble, ak_error *error);

typedef ak_status ak_schema_visitor(void *context, uint64_t fingerprint, const ak_schema *schema,
                                    ak_error *error);

/* Visits the schema of a source's one input, or else reads its messages and visits each schema that
 * they name, once. With `fingerprints_only`, a schema that need not be found is NULL. */
ak_status ak_source_list_schemas(ak_source *source, bool fingerprints_only,
                                 ak_schema_visitor *visit, void *context, ak_error *error);

void ak_source_free(ak_source *source);

AK_END_API
#endif
