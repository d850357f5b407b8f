/* An error in the data, and where it is. A worker knows places only within its batch; the
 * pipeline adds what came before when the batch's turn comes. */
#ifndef AK_SCHEMA_FAULT_H
#define AK_SCHEMA_FAULT_H

#include "base/buffer.h"

/* How much of an input has gone by. */
typedef struct ak_progress {
    uint64_t records;
    uint64_t lines;
    uint64_t line_bytes; /* since the last line break */
} ak_progress;

typedef struct ak_fault {
    ak_error error;
    /* From 1, or 0 where it does not apply. The column counts bytes. */
    uint64_t record;
    uint64_t line;
    uint64_t column;
    const char *unit; /* what starts at `offset`, such as "block"; NULL without an offset */
    uint64_t offset;
    char path[256]; /* such as .lines[1].qty */
} ak_fault;

void ak_progress_add(ak_progress *progress, const ak_progress *more);

/* Starts a fault with no place. */
ak_status ak_fault_set(ak_fault *fault, ak_status status, const char *format, ...) AK_PRINTF(3);
/* The same, for an `error` that is already filled in. */
void ak_fault_unplace(ak_fault *fault);

/* The path grows outwards as calls return. */
void ak_fault_in_field(ak_fault *fault, ak_view name);
void ak_fault_in_item(ak_fault *fault, uint64_t index);
void ak_fault_in_key(ak_fault *fault, ak_view key);

/* A path as users write it, with no dot in front. */
AK_INLINE const char *ak_path_shown(const char *path)
{
    return path + (path[0] == '.' && path[1] != '.');
}

/* "NAME: line 2, column 9, record 2, field lines[1].qty: CAUSE". */
ak_status ak_fault_report(const ak_fault *fault, const char *input_name, const ak_progress *before,
                          ak_error *error);

#endif
