/* JSON values as text. Unlike jansson's own writer, this one spells 0.1 as 0.1, and escapes every
 * character that a terminal may act on. */
#ifndef AK_SCHEMA_DUMP_H
#define AK_SCHEMA_DUMP_H

#include "base/buffer.h"
#include <jansson.h>

void ak_dump_json(ak_buffer *out, const json_t *value);
void ak_dump_string(ak_buffer *out, ak_view text);
/* Valid UTF-8 as it is, but for controls other than LF and tab, which become \uXXXX. */
void ak_dump_printable(ak_buffer *out, ak_view text);
void ak_dump_integer(ak_buffer *out, int64_t value);

#endif
