/* Signals. The handler only asks the pipeline to stop; ordinary code then removes temporary files,
 * marks a container on standard output as failed, and lets the signal end the process. */
#include "cli/tool.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

/* How long a write to a stuck pipe may keep the process from ending. */
enum { GRACE_SECONDS = 2 };

static const int endings[] = {SIGHUP, SIGINT, SIGTERM, SIGPIPE};

static _Atomic(ak_stop *) stop;
static atomic_int caught;
static atomic_bool may_be_stuck;

static void end_by(int number)
{
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

static void on_grace_over(int number)
{
    (void)number;
    end_by(caught);
}

static void on_ending(int number)
{
    int none = 0;
    if (!atomic_compare_exchange_strong(&caught, &none, number))
        return;
    ak_stop *target = stop;
    if (target)
        ak_stop_request(target);
    if (may_be_stuck) {
        (void)signal(SIGALRM, on_grace_over);
        alarm(GRACE_SECONDS);
    }
}

ak_status cli_catch_signals(cli_session *session)
{
    if (ak_stop_new(&session->stop, &session->error))
        return session->error.status;
    stop = session->stop;
    may_be_stuck = true;
    for (size_t i = 0; i < sizeof endings / sizeof endings[0]; i++) {
        /* One that is ignored, as under nohup, stays so. */
        struct sigaction before;
        if (sigaction(endings[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(endings[i], &(struct sigaction){.sa_handler = on_ending}, NULL);
    }
    return AK_OK;
}

void cli_allow_slow_ending(void)
{
    may_be_stuck = false;
}

void cli_end_by_signal(ak_status status)
{
    stop = NULL;
    if (caught || status == AK_PIPE_CLOSED)
        end_by(caught ? caught : SIGPIPE);
}
