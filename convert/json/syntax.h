/* JSON's grammar, apart from any schema.
 *
 * Text is followed by a NUL and padding. A NUL is valid nowhere in JSON, so loops stop there
 * without comparing against an end. */
#ifndef AK_CONVERT_JSON_SYNTAX_H
#define AK_CONVERT_JSON_SYNTAX_H

#include "base/buffer.h"

typedef enum ak_json_kind {
    AK_JSON_NULL,
    AK_JSON_BOOLEAN,
    AK_JSON_NUMBER,
    AK_JSON_STRING,
    AK_JSON_ARRAY,
    AK_JSON_OBJECT,
    AK_JSON_KINDS /* and what starts no value */
} ak_json_kind;

AK_INLINE bool ak_json_is_space(uint8_t byte)
{
    return byte <= ' ' &&
           (UINT64_C(1) << byte & (UINT64_C(1) << ' ' | 1 << '\n' | 1 << '\r' | 1 << '\t'));
}

AK_INLINE const uint8_t *ak_json_skip_space(const uint8_t *in)
{
    while (ak_json_is_space(*in))
        in++;
    return in;
}

AK_INLINE bool ak_json_at(const uint8_t *in, const char *literal)
{
    return memcmp(in, literal, strlen(literal)) == 0;
}

/* The kind of the value at `in`. Python's bare NaN and Infinity count as numbers. */
ak_json_kind ak_json_kind_at(const uint8_t *in);

/* The run of letters, digits, signs and points at `in`: a number or a literal, if it is valid. */
ak_view ak_json_word_at(const uint8_t *in);

/* By the letter after a backslash: the byte that the two stand for, or 0. */
extern AK_HIDDEN const uint8_t ak_json_escaped_by[256];

/* Decodes the escape after a backslash, writing up to four bytes. Half a surrogate pair becomes
 * U+FFFD if `replaced` is there to count it. Returns the byte after the escape, or NULL. */
const uint8_t *ak_json_unescape(const uint8_t *in, uint8_t **out, uint64_t *replaced);

/* Returns the byte after the string whose opening quote is at `in`, or NULL if it is malformed. */
const uint8_t *ak_json_skip_string(const uint8_t *in);

typedef struct ak_json_stop {
    const uint8_t *at;
    bool too_deep;
} ak_json_stop;

/* Returns the byte after the value at `in`. If it is malformed or nests more than `depth` deep,
 * returns NULL and leaves `*stop` where that showed. */
const uint8_t *ak_json_skip_value(const uint8_t *in, uint64_t depth, ak_json_stop *stop);

/* Whether the text, which a NUL follows, is one value, or starts as one that nests very deep. */
bool ak_json_is_value(ak_view text);

#endif
