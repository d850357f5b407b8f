#include "schema/idl/words.h"

#include "schema/name.h"

static const ak_idl_type_word type_words[] = {
    {"null", "null", NULL},
    {"boolean", "boolean", NULL},
    {"int", "int", NULL},
    {"long", "long", NULL},
    {"float", "float", NULL},
    {"double", "double", NULL},
    {"bytes", "bytes", NULL},
    {"string", "string", NULL},
    {"date", "int", "date"},
    {"time_ms", "int", "time-millis"},
    {"timestamp_ms", "long", "timestamp-millis"},
    {"local_timestamp_ms", "long", "local-timestamp-millis"},
    {"uuid", "string", "uuid"},
};

const ak_idl_type_word *ak_idl_type_of_word(ak_view word)
{
    for (const ak_idl_type_word *it = type_words; it < type_words + AK_COUNT(type_words); it++) {
        if (ak_view_is(word, it->word))
            return it;
    }
    return NULL;
}

const ak_idl_type_word *ak_idl_word_of_logical(const char *type, const char *logical_name)
{
    for (const ak_idl_type_word *it = type_words; it < type_words + AK_COUNT(type_words); it++) {
        if (logical_name && it->logical_name && strcmp(it->logical_name, logical_name) == 0 &&
            strcmp(it->type, type) == 0)
            return it;
    }
    return NULL;
}

bool ak_idl_is_keyword(ak_view word)
{
    static const char *const others[] = {
        "array",  "decimal", "enum", "error",     "false",  "fixed",    "idl",
        "import", "map",     "true", "namespace", "oneway", "protocol", "record",
        "schema", "throws",  "void", "union",     "NaN",    "Infinity",
    };
    for (size_t i = 0; i < AK_COUNT(others); i++) {
        if (ak_view_is(word, others[i]))
            return true;
    }
    return ak_idl_type_of_word(word) != NULL;
}

bool ak_idl_is_identifier(ak_view text)
{
    const uint8_t *end = text.bytes + text.size;
    for (const uint8_t *part = text.bytes;;) {
        const uint8_t *dash = memchr(part, '-', (size_t)(end - part));
        if (!ak_name_is_valid(ak_view_between(part, dash ? dash : end), true))
            return false;
        if (!dash)
            return true;
        part = dash + 1;
    }
}
