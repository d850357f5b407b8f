#include "schema/name.h"

#include "base/unicode.h"
#include "base/utf8.h"
#include "schema/type.h"
#include <ctype.h>

bool ak_name_is_valid(ak_view name, bool dotted)
{
    bool starting = true;
    bool valid = true;
    for (size_t at = 0, size; valid && at < name.size; at += size) {
        uint8_t byte = name.bytes[at];
        size = ak_utf8_character_size(name.bytes + at, name.bytes + name.size);
        bool letter =
            byte == '_' || (size && ak_unicode_is_letter(ak_code_point(name.bytes + at, size)));
        valid = letter || (!starting && (isdigit(byte) || (dotted && byte == '.')));
        starting = byte == '.';
    }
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

bool ak_reserve_key(json_t *taken, ak_view key)
{
    return !ak_name_is_plain(key) ||
           json_object_setn_new(taken, ak_name_text(key), key.size, json_integer(1)) == 0;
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
