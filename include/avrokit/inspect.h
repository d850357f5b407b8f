/* Verifying container files, and going on past their damage. */
#ifndef AVROKIT_INSPECT_H
#define AVROKIT_INSPECT_H

#include <avrokit/schema.h>

AK_BEGIN_API

/* A range of a file that could not be used. It is empty if the first header could not be. */
typedef struct ak_damage {
    uint64_t start;
    uint64_t end;
    uint64_t records; /* lost, by its block's own count, or 0 if that is not known */
    ak_status status; /* AK_BAD_DATA, unless it is past a limit or could not be read at all */
    const char *cause;
} ak_damage;

/* What the good blocks of a file hold. */
typedef struct ak_summary {
    const char *name;
    const ak_schema *schema; /* of its first header; NULL if it has none */
    const char *codec;
    bool has_checksums; /* every block does; otherwise damage can go unseen */
    uint64_t records;
    uint64_t blocks;
    uint64_t bytes;        /* of the whole file */
    uint64_t record_bytes; /* once decompressed */
    uint64_t damaged_ranges;
    /* If set, blocks have this codec and were only counted. A sink that needs records fails. */
    const char *unknown_codec;
} ak_summary;

/* Calls come one at a time and in order: a file's damage, and then its summary. What they are
 * given lasts until they return. */
typedef struct ak_inspector {
    ak_status (*on_damage)(void *context, const char *name, const ak_damage *damage,
                           ak_error *error);
    ak_status (*on_file)(void *context, const ak_summary *summary, ak_error *error);
    void *context;
} ak_inspector;

AK_END_API
#endif
