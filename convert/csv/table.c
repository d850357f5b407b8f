#include "convert/csv/table.h"

#include "base/unicode.h"
#include "base/utf8.h"
#include "convert/scalar.h"
#include <stdio.h>

enum {
    PAGE_BYTES = 64 << 10,
    GAP = 2,
    LEAST_WIDTH = 10,
    LONGEST_DOUBLE = 24,
    /* With no window, a longer cell pushes its own row along and widens no other. */
    MOST_PADDED = 120,
};

typedef struct column {
    size_t wanted;
    size_t width;
    bool is_number;
} column;

#define ELLIPSIS "\xe2\x80\xa6"
#define RULE "\xe2\x94\x80"

static column *column_at(const ak_table *self, size_t index)
{
    return &AK_ITEMS(self->columns, column)[index];
}

/* Appends as much as fits, with an escape for what does not print. Returns the whole text's width.
 */
static size_t show(ak_buffer *out, ak_view text, size_t room, size_t *used)
{
    static const char named[] = "\n\r\t";
    size_t width = *used = 0;
    for (size_t at = 0, size; at < text.size; at += size) {
        size = ak_max(ak_utf8_character_size(text.bytes + at, text.bytes + text.size), 1);
        uint32_t code = ak_code_point(text.bytes + at, size);
        int columns = ak_unicode_width(code);
        char escape[sizeof "\\u{10ffff}"];
        ak_view shown = {text.bytes + at, size};
        if (columns < 0) {
            const char *name = code && code < ' ' ? strchr(named, (int)code) : NULL;
            columns = name ? snprintf(escape, sizeof escape, "\\%c", "nrt"[name - named])
                           : snprintf(escape, sizeof escape, "\\u%04x", code & 0x1fffff);
            shown = ak_view_of(escape);
        }
        if ((width += (size_t)columns) <= room && out) {
            ak_buffer_append(out, shown.bytes, shown.size);
            *used = width;
        }
    }
    return width;
}

static size_t width_of(ak_view text)
{
    return show(NULL, text, 0, &(size_t){0});
}

/* Null is blank, so the empty string keeps its quotes. */
static ak_view text_of(ak_table *self, size_t index)
{
    ak_view cell = ak_csv_cell(&self->rows, index);
    ak_view text = cell;
    return ak_csv_unquote(cell, &self->unquoted, &text) && text.size ? text : cell;
}

/* A number that is cut would pass for another, so it is the last to give way. */
static size_t capped(const column *it, size_t cap)
{
    return ak_min(it->wanted, it->is_number ? ak_max(cap, LONGEST_DOUBLE) : cap);
}

static size_t total_width(const ak_table *self, size_t count, size_t cap)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += (i ? GAP : 0) + capped(column_at(self, i), cap);
    return total;
}

/* Cuts the widest columns first, and then leaves out the last. Returns whether anything moved. */
static bool fit(ak_table *self)
{
    size_t count = AK_ITEM_COUNT(self->columns, column);
    size_t shown = self->window ? ak_min(count, 1 + self->window / GAP) : count;
    size_t cap = self->window ? self->window : MOST_PADDED;
    while (self->window && shown > 1 && total_width(self, shown, LEAST_WIDTH) > self->window)
        shown--;
    while (self->window && cap > LEAST_WIDTH && total_width(self, shown, cap) > self->window)
        cap--;
    bool moved = shown != self->shown;
    for (size_t i = 0; i < shown; i++) {
        size_t width = capped(column_at(self, i), cap);
        moved |= width != column_at(self, i)->width;
        column_at(self, i)->width = width;
    }
    self->shown = shown;
    return moved;
}

static void repeat(ak_buffer *out, const char *text, size_t count)
{
    for (; count; count--)
        ak_buffer_append_text(out, text);
}

static void append_row(ak_table *self)
{
    ak_buffer *out = &self->text;
    size_t spaces = 0;
    for (size_t i = 0; i < self->shown; i++) {
        const column *it = column_at(self, i);
        ak_view text = text_of(self, i);
        size_t used = width_of(text);
        bool cut = self->window && used > it->width;
        size_t spare = it->width - ak_min(used, it->width);
        if (text.size) {
            repeat(out, " ", spaces + (it->is_number ? spare : 0));
            show(out, text, cut ? it->width - 1 : SIZE_MAX, &used);
            ak_buffer_append_text(out, cut ? ELLIPSIS : "");
            spaces = cut ? it->width - 1 - used : it->is_number ? 0 : spare;
        } else {
            spaces += spare;
        }
        spaces += GAP;
    }
}

static void append_header(ak_table *self)
{
    ak_buffer *out = &self->text;
    size_t hidden = AK_ITEM_COUNT(self->columns, column) - self->shown;
    char note[64];
    (void)snprintf(note, sizeof note, "(%zu more column%s; choose with --fields)\n", hidden,
                   hidden == 1 ? "" : "s");
    ak_buffer_append_text(out, hidden ? note : "");
    ak_buffer_append_text(out, self->color ? "\033[1m" : "");
    append_row(self);
    ak_buffer_append_text(out, self->color ? "\033[0m\n" : "\n");
    for (size_t i = 0; i < self->shown; i++) {
        repeat(out, " ", i ? GAP : 0);
        repeat(out, RULE, column_at(self, i)->width);
    }
    ak_buffer_append_byte(out, '\n');
}

static bool start_page(ak_table *self)
{
    return ak_csv_rows_start(&self->rows, ak_buffer_view(&self->page), 0,
                             (ak_csv_syntax){',', '\n', false});
}

static ak_status show_page(ak_table *self, ak_error *error)
{
    size_t count = AK_ITEM_COUNT(self->columns, column);
    bool first = self->shown == 0;
    if (!start_page(self))
        return ak_error_no_memory(error);
    while (ak_csv_next_row(&self->rows)) {
        for (size_t i = 0; i < count; i++)
            column_at(self, i)->wanted =
                ak_max(column_at(self, i)->wanted, width_of(text_of(self, i)));
    }
    self->text.size = 0;
    start_page(self);
    ak_csv_next_row(&self->rows);
    self->header_size = self->rows.end;
    if (fit(self)) {
        ak_buffer_append_text(&self->text, first ? "" : "\n");
        append_header(self);
    }
    while (ak_csv_next_row(&self->rows)) {
        append_row(self);
        ak_buffer_append_byte(&self->text, '\n');
    }
    self->page.size = self->header_size;
    if (self->text.failed || self->unquoted.failed)
        return ak_error_no_memory(error);
    return ak_output_write(self->output, self->text.bytes, self->text.size, error);
}

ak_status ak_table_add(ak_table *table, const ak_csv_columns *header, ak_view rows, bool flush,
                       ak_error *error)
{
    if (rows.size && table->page.size == 0) {
        for (const ak_csv_column *it = header->first; it < header->end; it++) {
            column added = {.is_number = it->action < AK_FORM_TIME &&
                                         ak_form_takes_numbers((ak_form)it->action)};
            ak_buffer_append(&table->columns, &added,
                             it->action == AK_CSV_GROUP ? 0 : sizeof added);
        }
    }
    ak_buffer_append(&table->page, rows.bytes, rows.size);
    if (table->page.failed || table->columns.failed)
        return ak_error_no_memory(error);
    size_t waiting = table->page.size - table->header_size;
    return waiting >= PAGE_BYTES || (flush && waiting) ? show_page(table, error) : AK_OK;
}

void ak_table_clear(ak_table *table)
{
    ak_buffer_clear(&table->page);
    ak_buffer_clear(&table->columns);
    ak_buffer_clear(&table->unquoted);
    ak_buffer_clear(&table->text);
    ak_csv_rows_clear(&table->rows);
}
