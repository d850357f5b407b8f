/* What the library's own writers need of an output, beyond the public calls. */
#ifndef AK_BASE_OUTPUT_H
#define AK_BASE_OUTPUT_H

#include "base/error.h"

/* Starts a file in the directory of `path`, whatever may be at that path. */
ak_status ak_output_open_new(const char *path, ak_output **output, ak_error *error);
/* Publishes its first `size` bytes under the first name that is free, where `next_name` gives one
 * name in that directory after another. It never replaces a file. */
ak_status ak_output_commit_new(ak_output *output, uint64_t size,
                               const char *(*next_name)(void *context), void *context,
                               ak_error *error);

/* Writes all of it. Returns false with errno set. */
bool ak_write_all(int descriptor, ak_view bytes);
/* Makes a new entry in the directory of `path` last. Returns false with errno set. */
bool ak_sync_parent(const char *path);

#endif
