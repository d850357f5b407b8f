/* UTF-8 checked 32 bytes at a time, by the method of Keiser and Lemire ("Validating UTF-8 in less
 * than one instruction per byte"): every fault shows in a pair of neighbouring bytes, so three
 * table look-ups on their nibbles, ANDed, leave a bit set only where a pair is wrong. */
#include "base/utf8.h"

enum {
    UNFINISHED = 0x01, /* a lead, then no continuation */
    UNSTARTED = 0x02,  /* ASCII, then a continuation */
    OVERLONG_2 = 0x04, /* C0 or C1 */
    OVERLONG_3 = 0x08, /* E0, then 80..9F */
    SURROGATE = 0x10,  /* ED, then A0..BF */
    FOUR_LOW = 0x20,   /* F0 or F5..FF, then 80..8F */
    FOUR_HIGH = 0x40,  /* F4..FF, then 90..BF */
    CONTINUING = 0x80, /* two continuations: right only as a third or fourth byte */
    ALWAYS = UNFINISHED | UNSTARTED | CONTINUING,
    FOLLOWER = UNSTARTED | CONTINUING | OVERLONG_2,
    PAST_F4 = ALWAYS | FOUR_LOW | FOUR_HIGH,
};

/* clang-format off */
static const uint8_t by_first_high[16] = {
    UNSTARTED, UNSTARTED, UNSTARTED, UNSTARTED, UNSTARTED, UNSTARTED, UNSTARTED, UNSTARTED,
    CONTINUING, CONTINUING, CONTINUING, CONTINUING,
    UNFINISHED | OVERLONG_2, UNFINISHED,
    UNFINISHED | OVERLONG_3 | SURROGATE, UNFINISHED | FOUR_LOW | FOUR_HIGH,
};
static const uint8_t by_first_low[16] = {
    ALWAYS | OVERLONG_2 | OVERLONG_3 | FOUR_LOW, ALWAYS | OVERLONG_2, ALWAYS, ALWAYS,
    ALWAYS | FOUR_HIGH, PAST_F4, PAST_F4, PAST_F4,
    PAST_F4, PAST_F4, PAST_F4, PAST_F4,
    PAST_F4, PAST_F4 | SURROGATE, PAST_F4, PAST_F4,
};
static const uint8_t by_second_high[16] = {
    UNFINISHED, UNFINISHED, UNFINISHED, UNFINISHED, UNFINISHED, UNFINISHED, UNFINISHED, UNFINISHED,
    FOLLOWER | OVERLONG_3 | FOUR_LOW, FOLLOWER | OVERLONG_3 | FOUR_HIGH,
    FOLLOWER | SURROGATE | FOUR_HIGH, FOLLOWER | SURROGATE | FOUR_HIGH,
    UNFINISHED, UNFINISHED, UNFINISHED, UNFINISHED,
};
/* clang-format on */

AK_INLINE __m256i look_up(const uint8_t table[16], __m256i nibbles)
{
    __m256i both = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i_u *)table));
    return _mm256_shuffle_epi8(both, nibbles & _mm256_set1_epi8(0x0f));
}

AK_INLINE __m256i faults_in(__m256i bytes, __m256i before)
{
    __m256i straddle = _mm256_permute2x128_si256(before, bytes, 0x21);
    __m256i one_back = _mm256_alignr_epi8(bytes, straddle, 15);
    __m256i pairs = look_up(by_first_high, _mm256_srli_epi16(one_back, 4)) &
                    look_up(by_first_low, one_back) &
                    look_up(by_second_high, _mm256_srli_epi16(bytes, 4));
    /* The top bit survives where E0.. stands two back, or F0.. three back. */
    __m256i third =
        _mm256_subs_epu8(_mm256_alignr_epi8(bytes, straddle, 14), _mm256_set1_epi8(0x60));
    __m256i fourth =
        _mm256_subs_epu8(_mm256_alignr_epi8(bytes, straddle, 13), _mm256_set1_epi8(0x70));
    return pairs ^ ((third | fourth) & _mm256_set1_epi8((char)CONTINUING));
}

bool ak_utf8_valid_avx2(ak_view text)
{
    __m256i before = _mm256_setzero_si256();
    __m256i faults = before;
    size_t at = 0;
    for (; text.size - at >= AK_VECTOR_BYTES; at += AK_VECTOR_BYTES) {
        __m256i bytes = ak_vector_load(text.bytes + at);
        faults |= faults_in(bytes, before);
        before = bytes;
    }
    /* Zeros stand in for what follows the text, which exposes an unfinished last character. */
    __m256i places = _mm256_setr_epi64x(0x0706050403020100, 0x0f0e0d0c0b0a0908, 0x1716151413121110,
                                        0x1f1e1d1c1b1a1918);
    __m256i inside = _mm256_cmpgt_epi8(_mm256_set1_epi8((char)(text.size - at)), places);
    faults |= faults_in(ak_vector_load(text.bytes + at) & inside, before);
    return _mm256_testz_si256(faults, faults);
}
