/* Digests of a schema's canonical form. */
#include "base/binary_text.h"
#include "fingerprint/canonical.h"
#include <md5.h>
#include <sha2.h>

/* CRC-64-AVRO. Its polynomial is also its starting value. */
static uint64_t rabin(ak_view text)
{
    const uint64_t polynomial = 0xc15d213aa4d7a795U;
    uint64_t table[256];
    table[0] = 0;
    /* The entries for single bits follow from each other, and the rest are their sums. */
    uint64_t single = polynomial;
    for (size_t bit = 128; bit; bit /= 2, single = single >> 1 ^ (polynomial & -(single & 1))) {
        for (size_t higher = 0; higher < 256; higher += 2 * bit)
            table[higher + bit] = table[higher] ^ single;
    }
    uint64_t state = polynomial;
    for (size_t i = 0; i < text.size; i++)
        state = state >> 8 ^ table[(uint8_t)state ^ text.bytes[i]];
    return state;
}

ak_digest ak_digest_of(ak_view text, ak_algorithm algorithm)
{
    ak_digest digest = {.size = sizeof(uint64_t)};
    if (algorithm == AK_MD5) {
        MD5_CTX md5;
        MD5Init(&md5);
        MD5Update(&md5, text.bytes, text.size);
        MD5Final(digest.bytes, &md5);
        digest.size = MD5_DIGEST_LENGTH;
    } else if (algorithm == AK_SHA256) {
        SHA2_CTX sha;
        SHA256Init(&sha);
        SHA256Update(&sha, text.bytes, text.size);
        SHA256Final(digest.bytes, &sha);
        digest.size = SHA256_DIGEST_LENGTH;
    } else {
        ak_store64(digest.bytes, rabin(text));
    }
    return digest;
}

ak_status ak_schema_digest(const ak_schema *schema, ak_algorithm algorithm, ak_digest *digest,
                           ak_error *error)
{
    ak_buffer form = {0};
    ak_status status = ak_canonical_write(&form, schema, error);
    *digest = ak_digest_of(ak_buffer_view(&form), algorithm);
    ak_buffer_clear(&form);
    return status;
}

ak_status ak_schema_fingerprint(const ak_schema *schema, uint64_t *fingerprint, ak_error *error)
{
    ak_digest digest;
    ak_status status = ak_schema_digest(schema, AK_RABIN, &digest, error);
    *fingerprint = ak_load64(digest.bytes);
    return status;
}

ak_fingerprint_text ak_fingerprint_format(uint64_t fingerprint)
{
    ak_fingerprint_text hex;
    *ak_put_hex((uint8_t *)hex.text, (ak_view){(const uint8_t *)&fingerprint, sizeof fingerprint}) =
        '\0';
    return hex;
}

bool ak_fingerprint_parse(const char *text, uint64_t *fingerprint)
{
    return strlen(text) == 2 * sizeof *fingerprint &&
           ak_decode_hex((uint8_t *)fingerprint, ak_view_of(text));
}
