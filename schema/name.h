/* What makes a valid name, and making one from any key. */
#ifndef AK_SCHEMA_NAME_H
#define AK_SCHEMA_NAME_H

#include "base/buffer.h"
#include <jansson.h>

/* A letter or underscore, and then digits too. As in Java and IDL, any Unicode letter counts.
 * A `dotted` name is several of these. */
bool ak_name_is_valid(ak_view name, bool dotted);
/* A valid name in ASCII, which every implementation takes. */
bool ak_name_is_plain(ak_view key);

/* For schemas that are made from keys. `taken` is an object of the names in use, and each result is
 * a new reference, or NULL if memory runs out. */

/* Call this for all of a record's keys first, so that those which are valid stay as they are.
 * Returns false if memory runs out. */
bool ak_reserve_key(json_t *taken, ak_view key);
/* A field with a name in ASCII, and with the key as an attribute if that differs. */
json_t *ak_field_for_key(json_t *taken, ak_view key);
/* "line_items" gives "LineItems". */
json_t *ak_type_name_for_key(json_t *taken, ak_view key);

#endif
