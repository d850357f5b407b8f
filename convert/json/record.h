/* Reading one whole record: setting the parser up, and giving it the room that it asks for. */
#ifndef AK_CONVERT_JSON_RECORD_H
#define AK_CONVERT_JSON_RECORD_H

#include "convert/json/parser.h"
#include "schema/cutter.h"

/* For a parser that is zeroed or has been used. Its `end` is for the caller to set. */
void ak_parser_prepare(ak_parser *parser, const ak_reading *reading, bool avro_json,
                       ak_batch *batch);
void ak_parser_clear(ak_parser *parser);

/* Appends the value at `in` to the batch's `data` and `marks`, and notes its losses under the
 * batch's next record. Returns the byte after it, or NULL with the parser's fault set. */
const uint8_t *ak_parse_record(ak_parser *parser, ak_parse_node *plan, const uint8_t *in,
                               ak_batch *batch);

#endif
