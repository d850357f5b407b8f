#include "convert/csv/header.h"

#include "convert/csv/cell.h"

enum { MOST_ROWS = 50, MOST_TITLES = 10 };

typedef struct search {
    ak_csv_rows rows;
    ak_buffer scratch;
    ak_csv_syntax syntax;
    bool wants_more; /* with some delimiter, the text ran out */
} search;

static ak_csv_header header_here(const search *self, size_t titles, uint64_t score)
{
    return (ak_csv_header){self->syntax, self->rows.start, self->rows.end, titles, score, false};
}

static uint64_t count_named(search *self, const ak_csv_names *names, size_t cells)
{
    uint64_t named = 0;
    for (ak_csv_column *column = names->columns.first; column < names->columns.end; column++)
        column->cell = AK_NOT_FOUND;
    for (size_t i = 0; i < cells; i++) {
        ak_csv_column *column = ak_csv_find_column(
            names, ak_csv_heading(ak_csv_cell(&self->rows, i), true, &self->scratch));
        named += column && column->cell == AK_NOT_FOUND;
        if (column)
            column->cell = (uint32_t)i;
    }
    return named;
}

/* With a schema, the header is the first row that names a column. Since a title may name one too,
 * it gives way to a wider row that names more. */
static ak_csv_header find_by_names(search *self, const ak_csv_names *names)
{
    ak_csv_header best = {0};
    size_t width = 0;
    bool usable = false;
    size_t row = 0;
    for (size_t titles = 0; !best.certain && row < MOST_ROWS && ak_csv_next_row(&self->rows);
         row++) {
        size_t filled = ak_csv_filled_cells(&self->rows);
        uint64_t named = count_named(self, names, filled);
        if (named > best.score && filled > width) {
            best = header_here(self, titles, named);
            width = filled;
            usable = !ak_csv_find_lacking(&names->columns);
            best.certain =
                usable && 2 * named >= filled && (named > 1 || names->columns.cells == 1);
        } else {
            /* A row of data has come. */
            best.certain = usable && width > 1 && filled && self->rows.cells >= width;
        }
        titles += filled > 0;
    }
    self->wants_more |= row < MOST_ROWS;
    return best;
}

typedef struct row_facts {
    ak_csv_header place;
    size_t cells;
    size_t filled;
    bool has_number;
    bool starts_with_number;
} row_facts;

static row_facts look_at_row(search *self)
{
    row_facts row = {header_here(self, 0, 0), self->rows.cells,
                     .filled = ak_csv_filled_cells(&self->rows)};
    for (size_t i = 0; i < row.filled; i++) {
        ak_view text = ak_csv_heading(ak_csv_cell(&self->rows, i), false, &self->scratch);
        row.has_number |= ak_numeral_parse(text, &(ak_numeral){0});
        row.starts_with_number |= i == 0 && row.has_number;
    }
    return row;
}

/* Whether rows follow, and most of them are as wide as this one. */
static bool heads_table(const row_facts *rows, size_t count)
{
    size_t following = 0;
    size_t agreeing = 0;
    for (size_t i = 1; i < count; i++) {
        following += rows[i].filled > 0;
        agreeing += rows[i].filled > 0 && rows[i].cells == rows->cells;
    }
    return 2 * agreeing > following;
}

/* Rows above are titles only on good evidence, since they could be data. The row is words alone,
 * far wider, and heads a table. They do not look like a column of numbers under a heading. And they
 * are set apart by a blank row, or padded by a spreadsheet, or it heads numbers. */
static bool follows_titles(const row_facts *rows, size_t index, size_t count)
{
    const row_facts *row = &rows[index];
    if (row->filled < 2 || row->has_number || !heads_table(row, count - index))
        return false;
    for (size_t i = 0; i < index; i++) {
        if (2 * rows[i].filled > row->filled || rows[i].starts_with_number)
            return false;
    }
    bool heads_numbers = row[1].has_number && row[1].cells == row->cells;
    bool padded = row[-1].cells == row->cells && row[-1].filled == 1 && row->filled > 2;
    return row[-1].filled == 0 || heads_numbers || padded;
}

/* Without one, it is the first row that is no title. A delimiter scores by how many rows agree. */
static ak_csv_header find_by_shape(search *self)
{
    row_facts rows[MOST_ROWS];
    size_t count = 0;
    while (count < MOST_ROWS && ak_csv_next_row(&self->rows))
        rows[count++] = look_at_row(self);
    self->wants_more |= count < MOST_ROWS;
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

/* A certain header could have been taken before more text came, so nothing later may beat it. */
static bool is_better(const ak_csv_header *found, const ak_csv_header *best)
{
    if (found->certain != best->certain)
        return found->certain;
    if (found->certain && found->start != best->start)
        return found->start < best->start;
    return found->score > best->score;
}

/* Excel takes the delimiter from a first line such as sep=; */
static size_t take_delimiter_line(ak_view text, size_t start, ak_csv_syntax *syntax)
{
    ak_view rest = {text.bytes + start, text.size - start};
    size_t at = strlen("sep=");
    if (rest.size < at + 2 || !ak_view_starts_with(rest, ak_view_of("sep=")) || !rest.bytes[at] ||
        !strchr(AK_CSV_DELIMITERS, rest.bytes[at]) ||
        (rest.bytes[at + 1] != '\r' && rest.bytes[at + 1] != '\n'))
        return start;
    if (!syntax->delimiter)
        syntax->delimiter = rest.bytes[at];
    return start + at + 1;
}

bool ak_csv_find_header(ak_view text, size_t start, const ak_csv_names *names, ak_csv_syntax syntax,
                        ak_csv_header *header)
{
    start = take_delimiter_line(text, start, &syntax);
    char given[] = {(char)syntax.delimiter, 0};
    search self = {.syntax = syntax};
    bool failed = false;
    *header = (ak_csv_header){0};
    for (const char *next = *given ? given : AK_CSV_DELIMITERS; *next && !failed; next++) {
        self.syntax.delimiter = (uint8_t)*next;
        self.syntax.spaces_before_quotes = syntax.spaces_before_quotes && *next != '\t';
        failed = !ak_csv_rows_start(&self.rows, text, start, self.syntax);
        ak_csv_header found = names ? find_by_names(&self, names) : find_by_shape(&self);
        if (is_better(&found, header))
            *header = found;
    }
    header->certain |= !self.wants_more;
    failed |= self.scratch.failed;
    ak_csv_rows_clear(&self.rows);
    ak_buffer_clear(&self.scratch);
    return !failed;
}
