#include "base/pool.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    /* What the calling thread is trusted to have, and the least that the others get. */
    USUAL_STACK_BYTES = 4 << 20,
    /* Waking a sleeper takes about as long as a job, so an idle worker first yields a while. */
    IDLE_YIELDS = 200,
};

typedef struct place {
    enum { FREE, WAITING, RUNNING } state;
    uint64_t ticket;
    size_t stage;
    bool again;
} place;

typedef struct pool {
    const ak_pool_work *work;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    atomic_uint changes;
    place *places;
    size_t busy;
    uint64_t turn[AK_MOST_STAGES]; /* the ticket that each ordered stage takes next */
    uint64_t issued;
    uint64_t last_ticket;
    pthread_t *threads;
    size_t started;
    size_t most_started;
} pool;

static void *work_until_done(void *argument);

size_t ak_processor_count(void)
{
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (size_t)CPU_COUNT(&allowed);
    return (size_t)sysconf(_SC_NPROCESSORS_ONLN);
}

static int start_thread(pool *self)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, ak_max(self->work->stack_bytes, USUAL_STACK_BYTES));
    int failure = pthread_create(&self->threads[self->started], &attributes, work_until_done, self);
    pthread_attr_destroy(&attributes);
    /* The threads that there are can do all the work. */
    if (failure)
        self->most_started = self->started;
    else
        self->started++;
    return failure;
}

static void announce(pool *self)
{
    atomic_fetch_add_explicit(&self->changes, 1, memory_order_relaxed);
    pthread_cond_broadcast(&self->changed);
}

static void await_change(pool *self)
{
    unsigned seen = atomic_load_explicit(&self->changes, memory_order_relaxed);
    pthread_mutex_unlock(&self->lock);
    for (int i = 0; i < IDLE_YIELDS; i++) {
        if (atomic_load_explicit(&self->changes, memory_order_relaxed) != seen)
            break;
        sched_yield();
    }
    pthread_mutex_lock(&self->lock);
    if (atomic_load_explicit(&self->changes, memory_order_relaxed) == seen)
        pthread_cond_wait(&self->changed, &self->lock);
}

static bool is_dropped(const pool *self, const place *job)
{
    return job->ticket > self->last_ticket;
}

static bool may_run(const pool *self, const place *job)
{
    return !self->work->stages[job->stage].ordered || self->turn[job->stage] == job->ticket;
}

/* Finishing jobs comes before starting one, which may wait long for input. */
static place *choose(pool *self, place *previous)
{
    place *unused = previous && previous->state == FREE ? previous : NULL;
    for (size_t i = 0; i < self->work->job_count; i++) {
        place *job = &self->places[i];
        if (job->state == WAITING && (is_dropped(self, job) || may_run(self, job)))
            return job;
        if (job->state == FREE && !unused)
            unused = job;
    }
    if (!unused || self->issued > self->last_ticket || self->turn[0] != self->issued)
        return NULL;
    *unused = (place){.ticket = self->issued++};
    self->busy++;
    return unused;
}

static void run_stage(pool *self, place *job)
{
    const ak_pool_work *work = self->work;
    const ak_stage *stage = &work->stages[job->stage];
    pthread_mutex_unlock(&self->lock);
    ak_verdict verdict = stage->run(
        work->context, (uint8_t *)work->jobs + (size_t)(job - self->places) * work->job_size);
    pthread_mutex_lock(&self->lock);

    job->again |= verdict == AK_COME_AGAIN;
    if (verdict == AK_NO_MORE_JOBS || verdict == AK_HALT)
        self->last_ticket = ak_min(self->last_ticket, job->ticket);
    if (verdict == AK_HALT)
        job->again = false;
    if (stage->ordered && !job->again)
        self->turn[job->stage]++;
    if (job->stage == 0 && job->ticket < self->last_ticket && self->started < self->most_started)
        start_thread(self);
    if (++job->stage == work->stage_count && job->again)
        *job = (place){RUNNING, job->ticket, 1, false};
    if (stage->ordered || verdict != AK_GO_ON)
        announce(self);
}

static void carry(pool *self, place *job)
{
    job->state = RUNNING;
    while (job->stage < self->work->stage_count && !is_dropped(self, job)) {
        if (!may_run(self, job)) {
            job->state = WAITING;
            return;
        }
        run_stage(self, job);
    }
    job->state = FREE;
    self->busy--;
    announce(self);
}

static void *work_until_done(void *argument)
{
    pool *self = argument;
    pthread_mutex_lock(&self->lock);
    for (place *job = NULL; self->busy || self->issued <= self->last_ticket;) {
        if ((job = choose(self, job)))
            carry(self, job);
        else
            await_change(self);
    }
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

static ak_status run(pool *self, ak_error *error)
{
    if (self->work->stack_bytes <= USUAL_STACK_BYTES) {
        self->most_started--;
        work_until_done(self);
    } else {
        pthread_mutex_lock(&self->lock);
        int failure = start_thread(self);
        while (!failure && (self->busy || self->issued <= self->last_ticket))
            pthread_cond_wait(&self->changed, &self->lock);
        pthread_mutex_unlock(&self->lock);
        errno = failure;
        if (failure)
            return ak_error_from_errno(error, "start", "a thread");
    }
    for (size_t i = 0; i < self->started; i++)
        pthread_join(self->threads[i], NULL);
    return AK_OK;
}

ak_status ak_pool_run(const ak_pool_work *work, ak_error *error)
{
    pool self = {
        .work = work,
        .lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
        .changed = PTHREAD_COND_INITIALIZER,
        .places = calloc(work->job_count, sizeof(place)),
        .last_ticket = UINT64_MAX,
        .threads = calloc(work->threads, sizeof(pthread_t)),
        .most_started = work->threads,
    };
    ak_status status = self.places && self.threads ? run(&self, error) : ak_error_no_memory(error);
    free(self.places);
    free(self.threads);
    return status;
}
