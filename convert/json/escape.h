/* Text into the inside of a JSON string. */
#ifndef AK_CONVERT_JSON_ESCAPE_H
#define AK_CONVERT_JSON_ESCAPE_H

#include "base/buffer.h"
#include "base/vector.h"

/* A control character takes \u00XX. */
enum { AK_ESCAPE_GROWTH = 6 };

/* Writes a character up to U+00FF as \u00XX. */
uint8_t *ak_put_code_escape(uint8_t *out, uint8_t character);

AK_INLINE uint8_t *ak_put_escape(uint8_t *out, uint8_t byte)
{
    static const uint8_t letters[128] = {['"'] = '"',  ['\\'] = '\\', ['\b'] = 'b', ['\f'] = 'f',
                                         ['\n'] = 'n', ['\r'] = 'r',  ['\t'] = 't'};
    if (AK_UNLIKELY(!letters[byte]))
        return ak_put_code_escape(out, byte);
    out[0] = '\\';
    out[1] = letters[byte];
    return out + 2;
}

/* Copies padded text, escaped, and sets a bit in `*high` if any of it is past ASCII. Each vector
 * is stored before it is judged, since nearly all are clean. */
AK_INLINE uint8_t *ak_put_escaped(uint8_t *out, ak_view text, uint32_t *high)
{
    const uint8_t *in = text.bytes;
    for (size_t left = text.size;;) {
        ak_vector bytes = ak_vector_load(in);
        ak_vector_store(out, bytes);
        uint32_t unsafe = ak_vector_unsafe(bytes);
        size_t clean = AK_VECTOR_BYTES;
        if (left <= AK_VECTOR_BYTES) {
            *high |= ak_vector_high(bytes) & ak_first_bits(left);
            if (AK_LIKELY(!(unsafe & ak_first_bits(left))))
                return out + left;
        } else {
            *high |= ak_vector_high(bytes);
        }
        if (AK_UNLIKELY(unsafe)) {
            size_t before = (size_t)__builtin_ctz(unsafe);
            out = ak_put_escape(out + before, in[before]);
            clean = before + 1;
        } else {
            out += AK_VECTOR_BYTES;
        }
        in += clean;
        left -= clean;
    }
}

/* Each appends a whole string, with its quotes. The first takes padded UTF-8; the second makes a
 * character of every byte. */
void ak_json_append_string(ak_buffer *out, ak_view text);
void ak_json_append_latin1(ak_buffer *out, ak_view bytes);

#endif
