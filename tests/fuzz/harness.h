/* What the fuzz targets share. Each NAME_fuzz.c defines `fuzz`, and aborts on a fault.
 *
 * An input is four bytes of choices, and then parts with PART_MARK between them. The first part is
 * what the target parses, and the others are what that needs, such as a schema. seeds.py writes
 * this format too. Whatever these calls return lasts until the input is done with. */
#ifndef TESTS_FUZZ_HARNESS_H
#define TESTS_FUZZ_HARNESS_H

#include "base/buffer.h"
#include <avrokit/avrokit.h>

#define PART_MARK "\n%part%\n"
enum { MOST_PARTS = 8 };

/* Each part has a NUL after it, and then just the padding that the library counts on. */
void fuzz(const ak_view parts[MOST_PARTS]);

/* harness.c */

/* Small, so that inputs reach them. */
extern const ak_limits small_limits;

#define CHECK(condition, ...) ((condition) ? (void)0 : fail_at(__FILE__, __LINE__, __VA_ARGS__))
#define CHECK_OK(call, error) CHECK((call) == AK_OK, "%s: %s", #call, (error).message)
#define CHECK_SAME(a, b) check_same(a, b, __FILE__, __LINE__)
_Noreturn void fail_at(const char *file, int line, const char *format, ...) AK_PRINTF(3);
void check_same(ak_view a, ak_view b, const char *file, int line);
/* Whether a call succeeded. If not, it must blame its input, in a message that is safe to show. */
bool accepted(ak_status status, const ak_error *error);

/* The input's next choice, below `count`. The first few are the digits of its first byte, and so
 * on: seeds.py relies on their order. */
unsigned choose(unsigned count);
#define CHOOSE(array) ((array)[choose(AK_COUNT(array))])

ak_view keep_bytes(ak_view bytes);
const ak_schema *keep_schema(ak_schema *schema);
ak_resolver *new_resolver(ak_resolver_options options);
/* NULL if it is refused. */
const ak_schema *schema_of(ak_view text, ak_strictness strictness);

/* doubles.c: files, outputs and the choice of kernels, replaced at link time. Nothing can reach
 * another file, a program or the network. */

#define WRAPS(name) __asm__("__wrap_" #name)

typedef struct machine {
    bool portable;
    size_t trickle;  /* if set, files are pipes that give this many bytes at a time */
    uint8_t padding; /* what follows the bytes that are read */
} machine;

void use_machine(machine wanted);
/* The files are named "a" to "h". Returns the name. */
const char *set_file(size_t number, ak_view content);
/* There are two outputs. Taking what was written to one empties it. */
ak_output *output(size_t number);
ak_view take_output(size_t number);

/* conversions.c */

typedef struct conversion {
    ak_source_options from;
    ak_pipeline_options how;
    bool cramped; /* limits that nearly any input is close to */
    bool infers;
    bool rejects;
    ak_format to; /* messages are framed as len32; unknown only counts */
    bool pretty;
} conversion;

typedef struct outcome {
    ak_status status;
    ak_error error;
    ak_report report;
    ak_view output;
    ak_view rejects;
} outcome;

/* What the field reader gave before it ended or failed. */
typedef struct records {
    ak_status status;
    ak_error error;
    uint64_t count;
    const ak_schema *schema; /* of the first; the rest of this is about the records that have it */
    ak_view framed;          /* as len32 */
    ak_view values;          /* as text that is the same however they were encoded */
    /* A map repeats a key, or a value breaks its logical type. Those are printed, and not parsed.
     */
    bool irregular;
} records;

ak_text_style choose_style(void);
/* A reader's schema, or more often NULL. */
const ak_schema *choose_reader(ak_view text);
outcome convert(conversion job, ak_view input);
/* The same, with both kinds of kernel, and perhaps through a pipe. The outcomes must agree. */
outcome convert_twice(conversion job, ak_view input);
records read_records(conversion job, ak_view input);
/* Reads what `records.framed` holds. */
conversion from_framed(const ak_schema *schema);
void check_reads_back(conversion job, ak_view written, const records *given);
/* Writes them in a chosen format, and reads back the same values. */
void check_round_trip(const records *given);
/* All of the above. */
records check_input(conversion job, ak_view input);

/* schemas.c */

/* Prints it in every notation, and parses back those that can be. */
void check_schema(const ak_schema *schema);
/* Loads the first part as a file of that name, which may import the others. */
void check_schema_file(const char *name, const ak_view parts[MOST_PARTS]);

#endif
