/* Some text that is expected to come again, which is tried as one vector. */
#ifndef AK_CONVERT_JSON_GUESS_H
#define AK_CONVERT_JSON_GUESS_H

#include "base/buffer.h"
#include "base/vector.h"

/* Zeroed, it matches nothing. */
typedef struct ak_text_guess {
    uint8_t bytes[AK_VECTOR_BYTES];
    uint32_t bits; /* for the bytes that count */
    uint32_t size;
} ak_text_guess;

/* Text that a vector cannot hold leaves a guess that matches nothing. */
AK_INLINE void ak_text_guess_learn(ak_text_guess *guess, ak_view text)
{
    ak_vector_store(guess->bytes, ak_vector_load(text.bytes));
    guess->bits = text.size <= AK_VECTOR_BYTES ? ak_first_bits(text.size) : 0;
    guess->size = (uint32_t)text.size;
}

AK_INLINE bool ak_text_guess_holds(const ak_text_guess *guess, const uint8_t *in)
{
    uint32_t same = ak_vector_same(ak_vector_load(in), ak_vector_load(guess->bytes));
    return AK_LIKELY((same & guess->bits) == guess->bits && guess->bits);
}

#endif
