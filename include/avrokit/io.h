/* Outputs that are never left half written, and a way to stop work from outside. */
#ifndef AVROKIT_IO_H
#define AVROKIT_IO_H

#include <avrokit/error.h>
#include <stdbool.h>
#include <stddef.h>

AK_BEGIN_API

/* Bytes that belong to someone else. */
typedef struct ak_view {
    const unsigned char *bytes;
    size_t size;
} ak_view;

/* A path or URL as it may be shown, in `message`: with no control characters, password or query,
 * which is where a link has its signature. */
ak_error ak_path_label(const char *path);

/* A request to stop, which also wakes a read that waits on a quiet pipe. */
typedef struct ak_stop ak_stop;

ak_status ak_stop_new(ak_stop **stop, ak_error *error);
/* Safe from any thread and from a signal handler. */
void ak_stop_request(ak_stop *stop);
void ak_stop_free(ak_stop *stop);

/* Where bytes go. One thread at a time may use it. */
typedef struct ak_output ak_output;

/* A regular file is written beside `path` and takes its place on commit. Standard output (NULL or
 * "-"), devices and FIFOs are written directly. */
ak_status ak_output_open(const char *path, ak_output **output, ak_error *error);
ak_status ak_output_write(ak_output *output, const void *bytes, size_t size, ak_error *error);
/* Makes a commit fail with AK_STOPPED, and publish nothing, once the stop is requested. */
void ak_output_obey(ak_output *output, const ak_stop *stop);
/* Syncs and publishes the file, or closes the stream (standard output too). Call it once. */
ak_status ak_output_commit(ak_output *output, ak_error *error);
/* Without a commit, the target stays as it was. Accepts NULL, as every _free does. */
void ak_output_free(ak_output *output);

/* True if what is written is seen at once, and so cannot be taken back. */
bool ak_output_is_direct(const ak_output *output);
bool ak_output_is_terminal(const ak_output *output);
/* True if a commit would replace an existing file. */
bool ak_output_replaces_file(const ak_output *output);
/* True if the output ends up in the regular file that `path` ("-": standard input) names. */
bool ak_output_lands_on(const ak_output *output, const char *path);

AK_END_API
#endif
