/* The disk cache of one registry. Entries are renamed into place, so processes may share it, and
 * carry a checksum, so a damaged one is simply absent. It never fails: it only may not help. */
#ifndef AK_FINGERPRINT_CACHE_H
#define AK_FINGERPRINT_CACHE_H

#include "base/buffer.h"
#include <jansson.h>

typedef struct ak_cache {
    char *directory; /* NULL without a cache */
} ak_cache;

/* `root` may be NULL. The URL holds no credentials. */
ak_cache ak_cache_open(const char *root, const char *url);
void ak_cache_clear(ak_cache *cache);

/* A new reference, or NULL. */
json_t *ak_cache_get(const ak_cache *cache, const char *name);
void ak_cache_put(const ak_cache *cache, const char *name, const json_t *value);

#endif
