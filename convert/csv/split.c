#include "convert/csv/split.h"

/* The lists grow with what is found, not with the size of the text. */
enum { SLICE_BYTES = 16 << 10 };

bool ak_csv_rows_start(ak_csv_rows *rows, ak_view text, size_t start, ak_csv_syntax syntax)
{
    ak_csv_scanner *scan_on = AK_BEST_VARIANT(ak_csv_scan_on);
    /* The first entry is for the end of the cell before the first. */
    ak_csv_scan scan = {syntax, start, .separator_count = 1};
    rows->separators.size = rows->rows.size = rows->next = 0;
    do {
        if (!ak_buffer_reserve(&rows->separators, (SLICE_BYTES + 1) * sizeof(uint32_t)) ||
            !ak_buffer_reserve(&rows->rows, SLICE_BYTES * sizeof(uint32_t))) {
            rows->rows.size = 0;
            return false;
        }
        scan.separators = AK_ITEMS(rows->separators, uint32_t);
        scan.rows = (uint32_t *)(void *)ak_buffer_end(&rows->rows);
        scan_on(&scan, (ak_view){text.bytes, ak_min(text.size, scan.at + SLICE_BYTES)});
        rows->separators.size = scan.separator_count * sizeof(uint32_t);
        ak_buffer_end_at(&rows->rows, (const uint8_t *)scan.rows);
    } while (scan.at < text.size);
    rows->text = text;
    rows->start = rows->end = start;
    rows->cell_ends = scan.separators + 1;
    rows->cells = 0;
    return true;
}

void ak_csv_rows_clear(ak_csv_rows *rows)
{
    ak_buffer_clear(&rows->separators);
    ak_buffer_clear(&rows->rows);
}

bool ak_csv_unquote(ak_view cell, ak_buffer *scratch, ak_view *text)
{
    *text = cell;
    if (cell.size == 0 || *cell.bytes != '"')
        return true;
    cell = ak_view_trim(cell);
    if (cell.size < 2 || cell.bytes[cell.size - 1] != '"')
        return false;
    *text = (ak_view){cell.bytes + 1, cell.size - 2};
    const uint8_t *in = text->bytes;
    const uint8_t *end = in + text->size;
    const uint8_t *quote = memchr(in, '"', text->size);
    if (!quote)
        return true;
    scratch->size = 0;
    if (!ak_buffer_reserve(scratch, text->size))
        return false;
    uint8_t *out = scratch->bytes;
    for (; quote; quote = memchr(in, '"', (size_t)(end - in))) {
        if (quote + 1 == end || quote[1] != '"')
            return false;
        out = ak_put_padded(out, in, (size_t)(quote + 1 - in));
        in = quote + 2;
    }
    out = ak_put_padded(out, in, (size_t)(end - in));
    *out = '\0';
    *text = ak_view_between(scratch->bytes, out);
    return true;
}

size_t ak_csv_filled_cells(const ak_csv_rows *rows)
{
    size_t count = rows->cells;
    while (count && ak_csv_is_blank(ak_csv_cell(rows, count - 1)))
        count--;
    return count;
}
