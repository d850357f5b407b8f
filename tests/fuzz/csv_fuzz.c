/* CSV or TSV, its schema or none to infer one, and a reader's schema. */
#include "tests/fuzz/harness.h"

void fuzz(const ak_view parts[MOST_PARTS])
{
    static const ak_format formats[] = {AK_FORMAT_CSV, AK_FORMAT_TSV, AK_FORMAT_CSV_EXACT,
                                        AK_FORMAT_CSV};
    static const char marks[] = {0, 0, '.', ','};
    conversion job = {.from.format = CHOOSE(formats)};
    job.from.style = choose_style();
    job.infers = choose(4) == 3 || !parts[1].size;
    job.rejects = choose(2);
    job.how.reader_schema = choose_reader(parts[2]);
    job.from.unknown = choose(2) ? AK_UNKNOWN_DROP : AK_UNKNOWN_ERROR;
    job.from.csv.dates = (ak_date_format)choose(AK_DATES_EPOCH + 1);
    job.from.csv.decimal_mark = CHOOSE(marks);
    if (!job.infers && !(job.from.schema = schema_of(parts[1], AK_LENIENT)))
        return;
    /* A pipe may show too few rows to settle the same delimiter, so nothing is compared. */
    if (!job.infers && choose(8) == 7) {
        use_machine((machine){.trickle = 1 + parts[0].size / 16});
        read_records(job, parts[0]);
    } else {
        check_input(job, parts[0]);
    }
}
