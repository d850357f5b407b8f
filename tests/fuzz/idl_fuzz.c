/* IDL, and the files that it imports. */
#include "tests/fuzz/harness.h"

void fuzz(const ak_view parts[MOST_PARTS])
{
    check_schema_file("a.avdl", parts);
}
