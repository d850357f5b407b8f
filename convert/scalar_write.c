#include "convert/scalar.h"

#include "base/binary_text.h"
#include "base/decimal.h"
#include "schema/logical.h"

static bool write_decimal(ak_buffer *out, const ak_type *type, ak_view unscaled)
{
    int64_t scale = type->scale;
    if (type->logical == AK_BIG_DECIMAL && !ak_big_decimal_split(unscaled, &unscaled, &scale))
        return false;
    unscaled = ak_decimal_trim(unscaled);
    if (unscaled.size > AK_DECIMAL_MAX_BYTES ||
        !ak_buffer_reserve(out, ak_decimal_room(unscaled, scale)))
        return false;
    ak_buffer_end_at(out, ak_put_decimal(ak_buffer_end(out), unscaled, scale));
    return true;
}

bool ak_scalar_write_ascii(ak_buffer *out, const ak_type *type, ak_form form, ak_view content)
{
    if (form == AK_FORM_DECIMAL || form == AK_FORM_BIG_DECIMAL)
        return write_decimal(out, type, content);
    if (!ak_buffer_reserve(out,
                           (form == AK_FORM_BASE64 ? content.size / 3 * 4 : 2 * content.size) + 4))
        return false;
    uint8_t *end = ak_buffer_end(out);
    if (form == AK_FORM_BASE64)
        end = ak_put_base64(end, content);
    else if (form == AK_FORM_HEX)
        end = ak_put_hex(end, content);
    else
        end = ak_put_uuid(end, content.bytes);
    ak_buffer_end_at(out, end);
    return true;
}
