#include "base/stop.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

ak_status ak_stop_new(ak_stop **stop, ak_error *error)
{
    if (!(*stop = calloc(1, sizeof **stop)))
        return ak_error_no_memory(error);
    (*stop)->descriptor = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if ((*stop)->descriptor >= 0)
        return AK_OK;
    ak_error_from_errno(error, "create", "an event descriptor");
    free(*stop);
    *stop = NULL;
    return error->status;
}

void ak_stop_request(ak_stop *stop)
{
    int interrupted_errno = errno;
    if (!atomic_exchange(&stop->requested, true))
        eventfd_write(stop->descriptor, 1);
    errno = interrupted_errno;
}

void ak_stop_free(ak_stop *stop)
{
    if (stop)
        close(stop->descriptor);
    free(stop);
}

bool ak_stop_wait(const ak_stop *stop, uint64_t ms)
{
    poll(&(struct pollfd){ak_stop_descriptor(stop), POLLIN, 0}, 1, (int)ms);
    return ak_stop_requested(stop);
}

uint64_t ak_back_off_ms(unsigned retry)
{
    uint32_t pause = 100U << ak_min(retry, 6);
    return pause + arc4random_uniform(pause / 2);
}
