/* Messages in an envelope and a framing, their schema, the text of a delimiter, and a reader's
 * schema. */
#include "tests/fuzz/harness.h"

/* One message alone must come out as it does from a stream. */
static void check_deserializer(conversion job, ak_view message)
{
    ak_deserializer *deserializer;
    const ak_record *record;
    ak_error error;
    job.from.limits = small_limits;
    job.from.framing = (ak_framing){0};
    CHECK_OK(ak_deserializer_new(&job.from, job.how.reader_schema, &deserializer, &error), error);
    if (accepted(ak_deserialize(deserializer, message, &record, &error), &error) && message.size) {
        records all = read_records(job, message);
        /* A stream may be gzipped. */
        if (!all.status && all.count == 1)
            CHECK_SAME(record->bytes, ak_view_between(all.framed.bytes + sizeof(uint32_t),
                                                      all.framed.bytes + all.framed.size));
    }
    ak_deserializer_free(deserializer);
}

void fuzz(const ak_view parts[MOST_PARTS])
{
    static const ak_format envelopes[] = {AK_FORMAT_SOE, AK_FORMAT_CONFLUENT, AK_FORMAT_RAW,
                                          AK_FORMAT_UNKNOWN};
    conversion job = {.from.format = CHOOSE(envelopes)};
    ak_framing *framing = &job.from.framing;
    ak_error error;
    framing->kind = (ak_framing_kind)choose(AK_FRAMING_DELIMITER + 1);
    if (framing->kind == AK_FRAMING_DELIMITER &&
        !accepted(ak_framing_parse((const char *)parts[2].bytes, framing, &error), &error))
        return;
    if (!(job.from.schema = schema_of(parts[1], AK_LENIENT)))
        return;
    job.rejects = choose(2);
    job.how.reader_schema = choose_reader(parts[3]);
    job.from.skip_tombstones = choose(2);
    if (framing->kind == AK_FRAMING_DEFAULT && job.from.format)
        check_deserializer(job, parts[0]);
    else
        check_input(job, parts[0]);
}
