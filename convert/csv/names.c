#include "convert/csv/names.h"

#include "base/unicode.h"
#include "base/utf8.h"
#include "convert/csv/formula.h"

enum { LONGEST_LOOSE = 256, SHARED = INT32_MAX };

/* Empty for a name that is too long, or is not UTF-8. */
static ak_view loosen(ak_view name, uint8_t out[LONGEST_LOOSE + AK_PADDING])
{
    uint8_t *end = out;
    for (size_t at = 0, size; at < name.size; at += size) {
        if (end > out + LONGEST_LOOSE ||
            !(size = ak_utf8_character_size(name.bytes + at, name.bytes + name.size)))
            return (ak_view){out, 0};
        uint32_t code = ak_code_point(name.bytes + at, size);
        bool parts_words = code == 0xa0 || (code && code < 0x80 && strchr(" \t\r\n_-.", (int)code));
        if (!parts_words)
            end = ak_utf8_put(end, ak_unicode_lower(code));
    }
    return ak_view_between(out, end);
}

static bool add_loose(ak_arena *arena, ak_csv_names *names, ak_view name, uint32_t position)
{
    uint8_t room[LONGEST_LOOSE + AK_PADDING];
    ak_view loose = ak_arena_copy(arena, loosen(name, room));
    if (loose.bytes && loose.size && !ak_names_add(&names->loose, loose, position) &&
        ak_names_find(&names->loose, loose) != position)
        ak_names_slot(&names->loose, loose)->position = SHARED;
    return loose.bytes;
}

ak_status ak_csv_names_of(ak_arena *arena, const ak_schema *schema, const ak_dialect *dialect,
                          ak_csv_names *names, ak_error *error)
{
    ak_csv_columns *columns = &names->columns;
    if (ak_csv_columns_of(arena, schema, dialect, columns, error))
        return error->status;
    if (!ak_names_init(&names->exact, arena, columns->cells) ||
        !ak_names_init(&names->loose, arena, 2 * columns->cells))
        return ak_error_no_memory(error);
    for (const ak_csv_column *column = columns->first; column < columns->end; column++) {
        uint32_t position = (uint32_t)(column - columns->first);
        if (column->action == AK_CSV_GROUP)
            continue;
        if (!ak_names_add(&names->exact, ak_view_trim(column->name), position))
            return ak_error_set(error, AK_BAD_DATA,
                                "two fields of the schema have the column \"%s\"",
                                ak_excerpt_of(column->name).text);
        if (!add_loose(arena, names, column->name, position) ||
            !add_loose(arena, names, column->avro_name, position))
            return ak_error_no_memory(error);
    }
    return AK_OK;
}

ak_csv_column *ak_csv_find_column(const ak_csv_names *names, ak_view name)
{
    uint8_t room[LONGEST_LOOSE + AK_PADDING] = {0};
    uint32_t position = ak_names_find(&names->exact, name);
    if (position == AK_NOT_FOUND)
        position = ak_names_find(&names->loose, loosen(name, room));
    return position < SHARED ? &names->columns.first[position] : NULL;
}

ak_view ak_csv_heading(ak_view cell, bool guarded, ak_buffer *scratch)
{
    ak_view text;
    if (!ak_csv_unquote(ak_view_trim(cell), scratch, &text))
        text = cell;
    if (guarded && ak_csv_is_guarded(text))
        text = (ak_view){text.bytes + 1, text.size - 1};
    return ak_view_trim(text);
}

const ak_csv_column *ak_csv_find_lacking(const ak_csv_columns *columns)
{
    for (const ak_csv_column *column = columns->first; column < columns->end; column++) {
        bool absent = column->cell == AK_NOT_FOUND;
        for (size_t i = 1; i <= column->entries; i++)
            absent &= column[i].cell == AK_NOT_FOUND;
        if (absent && (column->null.bytes || column->default_value.bytes))
            column += column->entries;
        else if (absent && column->action != AK_CSV_GROUP)
            return column;
    }
    return NULL;
}
