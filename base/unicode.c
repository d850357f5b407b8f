#include "base/unicode.h"

#include <locale.h>
#include <pthread.h>
#include <wchar.h>
#include <wctype.h>

/* Loaded on first use, and never changed afterwards. */
static locale_t tables;

static void load_tables(void)
{
    tables = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
}

static bool has_tables(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_tables);
    return tables != NULL;
}

uint32_t ak_code_point(const uint8_t *character, size_t size)
{
    uint32_t code = size == 1 ? character[0] : character[0] & (0xffU >> (size + 1));
    for (size_t i = 1; i < size; i++)
        code = code << 6 | (character[i] & 0x3f);
    return code;
}

bool ak_unicode_is_letter(uint32_t code)
{
    return code < 0x80 ? (code | 0x20) - 'a' < 26 : has_tables() && iswalpha_l(code, tables);
}

uint32_t ak_unicode_lower(uint32_t code)
{
    if (code < 0x80)
        return code - 'A' < 26 ? code | 0x20 : code;
    return has_tables() ? towlower_l(code, tables) : code;
}

int ak_unicode_width(uint32_t code)
{
    if (ak_unicode_is_control(code))
        return -1;
    if (code < 0x80)
        return 1;
    if (!has_tables())
        return -1;
    locale_t own = uselocale(tables);
    int width = wcwidth((wchar_t)code);
    uselocale(own);
    return width;
}
