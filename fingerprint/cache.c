#include "fingerprint/cache.h"

#include "base/files.h"
#include "schema/jansson_guard.h"
#include <libdeflate.h>
#include <limits.h>
#include <sha2.h>
#include <stdio.h>
#include <stdlib.h>

/* An entry is a line with the CRC-32 of its name and JSON, and then that JSON. */
enum { SEAL_BYTES = 9, MOST_ENTRY_BYTES = 1 << 30 };

ak_cache ak_cache_open(const char *root, const char *url)
{
    char digest[SHA256_DIGEST_STRING_LENGTH];
    ak_cache cache = {0};
    if (root && asprintf(&cache.directory, "%s/%.32s", root,
                         SHA256Data((const uint8_t *)url, strlen(url), digest)) < 0)
        cache.directory = NULL;
    return cache;
}

void ak_cache_clear(ak_cache *cache)
{
    free(cache->directory);
    cache->directory = NULL;
}

static bool path_of(const ak_cache *cache, const char *name, char path[PATH_MAX])
{
    return cache->directory && snprintf(path, PATH_MAX, "%s/%s", cache->directory, name) < PATH_MAX;
}

static void make_seal(char seal[SEAL_BYTES + 1], const char *name, const void *json, size_t size)
{
    uint32_t checksum = libdeflate_crc32(libdeflate_crc32(0, name, strlen(name)), json, size);
    (void)snprintf(seal, SEAL_BYTES + 1, "%08x\n", checksum);
}

json_t *ak_cache_get(const ak_cache *cache, const char *name)
{
    char path[PATH_MAX];
    char seal[SEAL_BYTES + 1];
    ak_buffer entry = {0};
    ak_error ignored;
    json_t *value = NULL;
    if (path_of(cache, name, path) && !ak_file_read(path, MOST_ENTRY_BYTES, &entry, &ignored) &&
        entry.size > SEAL_BYTES) {
        const char *json = (const char *)entry.bytes + SEAL_BYTES;
        make_seal(seal, name, json, entry.size - SEAL_BYTES);
        if (memcmp(seal, entry.bytes, SEAL_BYTES) == 0)
            ak_jansson_load((ak_view){entry.bytes + SEAL_BYTES, entry.size - SEAL_BYTES},
                            JSON_ALLOW_NUL, &value, NULL);
    }
    ak_buffer_clear(&entry);
    return value;
}

void ak_cache_put(const ak_cache *cache, const char *name, const json_t *value)
{
    char path[PATH_MAX];
    char *json = path_of(cache, name, path) ? ak_jansson_dump(value, JSON_COMPACT) : NULL;
    if (!json)
        return;
    char seal[SEAL_BYTES + 1];
    make_seal(seal, name, json, strlen(json));
    ak_buffer entry = {0};
    ak_buffer_append_text(&entry, seal);
    ak_buffer_append_text(&entry, json);
    ak_error ignored;
    if (!entry.failed && !ak_directory_make(cache->directory, 0700, &ignored))
        ak_file_write(path, ak_buffer_view(&entry), &ignored);
    ak_buffer_clear(&entry);
    free(json);
}
