/* UTF-8 checks in every instruction set, against decoding each character. */
#include "base/utf8.h"
#include "tests/library/support.h"
#include "tests/library/variant.h"

static bool decodes(const uint8_t *in, size_t size)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    for (size_t at = 0; at < size;) {
        size_t ones = (size_t)__builtin_clz(~((uint32_t)in[at] << 24));
        if (ones == 1 || ones > 4 || ones > size - at)
            return false;
        uint32_t point = in[at++] & (0x7fU >> ones);
        for (size_t i = 1; i < ones; i++) {
            if (in[at] >> 6 != 2)
                return false;
            point = point << 6 | (in[at++] & 63);
        }
        if (point < least[ones] || point > 0x10ffff || (point >= 0xd800 && point <= 0xdfff))
            return false;
    }
    return true;
}

static void check_text(ak_view text, bool valid)
{
    EACH_VARIANT (it)
        CHECK(it->utf8_valid(text) == valid && it->utf8_valid_inline(text) == valid,
              "%s is wrong about %s", it->name, ak_excerpt_of(text).text);
}

/* Puts the sequence before, across and after the boundary, both last and with text after it. */
static void check_around(size_t boundary, const uint8_t *sequence, size_t size)
{
    bool valid = decodes(sequence, size);
    for (size_t at = boundary - size; at <= boundary; at++) {
        uint8_t text[3 * AK_VECTOR_BYTES + AK_PADDING];
        memset(text, 'a', sizeof text);
        memcpy(text + at, sequence, size);
        check_text((ak_view){text, boundary + AK_VECTOR_BYTES}, valid);
        /* Continuations in the padding must neither finish a character nor spoil the text. */
        memset(text + at + size, 0x80, 4);
        check_text((ak_view){text, at + size}, valid);
    }
}

TEST(all_two_byte_sequences_at_every_boundary)
{
    for (size_t boundary = 16; boundary <= 64; boundary += 16) {
        for (uint32_t bits = 0; bits < 1 << 16; bits++)
            check_around(boundary, (const uint8_t *)&bits, 2);
    }
}

/* One that starts with ASCII is a two-byte sequence, and so was tried above. */
TEST(all_three_byte_sequences_at_a_boundary)
{
    for (uint32_t bits = 1 << 23; bits < 1 << 24; bits++)
        check_around(AK_VECTOR_BYTES,
                     (uint8_t[]){(uint8_t)(bits >> 16), (uint8_t)(bits >> 8), (uint8_t)bits}, 3);
}

TEST(four_byte_sequences_at_the_edges_of_their_ranges)
{
    static const uint8_t edges[] = {0x00, 0x7f, 0x80, 0xbf, 0xc2, 0xff};
    for (unsigned start = 0xe000; start <= 0xffff; start++) {
        for (size_t i = 0; i < AK_COUNT(edges) * AK_COUNT(edges); i++) {
            uint8_t sequence[] = {(uint8_t)(start >> 8), (uint8_t)start, edges[i / sizeof edges],
                                  edges[i % sizeof edges]};
            check_around(AK_VECTOR_BYTES, sequence, 4);
        }
    }
}

TEST(seeded_text_whole_damaged_and_cut)
{
    static const size_t planes[] = {0x80, 0x800, 0xd800, 0x110000};
    rng random = {1};
    for (size_t round = 0; round < 30000; round++) {
        uint8_t text[4 * 60 + AK_PADDING];
        uint8_t *end = text;
        rng_fill(&random, text, sizeof text);
        for (size_t left = 1 + round % 60; left; left--) {
            size_t point = rng_below(&random, planes[rng_below(&random, 4)]);
            end = ak_utf8_put(end, point >> 11 == 0xd800 >> 11 ? 0xfffd : (uint32_t)point);
        }
        size_t size = (size_t)(end - text);
        assert_true(decodes(text, size));
        check_text((ak_view){text, size}, true);
        size_t at = rng_below(&random, size);
        check_text((ak_view){text, at}, decodes(text, at));
        text[at] = (uint8_t)rng_next(&random);
        check_text((ak_view){text, size}, decodes(text, size));
    }
}

/* The example of "U+FFFD substitution of maximal subparts" in the Unicode Standard. */
TEST(repair_replaces_each_maximal_subpart)
{
    static const uint8_t text[] = {0x61, 0xf1, 0x80, 0x80, 0xe1, 0x80, 0xc2,
                                   0x62, 0x80, 0x63, 0x80, 0xbf, 0x64};
    ak_buffer repaired = {0};
    assert_int_equal(ak_utf8_repair(&repaired, (ak_view){text, sizeof text}), 6);
    CHECK_SAME(ak_buffer_view(&repaired), ak_view_of("a\ufffd\ufffd\ufffdb\ufffdc\ufffd\ufffdd"));
    ak_buffer_clear(&repaired);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_two_byte_sequences_at_every_boundary),
        cmocka_unit_test(all_three_byte_sequences_at_a_boundary),
        cmocka_unit_test(four_byte_sequences_at_the_edges_of_their_ranges),
        cmocka_unit_test(seeded_text_whole_damaged_and_cut),
        cmocka_unit_test(repair_replaces_each_maximal_subpart),
    };
    return RUN_TESTS(tests);
}
