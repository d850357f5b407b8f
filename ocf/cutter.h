/* Reading container files, also several joined with cat. */
#ifndef AK_OCF_CUTTER_H
#define AK_OCF_CUTTER_H

#include "schema/cutter.h"

/* Reads the header. `earlier` is the cutter of the input before, of any format, or NULL. */
ak_status ak_ocf_cutter_new(ak_input *input, const ak_reading *reading, const ak_cutter *earlier,
                            ak_cutter **cutter, ak_error *error);

#endif
