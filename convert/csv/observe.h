/* Sketching the columns of CSV, for inference. */
#ifndef AK_CONVERT_CSV_OBSERVE_H
#define AK_CONVERT_CSV_OBSERVE_H

#include "convert/csv/cell.h"
#include "convert/infer/sketch.h"

/* Each column has a sketcher, which is shown its numbers as JSON. */
void ak_csv_observe(ak_sketcher *column, ak_view text, bool quoted, const ak_cell_rules *rules);

/* Once all is merged: a column of mixed cells is text, where JSON would have a union. */
void ak_csv_settle(ak_sketch *records);

/* The mark of a column's sketch. */
enum { AK_SAW_CELLS = 1 << 16 };

#endif
