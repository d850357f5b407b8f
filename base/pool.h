/* The worker pool: jobs pass through a row of stages, some in parallel and some in order.
 *
 * A worker carries one job as far as it can, so that the job's bytes stay in that core's cache.
 * When an ordered stage is not ready for the job, the worker leaves it there and starts another. */
#ifndef AK_BASE_POOL_H
#define AK_BASE_POOL_H

#include "base/error.h"

enum { AK_MOST_STAGES = 8 };

typedef enum ak_verdict {
    AK_GO_ON,
    /* The job has more to give: after the last stage it returns to the second, keeping its place
     * in the order. This bounds memory when little input makes much output. */
    AK_COME_AGAIN,
    /* Jobs that started after this one are dropped, and no more start. */
    AK_NO_MORE_JOBS,
    /* That, and this job does not come again either. */
    AK_HALT,
} ak_verdict;

typedef struct ak_stage {
    ak_verdict (*run)(void *context, void *job);
    bool ordered; /* one job at a time, as they started; true of the first and last stages */
} ak_stage;

typedef struct ak_pool_work {
    ak_stage stages[AK_MOST_STAGES];
    size_t stage_count;
    void *context;
    /* An array of jobs to reuse. Its length bounds how many are under way. */
    void *jobs;
    size_t job_size;
    size_t job_count;
    size_t threads;
    size_t stack_bytes; /* what the stages need */
} ak_pool_work;

/* The processors that this process may run on. */
size_t ak_processor_count(void);

/* Returns when every job is done. The calling thread works too, and others start only once there
 * is a second job, so that small inputs pay for no threads. */
ak_status ak_pool_run(const ak_pool_work *work, ak_error *error);

#endif
