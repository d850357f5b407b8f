#include "convert/csv/scan.h"

static AK_COLD bool follows_spaced_delimiter(ak_csv_syntax syntax, ak_view text, size_t quote)
{
    while (quote && text.bytes[quote - 1] == ' ')
        quote--;
    return syntax.spaces_before_quotes && quote && text.bytes[quote - 1] == syntax.delimiter;
}

AK_INLINE void scan_vectors(ak_csv_scan *state, ak_view text, bool lists)
{
    ak_csv_scan scan = *state;
    uint32_t quoted_before = scan.quoted;
    uint32_t may_open = !scan.inside_cell;
    for (size_t at = scan.at; at < text.size; at += AK_VECTOR_BYTES) {
        size_t size = ak_min(text.size - at, AK_VECTOR_BYTES);
        uint32_t real = ak_first_bits(size);
        ak_vector bytes = ak_vector_load(text.bytes + at);
        uint32_t terminators = ak_vector_equal(bytes, scan.syntax.terminator) & real;
        uint32_t separators = terminators | (ak_vector_equal(bytes, scan.syntax.delimiter) & real);
        uint32_t quotes = ak_vector_equal(bytes, '"') & real;
        uint32_t quoted = -quoted_before;
        /* A stray quote would open in the middle of a cell. Each one changes what follows it. */
        while (quotes) {
            uint32_t inside = ak_running_parity(quotes) ^ quoted;
            uint32_t strays = quotes & inside & ~((separators | quotes) << 1 | may_open);
            if (AK_LIKELY(!strays)) {
                quoted = inside;
                break;
            }
            if (follows_spaced_delimiter(scan.syntax, text, at + (size_t)__builtin_ctz(strays)))
                may_open |= strays & -strays;
            else
                quotes ^= strays & -strays;
        }
        quoted_before = quoted >> 31;
        may_open = (separators | quotes) >> (size - 1) & 1;
        separators &= ~quoted;
        terminators &= ~quoted;
        scan.rows_end = terminators ? at + 32 - (size_t)__builtin_clz(terminators) : scan.rows_end;
        if (!lists)
            continue;
        for (; terminators; terminators &= terminators - 1) {
            uint32_t before = (terminators - 1) & ~terminators;
            *scan.rows++ = scan.separator_count + (uint32_t)__builtin_popcount(separators & before);
        }
        uint32_t *list = scan.separators + scan.separator_count;
        scan.separator_count += (uint32_t)__builtin_popcount(separators);
        /* Four at a time, needed or not, so that the count is seldom a branch. */
        do {
            for (size_t i = 0; i < 4; i++, separators &= separators - 1)
                *list++ = (uint32_t)at + (uint32_t)__builtin_ctzll(separators | UINT64_C(1) << 32);
        } while (separators);
    }
    scan.at = text.size;
    scan.quoted = quoted_before;
    scan.inside_cell = !may_open;
    *state = scan;
}

void AK_VARIANT(ak_csv_scan_on)(ak_csv_scan *scan, ak_view text)
{
    if (scan->separators)
        scan_vectors(scan, text, true);
    else
        scan_vectors(scan, text, false);
}
