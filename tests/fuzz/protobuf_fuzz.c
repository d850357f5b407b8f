/* Protobuf's wire format, a descriptor set, and the name of a message in it. */
#include "tests/fuzz/harness.h"

void fuzz(const ak_view parts[MOST_PARTS])
{
    ak_protobuf_options options = {.descriptor_set = set_file(1, parts[1]),
                                   .message = (const char *)parts[2].bytes};
    conversion job = {.from.format = AK_FORMAT_PROTOBUF};
    job.from.framing.kind = choose(2) ? AK_FRAMING_VARINT : AK_FRAMING_NONE;
    job.from.unknown = options.unknown = (ak_unknown)choose(3);
    options.timestamps = (ak_timestamps)choose(4);
    options.recursion_as_bytes = choose(2);
    job.rejects = choose(2);
    job.from.resolver = new_resolver((ak_resolver_options){.protobuf = options});
    records all = check_input(job, parts[0]);
    if (!all.schema)
        return;

    /* What the attributes rebuild, the descriptors read as the same records. */
    conversion back = from_framed(all.schema);
    back.to = AK_FORMAT_PROTOBUF;
    outcome written = convert(back, all.framed);
    CHECK(!written.status || written.status == AK_OVER_LIMIT, "%s", written.error.message);
    job.from.framing = back.from.framing;
    job.rejects = false;
    if (!written.status)
        check_reads_back(job, written.output, &all);
}
