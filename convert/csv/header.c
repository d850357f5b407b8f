#include "convert/csv/header.h"

#include "convert/csv/cell.h"

enum { MOST_ROWS = 50, MOST_TITLES = 10 };

typedef struct search {
    ak_csv_rows rows;
    ak_buffer scratch;
    ak_csv_syntax syntax;
} search;

static ak_csv_header header_here(const search *self, size_t titles, uint64_t score)
{
    return (ak_csv_header){self->syntax, self->rows.start, self->rows.end, titles, score, false};
}

/* With a schema, the header is the row that names the most of its columns. */
static ak_csv_header find_by_names(search *self, const ak_csv_names *names)
{
    ak_csv_header best = {0};
    for (size_t row = 0, titles = 0; row < MOST_ROWS && ak_csv_next_row(&self->rows); row++) {
        size_t filled = ak_csv_filled_cells(&self->rows);
        uint64_t named = 0;
        for (ak_csv_column *column = names->columns.first; column < names->columns.end; column++)
            column->cell = AK_NOT_FOUND;
        for (size_t i = 0; i < filled; i++) {
            ak_csv_column *column = ak_csv_find_column(
                names, ak_csv_heading(ak_csv_cell(&self->rows, i), true, &self->scratch));
            named += column && column->cell == AK_NOT_FOUND;
            if (column)
                column->cell = (uint32_t)i;
        }
        if (named > best.score)
            best = header_here(self, titles, named);
        if (best.start == self->rows.start && named && 2 * named >= filled &&
            !ak_csv_find_lacking(&names->columns) && (named > 1 || names->columns.cells == 1)) {
            best.certain = true;
            break;
        }
        titles += filled > 0;
    }
    return best;
}

typedef struct row_facts {
    ak_csv_header place;
    size_t cells;
    size_t filled;
    bool has_number;
} row_facts;

static row_facts look_at_row(search *self)
{
    row_facts row = {header_here(self, 0, 0), self->rows.cells, ak_csv_filled_cells(&self->rows),
                     false};
    for (size_t i = 0; i < row.filled; i++) {
        ak_view text = ak_csv_heading(ak_csv_cell(&self->rows, i), false, &self->scratch);
        row.has_number |= ak_numeral_parse(text, &(ak_numeral){0});
    }
    return row;
}

/* Rows above are titles only on good evidence, since they could be data: the row is words alone and
 * far wider, and they are set apart by a blank row, padded by a spreadsheet, or it heads numbers.
 */
static bool follows_titles(const row_facts *rows, size_t index, size_t count)
{
    const row_facts *row = &rows[index];
    bool narrow = row->filled > 1 && !row->has_number;
    for (size_t i = 0; i < index; i++)
        narrow &= 2 * rows[i].filled <= row->filled;
    bool heads_numbers = index + 1 < count && row[1].has_number && row[1].cells == row->cells;
    bool padded = row[-1].cells == row->cells && row[-1].filled == 1 && row->filled > 2;
    return narrow && (row[-1].filled == 0 || heads_numbers || padded);
}

/* Without one, it is the first row that is no title. A delimiter scores by how many rows agree. */
static ak_csv_header find_by_shape(search *self)
{
    row_facts rows[MOST_ROWS];
    size_t count = 0;
    while (count < MOST_ROWS && ak_csv_next_row(&self->rows))
        rows[count++] = look_at_row(self);
    size_t first = 0;
    while (first < count && rows[first].filled == 0)
        first++;
    if (first == count)
        return (ak_csv_header){0};
    size_t chosen = first;
    for (size_t i = first + 1; chosen == first && i < count && i <= first + MOST_TITLES; i++)
        chosen = follows_titles(rows, i, count) ? i : first;
    ak_csv_header header = rows[chosen].place;
    uint64_t agreeing = 0;
    for (size_t i = 0; i < count; i++) {
        header.titles += i < chosen && rows[i].filled;
        agreeing += i >= chosen && rows[i].cells == rows[chosen].cells;
    }
    header.score = rows[chosen].cells > 1 ? agreeing << 32 | rows[chosen].cells : 1;
    return header;
}

bool ak_csv_find_header(ak_view text, size_t start, const ak_csv_names *names, ak_csv_syntax syntax,
                        ak_csv_header *header)
{
    uint8_t given[] = {syntax.delimiter, 0};
    search self = {.syntax = syntax};
    bool failed = false;
    *header = (ak_csv_header){0};
    for (const uint8_t *next = *given ? given : (const uint8_t *)",;\t|"; *next && !failed;
         next++) {
        self.syntax.delimiter = *next;
        failed = !ak_csv_rows_start(&self.rows, text, start, self.syntax);
        ak_csv_header found = names ? find_by_names(&self, names) : find_by_shape(&self);
        if (found.score > header->score)
            *header = found;
    }
    failed |= self.scratch.failed;
    ak_csv_rows_clear(&self.rows);
    ak_buffer_clear(&self.scratch);
    return !failed;
}
