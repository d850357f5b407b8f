/* Schemas in notations other than JSON. No text of a schema comes out as a control code. */
#ifndef AVROKIT_SHOW_H
#define AVROKIT_SHOW_H

#include <avrokit/schema.h>

AK_BEGIN_API

/* Avro IDL that parses back to an alike schema with the same docs, defaults and attributes. Where
 * IDL cannot say that, it fails with AK_BAD_DATA and writes nothing. */
ak_status ak_write_idl(ak_output *output, const ak_schema *schema, ak_error *error);

/* An outline for people: fields with their types, defaults and first lines of docs. Each named type
 * is spelled out once. */
ak_status ak_write_tree(ak_output *output, const ak_schema *schema, ak_error *error);

AK_END_API
#endif
