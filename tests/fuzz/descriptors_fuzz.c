/* A descriptor set, the name of a message in it, and such a message. */
#include "tests/fuzz/harness.h"

void fuzz(const ak_view parts[MOST_PARTS])
{
    ak_protobuf_options options = {.descriptor_set = set_file(1, parts[0])};
    options.message = choose(4) < 3 ? (const char *)parts[1].bytes : NULL;
    options.unknown = (ak_unknown)choose(3);
    options.timestamps = (ak_timestamps)choose(4);
    options.recursion_as_bytes = choose(2);
    conversion job = {
        .from = {AK_FORMAT_PROTOBUF, .framing.kind = AK_FRAMING_NONE, .unknown = options.unknown}};
    job.from.resolver = new_resolver((ak_resolver_options){.protobuf = options});
    const ak_schema *schema;
    ak_error error;
    if (!accepted(ak_resolve_protobuf(job.from.resolver, &schema, &error), &error))
        return;
    if (choose(2)) {
        check_schema(schema);
    } else {
        records all = read_records(job, parts[2]);
        check_round_trip(&all);
    }
}
