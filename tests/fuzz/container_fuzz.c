/* A container file to read, split, inspect and repair, and a reader's schema. */
#include "tests/fuzz/harness.h"

#include <inttypes.h>

static ak_status on_damage(void *context, const char *name, const ak_damage *damage,
                           ak_error *error)
{
    (void)context, (void)name, (void)error;
    CHECK(damage->start <= damage->end, "a range that ends before it starts: %s", damage->cause);
    return AK_OK;
}

static ak_status on_file(void *context, const ak_summary *summary, ak_error *error)
{
    (void)error;
    *(ak_summary *)context = *summary;
    return AK_OK;
}

static void check_repair(ak_view file)
{
    ak_summary found = {0};
    ak_inspector inspector = {on_damage, on_file, &found};
    conversion job = {.from.format = AK_FORMAT_OCF, .how.inspector = &inspector};
    job.to = AK_FORMAT_OCF;
    /* A pipe cannot go back, and so may save less. */
    use_machine((machine){.portable = choose(2), .trickle = choose(2) ? 1 + file.size / 16 : 0});
    outcome repaired = convert(job, file);
    if (repaired.status)
        return;
    uint64_t saved = found.records;
    if (!found.damaged_ranges) {
        records all = read_records((conversion){.from = job.from}, file);
        CHECK(all.status == AK_OVER_LIMIT || (!all.status && all.count == saved),
              "no damage was found, but: %s", all.error.message);
    }
    if (saved) {
        outcome again = convert(job, repaired.output);
        CHECK(!again.status && !found.damaged_ranges && found.records == saved,
              "%" PRIu64 " of %" PRIu64 " repaired records are sound: %s", found.records, saved,
              again.error.message);
    }
}

/* A sync marker inside a block can mislead a split, so the parts need not add up. */
static void try_split(ak_view file)
{
    conversion job = {.from = {AK_FORMAT_OCF, .split = {1 + choose(3), 3}}, .to = AK_FORMAT_JSON};
    convert_twice(job, file);
}

static void check_reading(ak_view file, ak_view reader)
{
    conversion job = {.from.format = choose(2) ? AK_FORMAT_UNKNOWN : AK_FORMAT_OCF};
    job.from.style = choose_style();
    job.how.skip = choose(2);
    job.how.limit = job.how.has_limit = choose(4) == 3;
    job.how.reader_schema = choose_reader(reader);
    job.rejects = job.how.reader_schema && choose(2);
    check_input(job, file);
}

void fuzz(const ak_view parts[MOST_PARTS])
{
    unsigned way = choose(4);
    if (way == 0)
        try_split(parts[0]);
    else if (way == 1)
        check_repair(parts[0]);
    else
        check_reading(parts[0], parts[1]);
}
