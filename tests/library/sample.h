/* Seeded records of one schema with most kinds of type, made without the code under test. */
#ifndef TESTS_SAMPLE_H
#define TESTS_SAMPLE_H

#include "tests/library/support.h"

extern const char sample_schema[];

/* The same records twice. */
typedef struct sample {
    ak_buffer json;   /* a line each, as the printer spells them */
    ak_buffer binary; /* back to back */
} sample;

void sample_add(sample *records, rng *random);
sample sample_of(uint64_t seed, size_t count);
/* The JSON of `count` records, after the first `skip`. */
ak_view sample_lines(const sample *records, size_t skip, size_t count);
void sample_clear(sample *records);

#endif
