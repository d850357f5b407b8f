/* How a stream of messages shows where each one ends. */
#ifndef AVROKIT_FRAMING_H
#define AVROKIT_FRAMING_H

#include <avrokit/error.h>
#include <stdbool.h>
#include <stddef.h>

AK_BEGIN_API

typedef enum ak_framing_kind {
    AK_FRAMING_DEFAULT,
    AK_FRAMING_NONE,   /* back to back; a message that cannot delimit itself takes a whole file */
    AK_FRAMING_LEN32,  /* a big-endian length, or -1 for a Kafka tombstone */
    AK_FRAMING_VARINT, /* Protobuf's unsigned length */
    AK_FRAMING_BASE64, /* a line each */
    AK_FRAMING_HEX,
    AK_FRAMING_SSE, /* server-sent events, with base64 in their data lines */
    AK_FRAMING_DELIMITER
} ak_framing_kind;

typedef struct ak_framing {
    ak_framing_kind kind;
    unsigned char delimiter[64];
    size_t delimiter_size;
} ak_framing;

/* Reads none, len32, varint, base64, hex, sse or delim:TEXT. TEXT may hold \n, \r, \t, \\ and \xNN.
 */
ak_status ak_framing_parse(const char *text, ak_framing *framing, ak_error *error);
/* Whether it makes text of any message. */
bool ak_framing_is_text(const ak_framing *framing);

AK_END_API
#endif
