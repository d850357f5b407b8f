/* Records and messages need no memory once warm, and messages outlive a lack of it. */
#include "tests/library/values.h"

static size_t allocations;
static size_t failing; /* the number of the one that fails, or 0 */

/* The linker's --wrap sends the library's calls here. */
void *real_malloc(size_t size) __asm__("__real_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__real_calloc");
void *real_realloc(void *old, size_t size) __asm__("__real_realloc");
void *counted_malloc(size_t size) __asm__("__wrap_malloc");
void *counted_calloc(size_t count, size_t size) __asm__("__wrap_calloc");
void *counted_realloc(void *old, size_t size) __asm__("__wrap_realloc");

void *counted_malloc(size_t size)
{
    return ++allocations == failing ? NULL : real_malloc(size);
}

void *counted_calloc(size_t count, size_t size)
{
    return ++allocations == failing ? NULL : real_calloc(count, size);
}

void *counted_realloc(void *old, size_t size)
{
    return ++allocations == failing ? NULL : real_realloc(old, size);
}

static const char schema_text[] =
    "{'type':'record','name':'R','fields':[{'name':'id','type':['null','long','string']},"
    "{'name':'day','type':{'type':'int','logicalType':'date'}},"
    "{'name':'tags','type':{'type':'map','values':'string'}}]}";

/* With its fields out of order, text to parse, and enough keys to need a table. */
static ak_value busy_record(void)
{
    static const char letters[] = "abcdefghijkl";
    static ak_value tags[sizeof letters];
    static ak_value fields[3];
    for (size_t i = 0; i < AK_COUNT(tags); i++)
        tags[i] = ak_named(letters + i, ak_string(letters));
    fields[0] = ak_named("tags", ak_map_of(tags, AK_COUNT(tags)));
    fields[1] = ak_named("day", ak_string("2024-02-29"));
    fields[2] = ak_named("id", ak_long(7));
    return ak_record_of(fields, 3);
}

TEST(messages_allocate_nothing_once_warm)
{
    for (ak_format format = AK_FORMAT_SOE; format <= AK_FORMAT_RAW; format++) {
        coder it = coder_with(schema_text, (ak_source_options){.format = format});
        for (int i = 0; i < 100; i++) {
            allocations = 0;
            const ak_record *record = decoded(&it, encoded(&it, busy_record()));
            assert_int_equal(long_of(ak_get(&record->value, "id")), 7);
            CHECK((allocations > 0) == (i == 0), "%zu in round %d", allocations, i);
        }
        coder_clear(&it);
    }
}

TEST(records_allocate_nothing_once_warm)
{
    enum { WARM = 10000 };
    ak_schema *schema = schema_of(schema_text);
    file_writer out = open_writer("out", schema, (ak_container_options){.codec = "null"});
    for (int round = 0; round < 2; round++) {
        allocations = 0;
        for (int i = 0; i < WARM; i++)
            put_value(&out, busy_record());
        CHECK((allocations > 0) == (round == 0), "%zu in writing round %d", allocations, round);
    }
    close_writer(&out);
    file_reader in;
    open_reader(&in, "out", (ak_source_options){0}, NULL);
    for (int round = 0; round < 2; round++) {
        allocations = 0;
        for (int i = 0; i < WARM; i++)
            assert_non_null(next_record(&in));
        CHECK((allocations > 0) == (round == 0), "%zu in reading round %d", allocations, round);
    }
    close_reader(&in);
    ak_schema_free(schema);
}

TEST(a_failed_allocation_costs_one_message)
{
    bool failed = true;
    for (size_t doomed = 1; failed; doomed++) {
        coder it = coder_of(schema_text);
        ak_value value = busy_record();
        ak_view message;
        allocations = 0;
        failing = doomed;
        ak_status status = ak_serialize(it.serializer, &value, &message, &it.error);
        status = status ? status : try_decode(&it, message);
        failed = allocations >= doomed;
        failing = 0;
        CHECK(status == (failed ? AK_NO_MEMORY : AK_OK), "allocation %zu gave %d", doomed, status);
        assert_int_equal(long_of(ak_get(&decoded(&it, encoded(&it, value))->value, "id")), 7);
        coder_clear(&it);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(messages_allocate_nothing_once_warm),
        cmocka_unit_test(records_allocate_nothing_once_warm),
        cmocka_unit_test(a_failed_allocation_costs_one_message),
    };
    return RUN_TESTS(tests);
}
