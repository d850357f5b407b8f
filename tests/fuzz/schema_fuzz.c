/* Avro's JSON, a protocol or JSON Schema. */
#include "tests/fuzz/harness.h"

void fuzz(const ak_view parts[MOST_PARTS])
{
    check_schema_file("a.json", parts);
}
