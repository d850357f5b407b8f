/* Snappy's compressor throws when memory runs out, even through its C interface. */
#ifndef AK_OCF_SNAPPY_BRIDGE_H
#define AK_OCF_SNAPPY_BRIDGE_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* As snappy_compress. Returns false if memory runs out. */
bool ak_snappy_compress(const char *in, size_t in_size, char *out, size_t *out_size);

#ifdef __cplusplus
}
#endif
#endif
