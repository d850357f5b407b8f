/* The words of Avro IDL, which its parser and its printer share. */
#ifndef AK_SCHEMA_IDL_WORDS_H
#define AK_SCHEMA_IDL_WORDS_H

#include "base/buffer.h"

/* A keyword that stands for a whole type. */
typedef struct ak_idl_type_word {
    const char *word;
    const char *type;
    const char *logical_name; /* NULL for a primitive type */
} ak_idl_type_word;

/* Both give NULL where there is none. */
const ak_idl_type_word *ak_idl_type_of_word(ak_view word);
const ak_idl_type_word *ak_idl_word_of_logical(const char *type, const char *logical_name);

bool ak_idl_is_keyword(ak_view word);

/* Names joined by dots or dashes, as an annotation may have them. */
bool ak_idl_is_identifier(ak_view text);

#endif
