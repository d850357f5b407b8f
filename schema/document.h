/* A schema's text as a JSON document. Real schemas stray from JSON: Java allows comments, and
 * Python writes a bare NaN for such a default. */
#ifndef AK_SCHEMA_DOCUMENT_H
#define AK_SCHEMA_DOCUMENT_H

#include "base/buffer.h"
#include <avrokit/schema.h>
#include <jansson.h>

/* Parses the text, and appends it to `compact` as JSON with no spaces or comments. Numbers and
 * strings keep their spelling there, so no attribute changes on its way to a new file. */
ak_status ak_document_parse(ak_view text, ak_strictness strictness, json_t **json,
                            ak_buffer *compact, ak_error *error);
/* The JSON alone, leniently. */
ak_status ak_document_load(ak_view text, json_t **json, ak_error *error);

/* Whether it is a protocol, as in an .avpr file. `json` may be NULL. */
bool ak_document_is_protocol(const json_t *json);

#endif
