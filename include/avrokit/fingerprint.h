/* Parsing Canonical Form and its digests. A fingerprint ignores logical types, so two schemas can
 * share one and still mean different things: see ak_schema_check_alike. */
#ifndef AVROKIT_FINGERPRINT_H
#define AVROKIT_FINGERPRINT_H

#include <avrokit/schema.h>

AK_BEGIN_API

typedef enum ak_algorithm { AK_RABIN, AK_MD5, AK_SHA256 } ak_algorithm;

typedef struct ak_digest {
    unsigned char bytes[32]; /* Rabin's in wire order, which is little-endian */
    size_t size;
} ak_digest;

/* The caller frees `*text` with free(). */
ak_status ak_schema_canonical(const ak_schema *schema, char **text, ak_error *error);
ak_status ak_schema_digest(const ak_schema *schema, ak_algorithm algorithm, ak_digest *digest,
                           ak_error *error);
/* The 64-bit Rabin fingerprint that single-object messages carry. */
ak_status ak_schema_fingerprint(const ak_schema *schema, uint64_t *fingerprint, ak_error *error);

/* Sixteen hexadecimal digits in wire order, as Java and fastavro print them. */
typedef struct ak_fingerprint_text {
    char text[17];
} ak_fingerprint_text;

ak_fingerprint_text ak_fingerprint_format(uint64_t fingerprint);
bool ak_fingerprint_parse(const char *text, uint64_t *fingerprint);

/* What names a schema in a registry: a number, or a GUID. Zeroed, it names none. */
typedef struct ak_schema_id {
    unsigned char bytes[16]; /* as on the wire */
    size_t size;             /* 4 or 16 */
} ak_schema_id;

bool ak_schema_id_parse(const char *text, ak_schema_id *id);

typedef struct ak_schema_id_text {
    char text[40];
} ak_schema_id_text;

ak_schema_id_text ak_schema_id_format(const ak_schema_id *id);

AK_END_API
#endif
