#include "base/files.h"

#include "base/input.h"
#include <errno.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>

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
