/* What the library's tests share. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include "base/buffer.h"
#include <avrokit/avrokit.h>
#include <inttypes.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))
#define RUN_TESTS(tests) cmocka_run_group_tests(tests, enter_scratch, leave_scratch)

/* For seeded loops, where a failure is of no use unless it shows the value. */
#define CHECK(condition, ...) ((condition) ? (void)0 : fail_at(__FILE__, __LINE__, __VA_ARGS__))
#define CHECK_OK(call, error) CHECK((call) == AK_OK, "%s", (error).message)
#define CHECK_HAS(text, part) CHECK(strstr(text, part), "\"%s\" lacks \"%s\"", text, part)
#define CHECK_SAME(actual, expected) check_same(actual, expected, __FILE__, __LINE__)

_Noreturn void fail_at(const char *file, int line, const char *format, ...) AK_PRINTF(3);
void check_same(ak_view actual, ak_view expected, const char *file, int line);

/* Each program runs in an empty directory of its own, so tests name their files freely. */
int enter_scratch(void **state);
int leave_scratch(void **state);
void write_file(const char *path, ak_view content);
ak_buffer read_file(const char *path);
void check_file(const char *path, ak_view expected);

/* The same numbers on every machine. */
typedef struct rng {
    uint64_t state;
} rng;

uint64_t rng_next(rng *random);
size_t rng_below(rng *random, size_t bound);
/* Every width is as likely as any other. */
int64_t rng_long(rng *random);
void rng_fill(rng *random, uint8_t *bytes, size_t size);

/* snprintf that must fit. Returns the text. */
ak_view format_into(char *text, size_t room, const char *format, ...) AK_PRINTF(3);
#define FORMAT(array, ...) format_into(array, sizeof(array), __VA_ARGS__)
void append_format(ak_buffer *buffer, const char *format, ...) AK_PRINTF(2);

/* Apostrophes stand for quotes, to keep JSON readable in C. */
ak_buffer json_of(const char *text);
ak_status try_schema(const char *text, ak_strictness strictness, ak_schema **schema,
                     ak_error *error);
ak_schema *schema_of(const char *text);

/* One run of the pipeline from file to file. As on a stream, output before a failure is kept. */
typedef struct conversion {
    ak_source_options source;
    ak_pipeline_options pipeline;
    ak_container_options container;
    ak_json_options json;
    ak_report report;
    ak_error error;
} conversion;

ak_status run_pack(conversion *run, const char *from, const char *to);
ak_status run_cat(conversion *run, const char *from, const char *to);

/* Skips the test on a machine that has only the portable kernels. */
void need_vectors(void);
bool has_vectors(void);
/* Chooses the library's kernels from now on, and returns how often it has asked so far. */
unsigned use_vectors(bool wanted);

/* Counts 0 for the portable kernels, and then 1 for the vector ones if the machine has them. */
#define EACH_KERNEL(it) for (int(it) = 0; use_vectors(it), (it) <= has_vectors(); (it)++)

#endif
