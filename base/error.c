#include "base/error.h"

#include "base/unicode.h"
#include "base/utf8.h"
#include <errno.h>
#include <stdio.h>

/* Copies text with control characters and invalid UTF-8 as \xNN, and "..." where room ends. */
static void copy_printable(char *to, size_t room, const uint8_t *from, size_t size)
{
    const char *last = to + room - sizeof "\\xNN...";
    for (const uint8_t *end = size ? from + size : from; from != end;) {
        if (to > last) {
            to = stpcpy(to, "...");
            break;
        }
        size_t length = ak_utf8_character_size(from, end);
        if (length == 0 || ak_unicode_is_control(ak_code_point(from, length))) {
            to += sprintf(to, "\\x%02x", *from++);
        } else {
            to = mempcpy(to, from, length);
            from += length;
        }
    }
    *to = '\0';
}

ak_excerpt ak_excerpt_of(ak_view view)
{
    ak_excerpt excerpt;
    copy_printable(excerpt.text, sizeof excerpt.text, view.bytes, view.size);
    return excerpt;
}

ak_error ak_printable(ak_view text)
{
    ak_error safe = {0};
    copy_printable(safe.message, sizeof safe.message, text.bytes, text.size);
    return safe;
}

ak_status ak_error_vset(ak_error *error, ak_status status, const char *format, va_list arguments)
{
    char text[AK_MESSAGE_BYTES];
    (void)vsnprintf(text, sizeof text, format, arguments);
    copy_printable(error->message, sizeof error->message, (const uint8_t *)text, strlen(text));
    error->status = status;
    return status;
}

ak_status ak_error_set(ak_error *error, ak_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ak_error_vset(error, status, format, arguments);
    va_end(arguments);
    return status;
}

ak_status ak_error_prefix(ak_error *error, const char *format, ...)
{
    ak_error part;
    va_list arguments;
    va_start(arguments, format);
    ak_error_vset(&part, error->status, format, arguments);
    va_end(arguments);
    return ak_error_set(error, error->status, "%s%s", part.message, error->message);
}

ak_status ak_error_append(ak_error *error, const char *format, ...)
{
    ak_error part;
    va_list arguments;
    va_start(arguments, format);
    ak_error_vset(&part, error->status, format, arguments);
    va_end(arguments);
    return ak_error_set(error, error->status, "%s%s", error->message, part.message);
}

ak_status ak_error_from_errno(ak_error *error, const char *verb, const char *name)
{
    ak_status status = errno == EPIPE    ? AK_PIPE_CLOSED
                       : errno == ENOMEM ? AK_NO_MEMORY
                                         : AK_IO_FAILED;
    return ak_error_set(error, status, "cannot %s %s: %s", verb, name, strerror(errno));
}
