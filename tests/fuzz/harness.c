/* libFuzzer's entry points, and what lasts for one input. */
#include "tests/fuzz/harness.h"

#include "base/utf8.h"
#include <stdio.h>
#include <stdlib.h>

enum { CHOICE_BYTES = 4 };

const ak_limits small_limits = {
    .block_bytes = 1 << 16, .schema_bytes = 1 << 15, .depth = 24, .empty_items = 200};

static uint32_t choices;
static struct {
    ak_buffer copies; /* of void * */
    ak_buffer schemas;
    ak_buffer resolvers;
} kept;

void fail_at(const char *file, int line, const char *format, ...)
{
    ak_error said;
    va_list arguments;
    va_start(arguments, format);
    ak_error_vset(&said, AK_BAD_DATA, format, arguments);
    va_end(arguments);
    (void)fprintf(stderr, "FAULT %s:%d: %s\n", file, line, said.message);
    abort();
}

/* From a little before `at`. */
static ak_error near(ak_view text, size_t at)
{
    size_t start = at - ak_min(at, 80);
    return ak_printable((ak_view){text.bytes + start, ak_min(text.size - start, 200)});
}

void check_same(ak_view a, ak_view b, const char *file, int line)
{
    if (ak_view_equal(a, b))
        return;
    size_t at = 0;
    while (at < a.size && at < b.size && a.bytes[at] == b.bytes[at])
        at++;
    fail_at(file, line, "at byte %zu, <<%s>> is not <<%s>>", at, near(a, at).message,
            near(b, at).message);
}

bool accepted(ak_status status, const ak_error *error)
{
    if (!status)
        return true;
    const char *message = error->message;
    CHECK(status == error->status && status <= AK_IO_FAILED && *message, "status %d: %s", status,
          message);
    for (const char *it = message; *it; it++)
        CHECK((uint8_t)*it >= ' ' && *it != 0x7f, "a control character in: %s", message);
    CHECK(ak_utf8_valid(keep_bytes(ak_view_of(message))), "invalid UTF-8 in: %s", message);
    return false;
}

/* Digits that have been used come round again, so that choices never run out. */
unsigned choose(unsigned count)
{
    unsigned choice = choices % count;
    choices = choices / count + choice * (UINT32_MAX / count);
    return choice;
}

static void *keep(ak_buffer *list, void *object)
{
    ak_buffer_append(list, (const void *)&object, sizeof object);
    return object;
}

ak_view keep_bytes(ak_view bytes)
{
    uint8_t *copy = keep(&kept.copies, calloc(1, bytes.size + AK_PADDING));
    if (bytes.size)
        memcpy(copy, bytes.bytes, bytes.size);
    return (ak_view){copy, bytes.size};
}

const ak_schema *keep_schema(ak_schema *schema)
{
    return keep(&kept.schemas, schema);
}

ak_resolver *new_resolver(ak_resolver_options options)
{
    ak_resolver *resolver;
    ak_error error;
    options.limits = small_limits;
    CHECK_OK(ak_resolver_new(&options, &resolver, &error), error);
    return keep(&kept.resolvers, resolver);
}

const ak_schema *schema_of(ak_view text, ak_strictness strictness)
{
    ak_schema *schema;
    ak_error error;
    return accepted(ak_schema_parse(text, strictness, &small_limits, &schema, &error), &error)
               ? keep_schema(schema)
               : NULL;
}

static void release_kept(void)
{
    for (size_t i = 0; i < AK_ITEM_COUNT(kept.resolvers, void *); i++)
        ak_resolver_free(AK_ITEMS(kept.resolvers, void *)[i]);
    for (size_t i = 0; i < AK_ITEM_COUNT(kept.schemas, void *); i++)
        ak_schema_free(AK_ITEMS(kept.schemas, void *)[i]);
    for (size_t i = 0; i < AK_ITEM_COUNT(kept.copies, void *); i++)
        free(AK_ITEMS(kept.copies, void *)[i]);
    kept.resolvers.size = kept.schemas.size = kept.copies.size = 0;
}

/* Returns how many parts there are. */
static size_t split(const uint8_t *data, size_t size, ak_view parts[MOST_PARTS])
{
    const uint8_t *end = data + size;
    const uint8_t *at = data + CHOICE_BYTES;
    for (size_t count = 1;; count++) {
        const uint8_t *mark = memmem(at, (size_t)(end - at), PART_MARK, strlen(PART_MARK));
        parts[count - 1] = ak_view_between(at, mark ? mark : end);
        if (!mark || count == MOST_PARTS)
            return count;
        at = mark + strlen(PART_MARK);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < CHOICE_BYTES)
        return 0;
    ak_view parts[MOST_PARTS] = {0};
    split(data, size, parts);
    for (size_t i = 0; i < MOST_PARTS; i++)
        parts[i] = keep_bytes(parts[i]);
    choices = ak_load32(data);
    use_machine((machine){0});
    fuzz(parts);
    release_kept();
    return 0;
}

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

/* Changes the choices or one part, and mostly the first: a change to a schema usually breaks it,
 * and then nothing else is tried. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    if (size < CHOICE_BYTES)
        return LLVMFuzzerMutate(data, size, most);
    unsigned roll = seed % 8;
    seed /= 8;
    if (roll == 0) {
        data[seed % CHOICE_BYTES] = (uint8_t)(seed / CHOICE_BYTES);
        return size;
    }
    ak_view parts[MOST_PARTS];
    size_t count = split(data, size, parts);
    ak_view part = parts[roll < 3 ? seed % count : 0];
    size_t start = (size_t)(part.bytes - data);
    size_t tail = size - start - part.size;
    if (start + tail >= most || size > most)
        return ak_min(size, most);
    memmove(data + most - tail, data + size - tail, tail);
    size_t end = start + LLVMFuzzerMutate(data + start, part.size, most - tail - start);
    memmove(data + end, data + most - tail, tail);
    return end + tail;
}
