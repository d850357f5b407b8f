#include "base/files.h"

#include "base/input.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

ak_status ak_file_read(const char *path, size_t most, ak_buffer *into, ak_error *error)
{
    ak_stops none = {0};
    ak_input input;
    ak_status status = ak_input_open(&input, path, &none, error);
    if (!status && !(status = ak_input_fill(&input, into, into->size + most, error)))
        *ak_buffer_end(into) = '\0';
    ak_input_clear(&input);
    return status;
}

ak_status ak_file_write(const char *path, ak_view bytes, ak_error *error)
{
    ak_output *output = NULL;
    bool failed = ak_output_open(path, &output, error) ||
                  ak_output_write(output, bytes.bytes, bytes.size, error) ||
                  ak_output_commit(output, error);
    ak_output_free(output);
    return failed ? error->status : AK_OK;
}

ak_status ak_directory_make(const char *path, mode_t mode, ak_error *error)
{
    char *part = strdup(path);
    if (!part)
        return ak_error_no_memory(error);
    ak_status status = AK_OK;
    for (char *end = part; !status && *end;) {
        end = strchrnul(end + 1, '/');
        char separator = *end;
        *end = '\0';
        if (mkdir(part, mode) != 0 && errno != EEXIST)
            status = ak_error_from_errno(error, "create", part);
        *end = separator;
    }
    free(part);
    return status;
}

/* Extends a directory's path to that of something in it. */
static bool enter_any_entry(char path[PATH_MAX])
{
    struct dirent64 entries[2]; /* room for the two dots and one more */
    int directory = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (directory < 0)
        return false;
    ssize_t size = getdents64(directory, entries, sizeof entries);
    close(directory);
    size_t used = strlen(path);
    for (ssize_t at = 0; at < size;) {
        const struct dirent64 *entry = (const void *)((const char *)entries + at);
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            return snprintf(path + used, PATH_MAX - used, "/%s", entry->d_name) <
                   (int)(PATH_MAX - used);
        at += entry->d_reclen;
    }
    return false;
}

void ak_directory_remove(const char *top)
{
    char path[PATH_MAX];
    for (bool going = snprintf(path, sizeof path, "%s", top) < PATH_MAX; going;) {
        if (remove(path) != 0)
            going = (errno == ENOTEMPTY || errno == EEXIST) && enter_any_entry(path);
        else if ((going = strlen(path) > strlen(top)))
            *strrchr(path, '/') = '\0';
    }
}

bool ak_path_ends_with(const char *path, const char *suffix)
{
    size_t size = strlen(path);
    return size >= strlen(suffix) && strcasecmp(path + size - strlen(suffix), suffix) == 0;
}

const char *ak_temporary_directory(void)
{
    const char *path = getenv("TMPDIR");
    return path && *path ? path : "/tmp";
}
