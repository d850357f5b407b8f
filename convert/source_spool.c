/* Reading a source twice. What cannot be opened again is first copied to a file with no name. */
#include "base/files.h"
#include "convert/source.h"
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { COPY_BYTES = 1 << 20 };

static ak_status new_spool(ak_spool *spool, ak_error *error)
{
    char *name;
    if (asprintf(&name, "%s/avrokit-XXXXXX", ak_temporary_directory()) < 0)
        return ak_error_no_memory(error);
    spool->descriptor = mkostemp(name, O_CLOEXEC);
    ak_status status = spool->descriptor < 0 ? ak_error_from_errno(error, "spool the input in",
                                                                   ak_temporary_directory())
                                             : AK_OK;
    if (!status) {
        unlink(name);
        (void)snprintf(spool->path, sizeof spool->path, "/proc/self/fd/%d", spool->descriptor);
    }
    free(name);
    return status;
}

static ak_status copy_input(ak_input *input, ak_spool *spool, ak_error *error)
{
    ak_output *output = NULL;
    ak_buffer bytes = {0};
    bool failed = new_spool(spool, error) || ak_output_open(spool->path, &output, error);
    for (; !failed && !ak_input_ended(input); bytes.size = 0) {
        if ((failed = ak_input_fill(input, &bytes, COPY_BYTES, error)))
            ak_error_in_input(error, input->name);
        else if ((failed = ak_output_write(output, bytes.bytes, bytes.size, error)))
            ak_error_append(error, " (a copy of the input in %s; set TMPDIR, or give -s)",
                            ak_temporary_directory());
    }
    ak_output_free(output);
    ak_buffer_clear(&bytes);
    return failed ? error->status : AK_OK;
}

ak_status ak_source_make_rewindable(ak_source *source, ak_error *error)
{
    if (!(source->spools = calloc(source->path_count, sizeof *source->spools)))
        return ak_error_no_memory(error);
    ak_status status = AK_OK;
    for (size_t i = 0; !status && i < source->path_count; i++) {
        const char *path = source->paths[i];
        struct stat facts;
        if (strcmp(path, "-") == 0 || stat(path, &facts) != 0 || !S_ISREG(facts.st_mode)) {
            /* The first is open already, and its first bytes have been looked at. */
            if (i == 0 || !(status = ak_input_open(&source->input, path, &source->stops, error)))
                status = copy_input(&source->input, &source->spools[i], error);
        }
        ak_input_clear(&source->input);
    }
    ak_source_rewind(source);
    return status;
}

void ak_source_rewind(ak_source *source)
{
    ak_input_clear(&source->input);
    source->state = AK_INPUT_CLOSED;
    source->next_path = 0;
    source->bytes_read = 0;
}

void ak_source_close_spools(ak_source *source)
{
    for (size_t i = 0; source->spools && i < source->path_count; i++) {
        if (source->spools[i].path[0])
            close(source->spools[i].descriptor);
    }
    free(source->spools);
}
