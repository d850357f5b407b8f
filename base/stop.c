#include "base/stop.h"

#include <errno.h>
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
    return AK_IO_FAILED;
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
