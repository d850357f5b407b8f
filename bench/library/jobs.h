/* The same jobs through avrokit and through avro-c's generic values. A failure ends the program. */
#ifndef BENCH_JOBS_H
#define BENCH_JOBS_H

#include <avrokit/avro_c.h>

/* Records in a program's own memory, which writing goes round and round. */
typedef struct item {
    ak_kind kind;
    int branch; /* or -1 outside a union */
    char *key;
    int64_t integer;
    double real;
    char *text;
    size_t size;
    struct item *items;
    size_t count;
} item;

enum { SAMPLE_RECORDS = 1000 };

typedef struct sample {
    ak_schema *schema;
    item records[SAMPLE_RECORDS];
    size_t count;
    size_t most_values; /* in one record */
} sample;

extern ak_error error;

void must(ak_status status);
void *allocate(size_t count, size_t size);
void load_sample(const char *path, sample *loaded);
void clear_sample(sample *loaded);

/* Reading gives a sum over every value, on which both must agree. */
uint64_t read_with_avrokit(const char *path);
uint64_t read_with_avro_c(const char *path);
/* An uncompressed container, to standard output. */
void write_with_avrokit(const sample *records, size_t count);
void write_with_avro_c(const sample *records, size_t count);
/* Single-object messages, which are decoded too if asked. */
uint64_t serialize_with_avrokit(const sample *records, size_t count, bool decode);

static inline uint64_t sum_of_bytes(const void *bytes, size_t size)
{
    return size ? size + *(const unsigned char *)bytes : 0;
}

static inline uint64_t sum_of_real(double real)
{
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    return bits;
}

#endif
