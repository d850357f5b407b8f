#include "convert/csv/observe.h"

#include "base/real_text.h"

enum {
    SAW_BLANK = AK_SAW_CELLS << 1, /* text if its column is, and otherwise null */
    SAW_DECIMAL_COMMA = AK_SAW_CELLS << 2,
};

/* Longer digits are some code, and more than any database has a decimal for. */
enum { MOST_DECIMAL_DIGITS = 76 };

/* Codes such as 01234, +4420 and 12E3 would not come back as they were. */
static bool is_number(ak_view text)
{
    ak_numeral number;
    if (!ak_numeral_scan(text, &number) || number.text.size != text.size)
        return false;
    const uint8_t *exponent = number.whole.bytes + number.whole.size;
    return exponent == text.bytes + text.size || *exponent == '.' || !ak_is_digit(exponent[1]);
}

void ak_csv_observe(ak_sketcher *column, ak_view text, bool quoted, const ak_cell_rules *rules)
{
    unsigned *saw = &column->records.saw;
    uint8_t room[AK_LOCAL_NUMBER_BYTES + AK_PADDING];
    ak_view word = ak_view_trim(text);
    if (word.size == 0) {
        *saw |= text.size || quoted ? SAW_BLANK : AK_SAW_NULL;
    } else if (*saw & AK_SAW_STRING) {
        return;
    } else if (ak_cell_is_boolean(word)) {
        *saw |= AK_SAW_BOOLEAN;
    } else if (*word.bytes > '9' || ak_view_is(word, "-Infinity")) {
        *saw |= ak_nonfinite_named(word, &(double){0}) ? AK_SAW_NONFINITE : AK_SAW_STRING;
    } else if (ak_cell_plain_number(&word, rules, false, room) == AK_NUMBER_PLAIN &&
               is_number(word) && (word.bytes != room || rules->usual_mark == ',')) {
        *saw |= word.bytes == room ? SAW_DECIMAL_COMMA : 0;
        AK_BEST_VARIANT(ak_sketch_record)(column, word.bytes);
    } else {
        *saw |= AK_SAW_STRING;
    }
}

static unsigned settled(const ak_sketch *column)
{
    unsigned saw = column->saw;
    /* A union of long and double is JSON in a cell, which has no decimal comma. */
    if (saw & AK_SAW_WIDE_WHOLE && saw & SAW_DECIMAL_COMMA)
        saw |= AK_SAW_EXACT;
    bool finite = saw & (AK_SAW_WHOLE | AK_SAW_FRACTION | AK_SAW_EXACT);
    bool nonfinite = saw & AK_SAW_NONFINITE;
    bool too_long = (uint64_t)column->whole_digits + column->places > MOST_DECIMAL_DIGITS;
    bool numbers = finite && !(saw & AK_SAW_EXACT && (nonfinite || too_long));
    bool typed = saw & AK_SAW_BOOLEAN ? !finite && !nonfinite : numbers;
    if (saw & AK_SAW_STRING || !typed)
        return (saw & AK_SAW_NULL) | AK_SAW_STRING;
    return saw & SAW_BLANK ? saw | AK_SAW_NULL : saw;
}

void ak_csv_settle(ak_sketch *records)
{
    for (size_t i = 0; i < records->field_count; i++) {
        ak_sketch *column = &records->fields[i]->value;
        if (column->saw & AK_SAW_CELLS)
            column->saw = settled(column);
    }
}
