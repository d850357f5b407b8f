/* JSON records, their schema or none to infer one, and a reader's schema. */
#include "tests/fuzz/harness.h"

void fuzz(const ak_view parts[MOST_PARTS])
{
    conversion job = {.from.format = choose(2) ? AK_FORMAT_AVRO_JSON : AK_FORMAT_JSON};
    job.from.style = choose_style();
    job.infers = choose(4) == 3 || !parts[1].size;
    job.rejects = choose(2);
    job.how.reader_schema = choose_reader(parts[2]);
    job.from.unknown = choose(2) ? AK_UNKNOWN_DROP : AK_UNKNOWN_ERROR;
    if (job.infers || (job.from.schema = schema_of(parts[1], AK_LENIENT)))
        check_input(job, parts[0]);
}
