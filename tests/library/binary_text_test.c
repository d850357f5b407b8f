#include "base/binary_text.h"
#include "tests/library/support.h"
#include <ctype.h>

static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

static void check_decoded(uint8_t *(*decode)(uint8_t *, ak_view), ak_view text, ak_view expected)
{
    uint8_t out[256];
    const uint8_t *end = decode(out, text);
    CHECK(end, "refused %s", ak_excerpt_of(text).text);
    CHECK_SAME(ak_view_between(out, end), expected);
}

TEST(base64_matches_rfc_4648)
{
    static const char *const texts[] = {"",         "Zg==",     "Zm8=",    "Zm9v",
                                        "Zm9vYg==", "Zm9vYmE=", "Zm9vYmFy"};
    for (size_t size = 0; size < AK_COUNT(texts); size++) {
        uint8_t out[16];
        ak_view bytes = {(const uint8_t *)"foobar", size};
        CHECK_SAME(ak_view_between(out, ak_put_base64(out, bytes)), ak_view_of(texts[size]));
        check_decoded(ak_decode_base64, ak_view_of(texts[size]), bytes);
    }
}

/* One bit at a time. */
static ak_buffer base64_of(ak_view bytes)
{
    ak_buffer text = {0};
    for (size_t bit = 0; bit < 8 * bytes.size;) {
        unsigned digit = 0;
        for (int i = 0; i < 6; i++, bit++)
            digit = 2 * digit + (bit / 8 < bytes.size && bytes.bytes[bit / 8] & 0x80 >> bit % 8);
        ak_buffer_append(&text, &alphabet[digit], 1);
    }
    while (text.size % 4)
        ak_buffer_append_byte(&text, '=');
    return text;
}

TEST(seeded_bytes_go_both_ways)
{
    rng random = {1};
    for (size_t i = 0; i < 5000; i++) {
        uint8_t bytes[100];
        uint8_t out[2 * sizeof bytes + 4];
        ak_view view = {bytes, i % sizeof bytes};
        rng_fill(&random, bytes, view.size);
        ak_buffer base64 = base64_of(view);
        ak_buffer hex = {0};
        for (size_t at = 0; at < view.size; at++)
            append_format(&hex, "%02x", bytes[at]);
        EACH_KERNEL (kernel) {
            CHECK_SAME(ak_view_between(out, ak_put_base64(out, view)), ak_buffer_view(&base64));
            check_decoded(ak_decode_base64, ak_buffer_view(&base64), view);
            CHECK_SAME(ak_view_between(out, ak_put_hex(out, view)), ak_buffer_view(&hex));
            check_decoded(ak_decode_hex, ak_buffer_view(&hex), view);
        }
        ak_buffer_clear(&base64);
        ak_buffer_clear(&hex);
    }
}

TEST(only_digits_are_taken_in_any_place)
{
    /* Two vectors and a tail. */
    uint8_t text[72];
    uint8_t out[sizeof text];
    ak_view view = {text, sizeof text};
    for (int byte = 0; byte < 256; byte++) {
        for (size_t at = 0; at < view.size; at++) {
            memset(text, 'A', sizeof text);
            text[at] = (uint8_t)byte;
            bool base64 = (byte && strchr(alphabet, byte)) || (byte == '=' && at == view.size - 1);
            EACH_KERNEL (kernel) {
                CHECK(!ak_decode_base64(out, view) == !base64, "%d at %zu", byte, at);
                CHECK(!ak_decode_hex(out, view) == !isxdigit(byte), "%d at %zu", byte, at);
            }
        }
    }
}

TEST(wrong_lengths_and_padding_are_refused)
{
    static const char *const texts[] = {"Zg", "Zg=", "Z===", "====", "Zh==", "Zm9=", "Zg==Zg=="};
    uint8_t out[8];
    for (size_t i = 0; i < AK_COUNT(texts); i++)
        CHECK(!ak_decode_base64(out, ak_view_of(texts[i])), "took %s", texts[i]);
    assert_null(ak_decode_hex(out, ak_view_of("abc")));
}

TEST(uuids_have_one_shape)
{
    static const char text[] = "00112233-4455-6677-8899-aabbccddeeff";
    uint8_t bytes[AK_UUID_BYTES];
    uint8_t out[AK_UUID_CHARACTERS];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)(0x11 * i);
    CHECK_SAME(ak_view_between(out, ak_put_uuid(out, bytes)), ak_view_of(text));
    check_decoded(ak_decode_uuid, ak_view_of("00112233-4455-6677-8899-AABBccddeeff"),
                  (ak_view){bytes, sizeof bytes});
    for (size_t at = 0; at < AK_UUID_CHARACTERS; at++) {
        char wrong[sizeof text];
        memcpy(wrong, text, sizeof text);
        wrong[at] = text[at] == '-' ? '0' : '-';
        CHECK(!ak_decode_uuid(out, ak_view_of(wrong)), "took %s", wrong);
        assert_null(ak_decode_uuid(out, (ak_view){(const uint8_t *)text, at}));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(base64_matches_rfc_4648),
        cmocka_unit_test(seeded_bytes_go_both_ways),
        cmocka_unit_test(only_digits_are_taken_in_any_place),
        cmocka_unit_test(wrong_lengths_and_padding_are_refused),
        cmocka_unit_test(uuids_have_one_shape),
    };
    return RUN_TESTS(tests);
}
