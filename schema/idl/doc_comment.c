/* The text of a doc comment. As in Java, it loses the space around it, and then either the stars
 * that start all its lines or the indent that those after the first share. */
#include "schema/idl/lexer.h"

#include <ctype.h>

static ak_view without_first(ak_view view, size_t count)
{
    return (ak_view){view.bytes + count, view.size - count};
}

static size_t count_leading(ak_view view, const char *set)
{
    size_t count = 0;
    while (count < view.size && view.bytes[count] && strchr(set, view.bytes[count]))
        count++;
    return count;
}

/* Takes a line and its break, of whichever system. */
static ak_view take_line(ak_view *rest)
{
    ak_view line = {rest->bytes, 0};
    while (line.size < rest->size && line.bytes[line.size] != '\n' && line.bytes[line.size] != '\r')
        line.size++;
    *rest = without_first(*rest, line.size);
    *rest = without_first(
        *rest, ak_view_starts_with(*rest, ak_view_of("\r\n")) ? 2 : ak_min(rest->size, 1));
    return line;
}

static size_t shared_stars(ak_view rest)
{
    size_t stars = 2;
    while (rest.size) {
        ak_view line = take_line(&rest);
        stars = ak_min(stars, count_leading(without_first(line, count_leading(line, " \t")), "*"));
    }
    return stars;
}

static size_t shared_indent(ak_view rest)
{
    size_t shared = SIZE_MAX;
    for (take_line(&rest); rest.size;) {
        ak_view line = take_line(&rest);
        size_t indent = count_leading(line, " \t");
        if (indent < line.size)
            shared = ak_min(shared, indent);
    }
    return shared;
}

void ak_idl_append_doc(ak_buffer *out, ak_view comment)
{
    ak_view rest = without_first(comment, count_leading(comment, " \t\r\n\f\v"));
    while (rest.size && isspace(rest.bytes[rest.size - 1]))
        rest.size--;
    size_t stars = shared_stars(rest);
    size_t indent = stars ? SIZE_MAX : shared_indent(rest);
    while (rest.size) {
        ak_view line = take_line(&rest);
        line = without_first(line, ak_min(indent, count_leading(line, " \t")) + stars);
        if (stars)
            line = without_first(line, ak_min(1, count_leading(line, " \t")));
        ak_buffer_append(out, line.bytes, line.size);
        ak_buffer_append_text(out, rest.size ? "\n" : "");
    }
}
