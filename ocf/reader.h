/* Reading container files, also several joined with cat. */
#ifndef AK_OCF_READER_H
#define AK_OCF_READER_H

#include "schema/reader.h"

/* Reads the header. `earlier` is the reader of the input before, of any format, or NULL. */
ak_status ak_ocf_reader_new(ak_input *input, const ak_reading *reading, const ak_reader *earlier,
                            ak_reader **reader, ak_error *error);

#endif
