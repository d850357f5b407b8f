/* How calls fail. The library never prints or exits: it returns a status and explains it in an
 * ak_error that the caller owns. */
#ifndef AVROKIT_ERROR_H
#define AVROKIT_ERROR_H

#include <avrokit/api.h>
#include <stddef.h>

AK_BEGIN_API

typedef enum ak_status {
    AK_OK,
    AK_BAD_DATA,    /* A record, file or schema is damaged or does not fit. */
    AK_OVER_LIMIT,  /* The input passes one of the ak_limits. */
    AK_BAD_USAGE,   /* The arguments make no sense, whatever the data. */
    AK_IO_FAILED,   /* A file or disk failed. */
    AK_NO_MEMORY,   /* An allocation failed. */
    AK_PIPE_CLOSED, /* Nobody reads the output any more. */
    AK_STOPPED      /* ak_stop_request was called. */
} ak_status;

enum { AK_MESSAGE_BYTES = 1024 };

/* It means something only after a call that fails. The message is one line of UTF-8 with no control
 * characters, whatever the input held, so it is safe to show on a terminal. */
typedef struct ak_error {
    ak_status status;
    char message[AK_MESSAGE_BYTES];
} ak_error;

/* Hears what is worth telling the user and is no failure. It is called from any thread. */
typedef struct ak_listener {
    void (*on_note)(void *context, const char *message); /* may be NULL */
    void *context;
} ak_listener;

/* Fills the error as printf would, escaping what is unsafe to show. Returns `status`. */
ak_status ak_error_set(ak_error *error, ak_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Adds '; did you mean "NAME"?' if one of the names is near the misspelled one. Returns the error's
 * status. */
ak_status ak_error_suggest(ak_error *error, const char *misspelled, const char *const *names,
                           size_t count);

AK_END_API
#endif
