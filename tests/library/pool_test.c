/* Stages run on other threads, where cmocka cannot fail, so they only keep a log. */
#include "base/pool.h"
#include "tests/library/support.h"
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

enum { JOBS = 300, SLOTS = 6, NEVER = JOBS };

typedef struct job {
    unsigned number;
    unsigned round;
} job;

typedef struct script {
    unsigned jobs;
    unsigned most_rounds;
    unsigned halt_at; /* the job that halts in its first round */
    size_t stack_bytes;

    unsigned started;
    ak_buffer log; /* of jobs, as the last stage saw them */
    atomic_int in_last_stage;
    atomic_bool overlapped;
    pthread_t first_thread;
} script;

static unsigned rounds_of(const script *plan, unsigned number)
{
    return 1 + number % plan->most_rounds;
}

static ak_verdict start(void *context, void *item)
{
    script *plan = context;
    if (plan->started == 0)
        plan->first_thread = pthread_self();
    *(job *)item = (job){plan->started++, 0};
    return plan->started == plan->jobs ? AK_NO_MORE_JOBS : AK_GO_ON;
}

/* Uneven work lets later jobs overtake earlier ones. */
static ak_verdict work(void *context, void *item)
{
    job *it = item;
    if (it->number % 7 == 0)
        usleep(100);
    return ++it->round < rounds_of(context, it->number) ? AK_COME_AGAIN : AK_GO_ON;
}

static ak_verdict finish(void *context, void *item)
{
    script *plan = context;
    const job *it = item;
    if (plan->in_last_stage++)
        plan->overlapped = true;
    if (it->number % 16 == 0)
        sched_yield();
    ak_buffer_append(&plan->log, it, sizeof *it);
    plan->in_last_stage--;
    return it->number == plan->halt_at ? AK_HALT : AK_GO_ON;
}

static void run_and_check(script *plan, size_t threads)
{
    job slots[SLOTS];
    ak_pool_work pool = {
        .stages = {{start, true}, {work, false}, {finish, true}},
        .stage_count = 3,
        .context = plan,
        .jobs = slots,
        .job_size = sizeof(job),
        .job_count = SLOTS,
        .threads = threads,
        .stack_bytes = plan->stack_bytes,
    };
    ak_error error;
    CHECK_OK(ak_pool_run(&pool, &error), error);
    assert_false(plan->overlapped);

    ak_buffer expected = {0};
    for (unsigned number = 0; number < plan->jobs && number <= plan->halt_at; number++) {
        unsigned rounds = number == plan->halt_at ? 1 : rounds_of(plan, number);
        for (unsigned round = 1; round <= rounds; round++)
            ak_buffer_append(&expected, &(job){number, round}, sizeof(job));
    }
    CHECK_SAME(ak_buffer_view(&plan->log), ak_buffer_view(&expected));
    ak_buffer_clear(&expected);
    ak_buffer_clear(&plan->log);
}

TEST(jobs_finish_in_the_order_they_started)
{
    for (size_t threads = 1; threads <= 8; threads *= 2)
        run_and_check(&(script){.jobs = JOBS, .most_rounds = 1, .halt_at = NEVER}, threads);
}

TEST(a_job_that_comes_again_keeps_its_place)
{
    for (size_t threads = 1; threads <= 8; threads *= 2)
        run_and_check(&(script){.jobs = JOBS, .most_rounds = 4, .halt_at = NEVER}, threads);
}

TEST(a_halt_drops_later_jobs_and_later_rounds)
{
    for (size_t threads = 1; threads <= 8; threads *= 2) {
        for (unsigned halt_at = 0; halt_at < 24; halt_at++) {
            script plan = {.jobs = JOBS, .most_rounds = 3, .halt_at = halt_at};
            run_and_check(&plan, threads);
            assert_in_range(plan.started, halt_at + 1, halt_at + SLOTS);
        }
    }
}

TEST(the_caller_works_unless_its_stack_may_be_too_small)
{
    script usual = {.jobs = 1, .most_rounds = 2, .halt_at = NEVER};
    run_and_check(&usual, 4);
    assert_true(pthread_equal(usual.first_thread, pthread_self()));
    script deep = {.jobs = 20, .most_rounds = 2, .halt_at = NEVER, .stack_bytes = 16 << 20};
    run_and_check(&deep, 2);
    assert_false(pthread_equal(deep.first_thread, pthread_self()));
}

/* Each job waits for the other. The bound only turns a hang into a failure. */
static ak_verdict meet(void *context, void *item)
{
    script *plan = context;
    plan->in_last_stage++;
    for (int naps = 0; plan->in_last_stage < 2 && naps < 60000; naps++)
        usleep(1000);
    if (plan->in_last_stage == 2 && ((job *)item)->number == 0)
        plan->overlapped = true;
    return AK_GO_ON;
}

static ak_verdict pass(void *context, void *item)
{
    (void)context, (void)item;
    return AK_GO_ON;
}

TEST(an_unordered_stage_runs_jobs_at_once)
{
    script plan = {.jobs = 2};
    job slots[2];
    ak_pool_work pool = {
        .stages = {{start, true}, {meet, false}, {pass, true}},
        .stage_count = 3,
        .context = &plan,
        .jobs = slots,
        .job_size = sizeof(job),
        .job_count = 2,
        .threads = 2,
    };
    ak_error error;
    CHECK_OK(ak_pool_run(&pool, &error), error);
    assert_true(plan.overlapped);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jobs_finish_in_the_order_they_started),
        cmocka_unit_test(a_job_that_comes_again_keeps_its_place),
        cmocka_unit_test(a_halt_drops_later_jobs_and_later_rounds),
        cmocka_unit_test(the_caller_works_unless_its_stack_may_be_too_small),
        cmocka_unit_test(an_unordered_stage_runs_jobs_at_once),
    };
    return RUN_TESTS(tests);
}
