#include "tests/library/sample.h"

#include <time.h>

const char sample_schema[] =
    "{'type':'record','name':'Sample','fields':["
    "{'name':'id','type':'long'},"
    "{'name':'text','type':'string'},"
    "{'name':'a_name_that_is_longer_than_any_one_vector','type':'boolean'},"
    "{'name':'ratio','type':'double'},"
    "{'name':'note','type':['null','string']},"
    "{'name':'suit','type':{'type':'enum','name':'Suit','symbols':['S0','S1','S2']}},"
    "{'name':'at','type':{'type':'long','logicalType':'timestamp-millis'}},"
    "{'name':'either','type':['int','long']},"
    "{'name':'tags','type':{'type':'map','values':'int'}},"
    "{'name':'parts','type':{'type':'array','items':'Sample'}}]}";

static void encode_long(sample *records, int64_t value)
{
    uint64_t code = value < 0 ? ~(2 * (uint64_t)value) : 2 * (uint64_t)value;
    for (; code > 127; code /= 128)
        ak_buffer_append_byte(&records->binary, (uint8_t)(128 + code % 128));
    ak_buffer_append_byte(&records->binary, (uint8_t)code);
}

static void add_whole(sample *records, int64_t value)
{
    append_format(&records->json, "%" PRId64, value);
    encode_long(records, value);
}

static void add_string(sample *records, rng *random)
{
    static const struct {
        const char *raw, *escaped;
    } pieces[] = {{"\"", "\\\""}, {"\\", "\\\\"}, {"\n", "\\n"}, {"\x01", "\\u0001"}, {"é", "é"},
                  {"語", "語"},   {"😀", "😀"},     {"{[", "{["},  {"]},", "]},"},      {" ", " "}};
    ak_buffer raw = {0};
    size_t rarity = 1 + rng_below(random, 40);
    ak_buffer_append_byte(&records->json, '"');
    for (size_t left = rng_below(random, rng_below(random, 4) ? 20 : 140); left; left--) {
        size_t piece = rng_below(random, rarity * AK_COUNT(pieces));
        char letter[2] = {(char)('a' + piece % 26)};
        bool plain = piece >= AK_COUNT(pieces);
        ak_buffer_append_text(&raw, plain ? letter : pieces[piece].raw);
        ak_buffer_append_text(&records->json, plain ? letter : pieces[piece].escaped);
    }
    ak_buffer_append_byte(&records->json, '"');
    encode_long(records, (int64_t)raw.size);
    ak_buffer_append(&records->binary, raw.bytes, raw.size);
    ak_buffer_clear(&raw);
}

/* An odd number of eighths is exact, and has three places at its shortest. */
static void add_double(sample *records, rng *random)
{
    double value = (double)(rng_long(random) >> 24 | 1) / 8;
    append_format(&records->json, "%.3f", value);
    ak_buffer_append(&records->binary, &value, sizeof value);
}

static void add_timestamp(sample *records, rng *random)
{
    int64_t millis = (int64_t)rng_below(random, 4000000000000);
    char text[32];
    struct tm parts;
    assert_true(strftime(text, sizeof text, "%FT%T", gmtime_r(&(time_t){millis / 1000}, &parts)));
    append_format(&records->json, "\"%s.%03dZ\"", text, (int)(millis % 1000));
    encode_long(records, millis);
}

static void add_tags(sample *records, rng *random)
{
    size_t count = rng_below(random, 4);
    if (count)
        encode_long(records, (int64_t)count);
    for (size_t i = 0; i < count; i++) {
        append_format(&records->json, "%s\"k%zu\":", i ? "," : "", i);
        encode_long(records, 2);
        append_format(&records->binary, "k%zu", i);
        add_whole(records, (int32_t)rng_long(random));
    }
    encode_long(records, 0);
}

/* Draws a boolean, symbol or branch, and encodes it. */
static size_t add_choice(sample *records, rng *random, size_t count, int64_t step)
{
    size_t choice = rng_below(random, count);
    ak_buffer_append_byte(&records->binary, (uint8_t)((int64_t)choice * step));
    return choice;
}

static void add_record(sample *records, rng *random, unsigned depth)
{
    ak_buffer *json = &records->json;
    ak_buffer_append_text(json, "{\"id\":");
    add_whole(records, rng_long(random));
    ak_buffer_append_text(json, ",\"text\":");
    add_string(records, random);
    append_format(json, ",\"a_name_that_is_longer_than_any_one_vector\":%s,\"ratio\":",
                  add_choice(records, random, 2, 1) ? "true" : "false");
    add_double(records, random);
    ak_buffer_append_text(json, ",\"note\":");
    if (add_choice(records, random, 2, 2))
        add_string(records, random);
    else
        ak_buffer_append_text(json, "null");
    append_format(json, ",\"suit\":\"S%zu\",\"at\":", add_choice(records, random, 3, 2));
    add_timestamp(records, random);
    append_format(json, ",\"either\":{\"%s\":", add_choice(records, random, 2, 2) ? "long" : "int");
    add_whole(records, (int32_t)rng_long(random));
    ak_buffer_append_text(json, "},\"tags\":{");
    add_tags(records, random);
    ak_buffer_append_text(json, "},\"parts\":[");
    size_t count = depth < 2 ? rng_below(random, 3) : 0;
    if (count)
        encode_long(records, (int64_t)count);
    for (size_t i = 0; i < count; i++) {
        ak_buffer_append_text(json, i ? "," : "");
        add_record(records, random, depth + 1);
    }
    encode_long(records, 0);
    ak_buffer_append_text(json, "]}");
}

void sample_add(sample *records, rng *random)
{
    add_record(records, random, 0);
    ak_buffer_append_byte(&records->json, '\n');
}

sample sample_of(uint64_t seed, size_t count)
{
    sample records = {0};
    rng random = {seed};
    while (count--)
        sample_add(&records, &random);
    return records;
}

static const uint8_t *after_lines(const uint8_t *in, size_t count)
{
    while (count)
        count -= *in++ == '\n';
    return in;
}

ak_view sample_lines(const sample *records, size_t skip, size_t count)
{
    const uint8_t *first = after_lines(records->json.bytes, skip);
    return ak_view_between(first, after_lines(first, count));
}

void sample_clear(sample *records)
{
    ak_buffer_clear(&records->json);
    ak_buffer_clear(&records->binary);
}
