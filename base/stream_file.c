/* Streams from files, pipes and terminals. */
#include "base/stream.h"

#include "base/stop.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

typedef struct file_stream {
    ak_stream stream;
    const char *name;
    const ak_stops *stops;
    int descriptor;
    off_t origin; /* standard input may start anywhere in its file */
} file_stream;

uint64_t ak_now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

const char *ak_path_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : ak_path_is_url(path) ? "the URL" : path;
}

void ak_enlarge_pipe(int descriptor)
{
    /* The most that Linux grants without privileges. */
    fcntl(descriptor, F_SETPIPE_SZ, 1 << 20);
}

ak_status ak_stops_status(const ak_stops *stops, ak_error *error)
{
    return ak_stop_requested(stops->from_caller) || ak_stop_requested(stops->from_pipeline)
               ? ak_error_set(error, AK_STOPPED, "stopped")
               : AK_OK;
}

static int poll_until(const file_stream *file, uint64_t deadline)
{
    const ak_stops *stops = file->stops;
    struct pollfd watched[] = {
        {file->descriptor, POLLIN, 0},
        {ak_stop_descriptor(stops->from_caller), POLLIN, 0},
        {ak_stop_descriptor(stops->from_pipeline), POLLIN, 0},
    };
    uint64_t now = ak_now_ms();
    return poll(watched, AK_COUNT(watched), (int)ak_min(ak_max(deadline, now) - now, INT_MAX));
}

static ak_status read_file(ak_stream *stream, ak_buffer *into, size_t most, uint64_t deadline,
                           ak_error *error)
{
    file_stream *file = (file_stream *)stream;
    for (;;) {
        int ready = stream->may_stall ? poll_until(file, deadline) : 1;
        if (ak_stops_status(file->stops, error))
            return AK_STOPPED;
        if (ready == 0)
            return AK_OK;
        ssize_t size = ready < 0 ? -1 : read(file->descriptor, ak_buffer_end(into), most);
        if (size >= 0) {
            into->size += (size_t)size;
            stream->ended = size == 0;
            return AK_OK;
        }
        if (errno != EINTR && errno != EAGAIN)
            return ak_error_from_errno(error, "read", file->name);
    }
}

static bool seek_file(ak_stream *stream, uint64_t offset)
{
    file_stream *file = (file_stream *)stream;
    return lseek(file->descriptor, file->origin + (off_t)offset, SEEK_SET) >= 0;
}

static void free_file(ak_stream *stream)
{
    file_stream *file = (file_stream *)stream;
    if (file->descriptor >= 0)
        close(file->descriptor);
    free(file);
}

ak_status ak_stream_open_file(const char *path, const ak_stops *stops, ak_stream **stream,
                              ak_error *error)
{
    file_stream *file = malloc(sizeof *file);
    if (!file)
        return ak_error_no_memory(error);
    *file = (file_stream){
        {read_file, NULL, free_file, .size = AK_UNKNOWN_SIZE}, ak_path_name(path), stops, -1, 0};
    /* Not blocking, so that the wait for a FIFO's writer happens in poll, where it can end. */
    file->descriptor = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                              : open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat facts;
    if (file->descriptor < 0 || fstat(file->descriptor, &facts) != 0) {
        ak_error_from_errno(error, "open", file->name);
        free_file(&file->stream);
        return error->status;
    }
    file->stream.may_stall = !S_ISREG(facts.st_mode);
    if (S_ISREG(facts.st_mode) && (file->origin = lseek(file->descriptor, 0, SEEK_CUR)) >= 0 &&
        file->origin <= facts.st_size) {
        file->stream.seek = seek_file;
        file->stream.size = (uint64_t)(facts.st_size - file->origin);
    }
    if (S_ISFIFO(facts.st_mode))
        ak_enlarge_pipe(file->descriptor);
    *stream = &file->stream;
    return AK_OK;
}
