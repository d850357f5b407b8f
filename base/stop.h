/* A flag that poll can wait on. */
#ifndef AK_BASE_STOP_H
#define AK_BASE_STOP_H

#include "base/error.h"
#include <stdatomic.h>

struct ak_stop {
    atomic_bool requested;
    int descriptor; /* readable once requested */
};

AK_INLINE bool ak_stop_requested(const ak_stop *stop)
{
    return stop && atomic_load(&stop->requested);
}

/* -1, which poll ignores, for NULL. */
AK_INLINE int ak_stop_descriptor(const ak_stop *stop)
{
    return stop ? stop->descriptor : -1;
}

/* Sleeps, and returns true at once if the stop, which may be NULL, is requested. */
bool ak_stop_wait(const ak_stop *stop, uint64_t ms);

/* The pause before a retry: it doubles from 100 ms, and varies so that clients fall out of step. */
uint64_t ak_back_off_ms(unsigned retry);

#endif
