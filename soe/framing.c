/* The names of framings. */
#include "base/binary_text.h"
#include <avrokit/framing.h>

#define DELIMITER "delim:"

static ak_status parse_delimiter(const char *text, ak_framing *framing, ak_error *error)
{
    static const char letters[] = "nrt\\";
    for (; *text && framing->delimiter_size < sizeof framing->delimiter; text++) {
        uint8_t *byte = &framing->delimiter[framing->delimiter_size++];
        const char *letter = *text == '\\' && text[1] ? strchr(letters, text[1]) : NULL;
        if (letter) {
            *byte = (uint8_t) "\n\r\t\\"[letter - letters];
            text++;
        } else if (strncmp(text, "\\x", 2) == 0 && text[2] &&
                   ak_decode_hex(byte, (ak_view){(const uint8_t *)text + 2, 2})) {
            text += 3;
        } else {
            *byte = (uint8_t)*text;
        }
    }
    if (*text || framing->delimiter_size == 0)
        return ak_error_set(error, AK_BAD_USAGE, "a delimiter has 1 to %zu bytes",
                            sizeof framing->delimiter);
    return AK_OK;
}

ak_status ak_framing_parse(const char *text, ak_framing *framing, ak_error *error)
{
    static const char *const names[] = {
        [AK_FRAMING_NONE] = "none",     [AK_FRAMING_LEN32] = "len32",
        [AK_FRAMING_VARINT] = "varint", [AK_FRAMING_BASE64] = "base64",
        [AK_FRAMING_HEX] = "hex",       [AK_FRAMING_SSE] = "sse",
    };
    *framing = (ak_framing){.kind = AK_FRAMING_NONE};
    for (; framing->kind < AK_FRAMING_DELIMITER; framing->kind++) {
        if (strcmp(text, names[framing->kind]) == 0)
            return AK_OK;
    }
    if (strncmp(text, DELIMITER, strlen(DELIMITER)) == 0)
        return parse_delimiter(text + strlen(DELIMITER), framing, error);
    return ak_error_set(error, AK_BAD_USAGE,
                        "a framing is none, len32, varint, base64, hex, sse or " DELIMITER
                        "TEXT, not \"%s\"",
                        text);
}

bool ak_framing_is_text(const ak_framing *framing)
{
    return framing->kind >= AK_FRAMING_BASE64 && framing->kind <= AK_FRAMING_SSE;
}
