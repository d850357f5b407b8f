#include "ocf/snappy_bridge.h"

#include <new>
#include <snappy-c.h>

bool ak_snappy_compress(const char *in, size_t in_size, char *out, size_t *out_size)
{
    try {
        return snappy_compress(in, in_size, out, out_size) == SNAPPY_OK;
    } catch (const std::bad_alloc &) {
        return false;
    }
}
