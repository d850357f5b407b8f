/* Scalars to and from their text, with no quoting: what is left when a text format has done its
 * own part. Formats inline the common spellings of numbers and strings themselves. */
#ifndef AK_CONVERT_SCALAR_H
#define AK_CONVERT_SCALAR_H

#include "base/numeral.h"
#include "convert/form.h"

/* Appends the text of bytes, a fixed, a decimal or a UUID, for the forms that are plain ASCII.
 * Returns false if it has none, for a reason that a walk can give, or if memory runs out. */
bool ak_scalar_write_ascii(ak_buffer *out, const ak_type *type, ak_form form, ak_view content);

typedef struct ak_scalar_rules {
    bool assume_utc;
    /* For a schema from someone else's file, whose malformed UUIDs must come back as they were. */
    bool any_uuid;
} ak_scalar_rules;

/* The room that reading needs, besides the size of the text and of a fixed. */
enum { AK_SCALAR_ROOM = 4096 + 32 };
/* The text may lie in that room, if it starts this far in. */
enum { AK_SCALAR_TEXT_GAP = 16 };

/* Each writes the binary encoding of a value and returns its end, or NULL with the error set.
 * Text needs padding after it. */
uint8_t *ak_scalar_read_text(uint8_t *out, const ak_type *type, ak_form form, ak_view text,
                             ak_scalar_rules rules, ak_error *error);
uint8_t *ak_scalar_read_number(uint8_t *out, const ak_type *type, ak_form form,
                               const ak_numeral *number, ak_error *error);

/* Whether the form is read from a number at all. */
bool ak_form_takes_numbers(ak_form form);

#endif
