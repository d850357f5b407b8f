#include "convert/csv/observe.h"

#include "base/real_text.h"

/* A cell that is text if its column is, and otherwise null. */
enum { SAW_BLANK = AK_SAW_CELLS << 1 };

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
    } else if (*word.bytes > '9' || ak_view_is(word, "-Infinity")) {
        *saw |= ak_cell_truth(word) >= 0                 ? AK_SAW_BOOLEAN
                : ak_nonfinite_named(word, &(double){0}) ? AK_SAW_NONFINITE
                                                         : AK_SAW_STRING;
    } else if (ak_cell_plain_number(&word, rules, false, room) == AK_NUMBER_PLAIN &&
               is_number(word) && (word.bytes != room || rules->usual_mark == ',')) {
        AK_BEST_VARIANT(ak_sketch_record)(column, word.bytes);
    } else {
        *saw |= AK_SAW_STRING;
    }
}

void ak_csv_settle(ak_sketch *records)
{
    for (size_t i = 0; i < records->field_count; i++) {
        ak_sketch *column = &records->fields[i]->value;
        unsigned saw = column->saw;
        bool finite = saw & (AK_SAW_WHOLE | AK_SAW_FRACTION | AK_SAW_EXACT);
        bool number = finite || saw & AK_SAW_NONFINITE;
        bool too_exact = saw & AK_SAW_EXACT &&
                         (saw & AK_SAW_NONFINITE ||
                          (uint64_t)column->whole_digits + column->places > MOST_DECIMAL_DIGITS);
        bool typed =
            !(saw & AK_SAW_STRING) && (saw & AK_SAW_BOOLEAN ? !number : finite && !too_exact);
        if (saw & AK_SAW_CELLS)
            column->saw = typed ? saw | (saw & SAW_BLANK ? AK_SAW_NULL : 0)
                                : (saw & AK_SAW_NULL) | AK_SAW_STRING;
    }
}
