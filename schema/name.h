/* What makes a valid name. */
#ifndef AK_SCHEMA_NAME_H
#define AK_SCHEMA_NAME_H

#include "base/buffer.h"

/* A letter or underscore, and then digits too. As in Java and IDL, any Unicode letter counts.
 * A `dotted` name is several of these. */
bool ak_name_is_valid(ak_view name, bool dotted);

#endif
