/* Parsing Canonical Form: a schema with all that does not shape its bytes left out. */
#ifndef AK_FINGERPRINT_CANONICAL_H
#define AK_FINGERPRINT_CANONICAL_H

#include "schema/type.h"
#include <avrokit/fingerprint.h>

ak_status ak_canonical_write(ak_buffer *out, const ak_schema *schema, ak_error *error);
/* Of any bytes. */
ak_digest ak_digest_of(ak_view text, ak_algorithm algorithm);

#endif
