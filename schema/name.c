#include "schema/name.h"

#include "base/utf8.h"
#include "schema/type.h"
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

bool ak_name_is_plain(ak_view key)
{
    for (size_t i = 0; i < key.size; i++) {
        if (key.bytes[i] >= 0x80)
            return false;
    }
    return ak_name_is_valid(key, false);
}

/* Each name counts its suffixes, so that many alike do not each start from 2. */
static json_t *claim(json_t *taken, const char *wish)
{
    json_t *count = json_object_get(taken, wish);
    json_t *name = json_string(wish);
    while (name && json_object_get(taken, json_string_value(name))) {
        json_decref(name);
        json_integer_set(count, json_integer_value(count) + 1);
        name = json_sprintf("%s_%" JSON_INTEGER_FORMAT, wish, json_integer_value(count));
    }
    if (name && json_object_set_new(taken, json_string_value(name), json_integer(1)) == 0)
        return name;
    json_decref(name);
    return NULL;
}

/* The key's words, which are its runs of ASCII letters and digits. */
static json_t *claim_words(json_t *taken, ak_view key, bool camel)
{
    char wish[128];
    size_t size = 0;
    for (size_t i = 0; i < key.size && size < sizeof wish - 3; i++) {
        uint8_t byte = key.bytes[i];
        bool starts_word = i == 0 || !isalnum(key.bytes[i - 1]);
        if (!isalnum(byte))
            continue;
        if (size ? starts_word && !camel : isdigit(byte))
            wish[size++] = '_';
        wish[size++] = (char)(camel && starts_word ? toupper(byte) : byte);
    }
    wish[size] = '\0';
    return claim(taken, size ? wish : camel ? "Record" : "field");
}

void ak_reserve_key(json_t *taken, ak_view key)
{
    if (ak_name_is_plain(key))
        json_object_setn_new(taken, ak_name_text(key), key.size, json_integer(1));
}

json_t *ak_field_for_key(json_t *taken, ak_view key)
{
    const char *text = key.size ? ak_name_text(key) : "";
    if (ak_name_is_plain(key))
        return json_pack("{s s%}", "name", text, key.size);
    return json_pack("{s o, s s%}", "name", claim_words(taken, key, false), AK_ORIGINAL_KEY, text,
                     key.size);
}

json_t *ak_type_name_for_key(json_t *taken, ak_view key)
{
    return claim_words(taken, key, true);
}
