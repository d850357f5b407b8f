/* Building errors, which gain context on the way up. */
#ifndef AK_BASE_ERROR_H
#define AK_BASE_ERROR_H

#include "base/compiler.h"
#include <avrokit/error.h>
#include <avrokit/io.h>
#include <stdarg.h>

ak_status ak_error_vset(ak_error *error, ak_status status, const char *format, va_list arguments)
    __attribute__((format(printf, 3, 0)));
/* These two add to the message and return the error's status. */
ak_status ak_error_prefix(ak_error *error, const char *format, ...) AK_PRINTF(2);
ak_status ak_error_append(ak_error *error, const char *format, ...) AK_PRINTF(2);
/* "cannot VERB NAME: " and the text for errno. */
ak_status ak_error_from_errno(ak_error *error, const char *verb, const char *name);

/* Whether the input is at fault. Other failures name their own file, or have none. */
AK_INLINE bool ak_status_blames_data(ak_status status)
{
    return status == AK_BAD_DATA || status == AK_OVER_LIMIT;
}

AK_INLINE ak_status ak_error_in_input(ak_error *error, const char *name)
{
    return ak_status_blames_data(error->status) ? ak_error_prefix(error, "%s: ", name)
                                                : error->status;
}

AK_INLINE void ak_notify(const ak_listener *listener, const char *message)
{
    if (listener->on_note)
        listener->on_note(listener->context, message);
}

AK_INLINE ak_status ak_error_no_memory(ak_error *error)
{
    ak_error_set(error, AK_NO_MEMORY, "out of memory");
    return AK_NO_MEMORY;
}

/* The start of some input, to quote in a message: printf("%s", ak_excerpt_of(view).text). */
typedef struct ak_excerpt {
    char text[96];
} ak_excerpt;

ak_excerpt ak_excerpt_of(ak_view view);

/* The same for longer text, in `message`. */
ak_error ak_printable(ak_view text);

#endif
