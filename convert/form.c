#include "convert/form.h"

const char *const ak_duration_parts[AK_DURATION_PARTS] = {"months", "days", "millis"};

ak_form ak_form_of(const ak_type *type, const ak_dialect *dialect)
{
    static const ak_form by_logical[] = {
        [AK_DECIMAL] = AK_FORM_DECIMAL, [AK_BIG_DECIMAL] = AK_FORM_BIG_DECIMAL,
        [AK_UUID] = AK_FORM_UUID_FIXED, [AK_DURATION] = AK_FORM_DURATION,
        [AK_TEMPORAL] = AK_FORM_TIME,
    };
    static const ak_form by_style[] = {
        [AK_BYTES_BASE64] = AK_FORM_BASE64,
        [AK_BYTES_HEX] = AK_FORM_HEX,
        [AK_BYTES_TEXT] = AK_FORM_UTF8,
    };
    static const ak_form by_kind[] = {
        [AK_NULL] = AK_FORM_NULL,     [AK_BOOLEAN] = AK_FORM_BOOLEAN, [AK_INT] = AK_FORM_INT,
        [AK_LONG] = AK_FORM_LONG,     [AK_FLOAT] = AK_FORM_FLOAT,     [AK_DOUBLE] = AK_FORM_DOUBLE,
        [AK_STRING] = AK_FORM_STRING, [AK_ENUM] = AK_FORM_ENUM,       [AK_RECORD] = AK_FORM_RECORD,
        [AK_ARRAY] = AK_FORM_ARRAY,   [AK_MAP] = AK_FORM_MAP,         [AK_UNION] = AK_FORM_UNION,
    };
    if (type->logical && !dialect->avro_json)
        return type->kind == AK_STRING ? AK_FORM_UUID_STRING : by_logical[type->logical];
    if (type->kind == AK_BYTES || type->kind == AK_FIXED)
        return dialect->avro_json ? AK_FORM_LATIN1 : by_style[dialect->style.bytes];
    return by_kind[type->kind];
}
