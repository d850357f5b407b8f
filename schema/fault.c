#include "schema/fault.h"

#include <inttypes.h>
#include <stdio.h>

void ak_progress_add(ak_progress *progress, const ak_progress *more)
{
    progress->records += more->records;
    progress->lines += more->lines;
    progress->line_bytes = more->line_bytes + (more->lines ? 0 : progress->line_bytes);
}

void ak_fault_unplace(ak_fault *fault)
{
    fault->record = 0;
    fault->line = 0;
    fault->unit = NULL;
    fault->path[0] = '\0';
}

ak_status ak_fault_set(ak_fault *fault, ak_status status, const char *format, ...)
{
    ak_fault_unplace(fault);
    va_list arguments;
    va_start(arguments, format);
    ak_error_vset(&fault->error, status, format, arguments);
    va_end(arguments);
    return status;
}

/* A path too long to show keeps its inner end, after "...". */
static void prepend(ak_fault *fault, const char *before, const char *step, const char *after)
{
    char *path = fault->path;
    char longer[sizeof fault->path];
    if (strncmp(path, "...", 3) == 0)
        return;
    int size = snprintf(longer, sizeof longer, "%s%s%s%s", before, step, after, path);
    if (size + sizeof "..." > sizeof longer)
        stpcpy(stpcpy(longer, "..."), path + (path[0] == '.'));
    memcpy(path, longer, strlen(longer) + 1);
}

void ak_fault_in_field(ak_fault *fault, ak_view name)
{
    prepend(fault, ".", ak_excerpt_of(name).text, "");
}

void ak_fault_in_item(ak_fault *fault, uint64_t index)
{
    char digits[24];
    (void)snprintf(digits, sizeof digits, "%" PRIu64, index);
    prepend(fault, "[", digits, "]");
}

void ak_fault_in_key(ak_fault *fault, ak_view key)
{
    prepend(fault, "[\"", ak_excerpt_of(key).text, "\"]");
}

ak_status ak_fault_report(const ak_fault *fault, const char *input_name, const ak_progress *before,
                          ak_error *error)
{
    ak_status status = fault->error.status;
    if (!ak_status_blames_data(status)) {
        *error = fault->error;
        return status;
    }
    ak_error place = {0};
    if (fault->line)
        ak_error_append(&place, ", line %" PRIu64 ", column %" PRIu64, before->lines + fault->line,
                        fault->column + (fault->line == 1 ? before->line_bytes : 0));
    if (fault->unit)
        ak_error_append(&place, ", %s at byte offset %" PRIu64, fault->unit, fault->offset);
    if (fault->record)
        ak_error_append(&place, ", record %" PRIu64, before->records + fault->record);
    if (fault->path[0])
        ak_error_append(&place, ", field %s", ak_path_shown(fault->path));
    if (place.message[0])
        place.message[0] = ':';
    return ak_error_set(error, status, "%s%s: %s", input_name, place.message, fault->error.message);
}
