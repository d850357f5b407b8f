/* Telling an input's format by its first bytes. */
#ifndef AK_CONVERT_DETECT_H
#define AK_CONVERT_DETECT_H

#include "base/input.h"
#include <avrokit/source.h>

/* Also unwraps gzip. An input that is not what the options allow is refused with a hint. */
ak_status ak_detect_format(ak_input *input, const ak_source_options *options, bool only_input,
                           ak_format *format, ak_error *error);

#endif
