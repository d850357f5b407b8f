#include "tests/library/support.h"

#include <ftw.h>
#include <limits.h>
#include <stdatomic.h>
#include <unistd.h>

static char scratch[PATH_MAX];
static bool vectors_wanted = true;
static atomic_uint times_asked;

void fail_at(const char *file, int line, const char *format, ...)
{
    char message[2 * AK_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    _assert_true(false, message, file, line);
    abort();
}

void check_same(ak_view actual, ak_view expected, const char *file, int line)
{
    if (ak_view_equal(actual, expected))
        return;
    size_t at = 0;
    while (at < ak_min(actual.size, expected.size) && actual.bytes[at] == expected.bytes[at])
        at++;
    size_t from = at - ak_min(at, 30);
    fail_at(file, line, "differs at byte %zu: got %s, expected %s", at,
            ak_excerpt_of((ak_view){actual.bytes + from, actual.size - from}).text,
            ak_excerpt_of((ak_view){expected.bytes + from, expected.size - from}).text);
}

int enter_scratch(void **state)
{
    (void)state;
    const char *parent = getenv("TMPDIR");
    FORMAT(scratch, "%s/avrokit-test-XXXXXX", parent && *parent == '/' ? parent : "/tmp");
    return mkdtemp(scratch) ? chdir(scratch) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int leave_scratch(void **state)
{
    (void)state;
    return nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

void write_file(const char *path, ak_view content)
{
    FILE *file = fopen(path, "wb");
    CHECK(file, "cannot create %s", path);
    if (content.size)
        assert_int_equal(fwrite(content.bytes, 1, content.size, file), content.size);
    assert_int_equal(fclose(file), 0);
}

ak_buffer read_file(const char *path)
{
    enum { STEP = 1 << 16 };
    ak_buffer content = {0};
    FILE *file = fopen(path, "rb");
    CHECK(file, "cannot open %s", path);
    for (size_t more = 1; more; content.size += more) {
        assert_true(ak_buffer_reserve(&content, STEP));
        more = fread(ak_buffer_end(&content), 1, STEP, file);
    }
    assert_int_equal(fclose(file), 0);
    return content;
}

void check_file(const char *path, ak_view expected)
{
    ak_buffer content = read_file(path);
    CHECK_SAME(ak_buffer_view(&content), expected);
    ak_buffer_clear(&content);
}

/* SplitMix64. */
uint64_t rng_next(rng *random)
{
    uint64_t bits = random->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

size_t rng_below(rng *random, size_t bound)
{
    return (size_t)((ak_uint128)rng_next(random) * bound >> 64);
}

int64_t rng_long(rng *random)
{
    size_t shift = rng_below(random, 64);
    return (int64_t)rng_next(random) >> shift;
}

void rng_fill(rng *random, uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)rng_next(random);
}

ak_view format_into(char *text, size_t room, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf(text, room, format, arguments);
    va_end(arguments);
    CHECK((size_t)size < room, "no room for %s", format);
    return (ak_view){(const uint8_t *)text, (size_t)size};
}

void append_format(ak_buffer *buffer, const char *format, ...)
{
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    CHECK((size_t)size < sizeof text, "no room for %s", format);
    ak_buffer_append(buffer, text, (size_t)size);
}

ak_buffer json_of(const char *text)
{
    ak_buffer json = {0};
    assert_true(ak_buffer_reserve(&json, strlen(text)));
    for (; *text; text++)
        ak_buffer_append_byte(&json, *text == '\'' ? '"' : (uint8_t)*text);
    return json;
}

ak_status try_schema(const char *text, ak_strictness strictness, ak_schema **schema,
                     ak_error *error)
{
    ak_buffer json = json_of(text);
    ak_status status = ak_schema_parse(ak_buffer_view(&json), strictness, NULL, schema, error);
    ak_buffer_clear(&json);
    return status;
}

ak_schema *schema_of(const char *text)
{
    ak_schema *schema;
    ak_error error;
    CHECK(try_schema(text, AK_STRICT, &schema, &error) == AK_OK, "%s: %s", text, error.message);
    return schema;
}

static ak_status convert(conversion *run, const char *from, const char *to, bool packs)
{
    ak_output *output;
    ak_source *source;
    ak_sink *sink = NULL;
    ak_error error;
    CHECK_OK(ak_output_open(to, &output, &error), error);
    CHECK_OK(ak_source_new(&from, 1, &run->source, &source, &error), error);
    ak_status status = packs ? ak_sink_new_container(output, &run->container, &sink, &run->error)
                             : ak_sink_new_json(output, &run->json, &sink, &run->error);
    if (!status)
        status = ak_pipeline_run(source, sink, &run->pipeline, &run->report, &run->error);
    CHECK_OK(ak_output_commit(output, &error), error);
    ak_sink_free(sink);
    ak_source_free(source);
    ak_output_free(output);
    return status;
}

ak_status run_pack(conversion *run, const char *from, const char *to)
{
    run->source.fallback = AK_FORMAT_JSON;
    return convert(run, from, to, true);
}

ak_status run_cat(conversion *run, const char *from, const char *to)
{
    return convert(run, from, to, false);
}

#ifdef __x86_64__
/* The linker's --wrap sends the library's calls here. */
bool library_has_avx2(void) __asm__("__real_ak_cpu_has_avx2");
bool chosen_avx2(void) __asm__("__wrap_ak_cpu_has_avx2");

bool chosen_avx2(void)
{
    times_asked++;
    return vectors_wanted && library_has_avx2();
}
#else
static bool library_has_avx2(void)
{
    return false;
}
#endif

bool has_vectors(void)
{
    return library_has_avx2();
}

void need_vectors(void)
{
    if (!has_vectors())
        skip();
}

unsigned use_vectors(bool wanted)
{
    vectors_wanted = wanted;
    return times_asked;
}
