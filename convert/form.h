/* The form that a type's values take as text, which every text format shares. */
#ifndef AK_CONVERT_FORM_H
#define AK_CONVERT_FORM_H

#include "schema/type.h"
#include <avrokit/text.h>

typedef enum ak_form {
    AK_FORM_NULL,
    AK_FORM_BOOLEAN,
    AK_FORM_INT,
    AK_FORM_LONG,
    AK_FORM_FLOAT,
    AK_FORM_DOUBLE,
    AK_FORM_STRING,
    AK_FORM_ENUM,
    /* bytes and fixed */
    AK_FORM_BASE64,
    AK_FORM_HEX,
    AK_FORM_UTF8,
    AK_FORM_LATIN1,
    /* logical types */
    AK_FORM_DECIMAL,
    AK_FORM_BIG_DECIMAL,
    AK_FORM_UUID_STRING,
    AK_FORM_UUID_FIXED,
    AK_FORM_TIME,
    AK_FORM_DURATION,

    AK_FORM_RECORD,
    AK_FORM_ARRAY,
    AK_FORM_MAP,
    AK_FORM_UNION,
    AK_FORM_COUNT
} ak_form;

/* One way to spell values. */
typedef struct ak_dialect {
    /* As the specification's JSON: logical types as what underlies them, a character for each
     * byte, and every union tagged. */
    bool avro_json;
    ak_text_style style;
} ak_dialect;

ak_form ak_form_of(const ak_type *type, const ak_dialect *dialect);

/* A duration is three little-endian 32-bit counts, under these names. */
enum { AK_DURATION_PARTS = 3 };
extern const char *const ak_duration_parts[AK_DURATION_PARTS];

#endif
