/* Small files as a whole, and directories. */
#ifndef AK_BASE_FILES_H
#define AK_BASE_FILES_H

#include "base/buffer.h"
#include <sys/types.h>

/* Appends up to `most` bytes of the file, with a NUL after them that is not counted. */
ak_status ak_file_read(const char *path, size_t most, ak_buffer *into, ak_error *error);
/* Writes beside the path and renames. */
ak_status ak_file_write(const char *path, ak_view bytes, ak_error *error);
/* Makes the directory and any missing parents. */
ak_status ak_directory_make(const char *path, mode_t mode, ak_error *error);
/* With all that is in it. It follows no link, and unlike nftw it needs no memory. */
void ak_directory_remove(const char *top);

const char *ak_temporary_directory(void);
bool ak_path_ends_with(const char *path, const char *suffix);

#endif
