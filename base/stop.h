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

#endif
