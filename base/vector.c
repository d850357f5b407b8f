#include "base/vector.h"

#include <stdatomic.h>
#include <stdlib.h>

const uint64_t ak_powers_of_ten[20] = {
    (uint64_t)1e0,  (uint64_t)1e1,  (uint64_t)1e2,  (uint64_t)1e3,  (uint64_t)1e4,
    (uint64_t)1e5,  (uint64_t)1e6,  (uint64_t)1e7,  (uint64_t)1e8,  (uint64_t)1e9,
    (uint64_t)1e10, (uint64_t)1e11, (uint64_t)1e12, (uint64_t)1e13, (uint64_t)1e14,
    (uint64_t)1e15, (uint64_t)1e16, (uint64_t)1e17, (uint64_t)1e18, (uint64_t)1e19,
};

#ifdef __x86_64__
bool ak_pext_is_quick;

__attribute__((constructor)) static void judge_pext(void)
{
    __builtin_cpu_init();
    ak_pext_is_quick = !__builtin_cpu_is("amdfam15h") && !__builtin_cpu_is("amdfam17h");
}

bool ak_cpu_has_avx2(void)
{
    /* Threads that race here all store the same answer. */
    static atomic_int known = -1;
    int answer = atomic_load_explicit(&known, memory_order_relaxed);
    if (answer < 0) {
        const char *wish = getenv("AVROKIT_VECTOR");
        answer = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                 __builtin_cpu_supports("bmi2") && !(wish && strcmp(wish, "portable") == 0);
        atomic_store_explicit(&known, answer, memory_order_relaxed);
    }
    return answer;
}
#endif

const uint8_t ak_leading_bytes[32] = {255, 255, 255, 255, 255, 255, 255, 255,
                                      255, 255, 255, 255, 255, 255, 255, 255};
