#include "convert/json/boundary.h"

#include "convert/json/syntax.h"

/* The bytes that a backslash escapes. Bit 32 is for the first byte of the next vector. */
AK_INLINE uint64_t escaped_by(uint64_t backslashes, uint64_t escaped)
{
    for (backslashes &= ~escaped; backslashes; backslashes &= ~escaped) {
        uint64_t lowest = backslashes & -backslashes;
        escaped |= lowest << 1;
        backslashes ^= lowest;
    }
    return escaped;
}

static void count_brackets(ak_json_scan *scan, ak_view text)
{
    int64_t depth = scan->depth;
    uint32_t in_string = scan->in_string;
    uint64_t escaped = scan->escaped;
    for (size_t at = scan->at; at < text.size; at += AK_VECTOR_BYTES) {
        size_t size = ak_min(text.size - at, AK_VECTOR_BYTES);
        uint32_t real = ak_first_bits(size);
        ak_vector bytes = ak_vector_load(text.bytes + at);
        escaped = escaped_by(ak_vector_equal(bytes, '\\') & real, escaped);
        uint32_t quotes = ak_vector_equal(bytes, '"') & real & ~(uint32_t)escaped;
        uint32_t quoted = ak_running_parity(quotes) ^ -in_string;
        uint32_t outside = ~quoted & real;
        depth += __builtin_popcount((ak_vector_equal(bytes, '{') | ak_vector_equal(bytes, '[')) &
                                    outside);
        depth -= __builtin_popcount((ak_vector_equal(bytes, '}') | ak_vector_equal(bytes, ']')) &
                                    outside);
        in_string = quoted >> 31;
        escaped = escaped >> size & 1;
    }
    *scan =
        (ak_json_scan){text.size, depth, in_string, escaped, scan->boundary, scan->boundary_depth};
}

static bool is_escaped(ak_view text, size_t at)
{
    size_t first = at;
    while (first && text.bytes[first - 1] == '\\')
        first--;
    return (at - first) % 2;
}

/* Counting needs no branches, and the last boundary is then a short way back from the end. */
void AK_VARIANT(ak_json_scan_on)(ak_json_scan *scan, ak_view text, int64_t record_depth)
{
    size_t from = scan->at;
    count_brackets(scan, text);
    int64_t depth = scan->depth;
    bool in_string = scan->in_string;
    for (size_t at = text.size; at > from; at--) {
        uint8_t byte = text.bytes[at - 1];
        bool closes = byte == '}' || byte == ']';
        if (!in_string && depth <= record_depth &&
            (closes || byte == ',' || byte == '"' || ak_json_is_space(byte))) {
            scan->boundary = at;
            scan->boundary_depth = depth;
            return;
        }
        if (byte == '"' && !is_escaped(text, at - 1))
            in_string = !in_string;
        else if (!in_string)
            depth += closes - (byte == '{' || byte == '[');
    }
}
