/* Text that a spreadsheet would run. Written with one more ' in front, it stays text. */
#ifndef AK_CONVERT_CSV_FORMULA_H
#define AK_CONVERT_CSV_FORMULA_H

#include "base/buffer.h"

/* Whether the text would run, past any leading ' that it has already. */
bool ak_csv_is_formula(ak_view text);

AK_INLINE bool ak_csv_is_guarded(ak_view text)
{
    return text.size && *text.bytes == '\'' && ak_csv_is_formula(text);
}

#endif
