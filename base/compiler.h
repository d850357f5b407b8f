/* Hints to the compiler, and what the code assumes of the machine. */
#ifndef AK_BASE_COMPILER_H
#define AK_BASE_COMPILER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__ || __SIZEOF_POINTER__ != 8
#error "avrokit needs a 64-bit little-endian machine"
#endif

#define AK_INLINE static inline __attribute__((always_inline))
#define AK_OUTLINE __attribute__((noinline))
#define AK_HIDDEN __attribute__((visibility("hidden")))
#define AK_COLD __attribute__((cold, noinline))
#define AK_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#define AK_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define AK_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define AK_COUNT(array) (sizeof(array) / sizeof((array)[0]))

__extension__ typedef unsigned __int128 ak_uint128;
__extension__ typedef __int128 ak_int128;

/* Every buffer and arena allocation is followed by this many bytes that may be read or
 * overwritten, so that loops over words and vectors need no separate tail. */
enum { AK_PADDING = 128 };

AK_INLINE uint64_t ak_load64(const uint8_t *from)
{
    uint64_t word;
    memcpy(&word, from, sizeof word);
    return word;
}

AK_INLINE uint32_t ak_load32(const uint8_t *from)
{
    uint32_t word;
    memcpy(&word, from, sizeof word);
    return word;
}

AK_INLINE void ak_store64(uint8_t *to, uint64_t word)
{
    memcpy(to, &word, sizeof word);
}

AK_INLINE uint8_t *ak_put_bytes(uint8_t *to, const void *from, size_t size)
{
    memcpy(to, from, size);
    return to + size;
}

#define AK_PUT_LITERAL(to, literal) ak_put_bytes(to, literal, sizeof(literal) - 1)

AK_INLINE uint64_t ak_min(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

AK_INLINE uint64_t ak_max(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

#endif
