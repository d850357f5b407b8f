/* The hot path: cells that are spelled as we print them. */
#include "convert/csv/row.h"

#include "convert/plain.h"

/* Returns NULL for any other spelling. */
AK_INLINE uint8_t *read_usual(const ak_row_parser *self, const ak_csv_column *column, ak_view cell,
                              uint8_t *out, bool has_points)
{
    ak_cursor at = {cell.bytes, out};
    int64_t whole = 0;
    switch (column->action) {
    case AK_FORM_BOOLEAN:
        at = ak_try_boolean(at);
        break;
    case AK_FORM_INT:
        at = ak_try_whole(at, AK_INT);
        break;
    case AK_FORM_LONG:
        at = ak_try_whole(at, AK_LONG);
        break;
    case AK_FORM_FLOAT:
        at = has_points ? ak_try_real(at, AK_FLOAT) : AK_FAILED;
        break;
    case AK_FORM_DOUBLE:
        at = has_points ? ak_try_real(at, AK_DOUBLE) : AK_FAILED;
        break;
    case AK_FORM_STRING:
        if (AK_UNLIKELY(*cell.bytes == '"' || *cell.bytes == '\'' || *cell.bytes == ' '))
            return NULL;
        *out = (uint8_t)(2 * cell.size);
        return ak_put_padded(AK_LIKELY(cell.size < 64) ? out + 1
                                                       : ak_put_long(out, (int64_t)cell.size),
                             cell.bytes, cell.size);
    case AK_FORM_ENUM:
        whole = ak_names_find(&column->type->positions, cell);
        return whole != AK_NOT_FOUND ? ak_put_long(out, whole) : NULL;
    case AK_FORM_TIME:
        return ak_time_parse(cell, column->type->clock, self->rules.scalar.assume_utc, &whole)
                   ? NULL
                   : ak_put_long(out, whole);
    default:
        return NULL;
    }
    return at.in == cell.bytes + cell.size ? at.out : NULL;
}

bool AK_VARIANT(ak_csv_read_row)(ak_row_parser *parser)
{
    ak_buffer *data = &parser->batch->data;
    const ak_csv_rows rows = parser->rows;
    const ak_csv_column *last = parser->columns.end;
    bool has_points = parser->rules.usual_mark == '.';
    parser->room =
        rows.end - rows.start + (size_t)(last - parser->columns.first) * (AK_VARINT_MAX_BYTES + 1);
    if (!ak_buffer_reserve(data, parser->room))
        return false;
    uint8_t *out = ak_buffer_end(data);
    for (const ak_csv_column *column = parser->columns.first; column < last; column++) {
        uint8_t *done = NULL;
        if (AK_LIKELY(column->cell != AK_NOT_FOUND)) {
            ak_view cell = ak_csv_cell(&rows, column->cell);
            /* The branch, which a column that is no union writes over. */
            *out = column->null_byte ^ (cell.size ? 2 : 0);
            if (cell.size)
                done = read_usual(parser, column, cell, out + column->optional, has_points);
            else if (column->optional)
                done = out + 1;
        } else if (column->action == AK_CSV_GROUP) {
            const ak_csv_column *passed = column;
            bool may_be_passed = column->optional || column->default_value.bytes;
            done = may_be_passed ? ak_row_start_group(parser, &passed, out) : out;
            if (!done)
                return false;
            column = passed;
        }
        if (!(out = AK_LIKELY(done) ? done : ak_row_read_unusual(parser, column, out)))
            return false;
    }
    ak_buffer_end_at(data, out);
    return true;
}
