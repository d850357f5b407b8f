#include "schema/name.h"

#include "base/utf8.h"
#include <ctype.h>
#include <locale.h>
#include <wctype.h>

/* The locale is loaded only for a name that needs it, and only once for that name. */
static bool is_unicode_letter(const uint8_t *character, size_t size, locale_t *unicode)
{
    wint_t code = character[0] & (0xffU >> (size + 1));
    for (size_t i = 1; i < size; i++)
        code = code << 6 | (character[i] & 0x3f);
    if (!*unicode)
        *unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    return *unicode && iswalpha_l(code, *unicode);
}

bool ak_name_is_valid(ak_view name, bool dotted)
{
    locale_t unicode = NULL;
    bool starting = true;
    bool valid = true;
    for (size_t at = 0, size; valid && at < name.size; at += size) {
        uint8_t byte = name.bytes[at];
        size = ak_utf8_character_size(name.bytes + at, name.bytes + name.size);
        bool letter = byte < 0x80 ? byte == '_' || isalpha(byte)
                                  : size && is_unicode_letter(name.bytes + at, size, &unicode);
        valid = letter || (!starting && (isdigit(byte) || (dotted && byte == '.')));
        starting = byte == '.';
    }
    if (unicode)
        freelocale(unicode);
    return valid && !starting;
}
