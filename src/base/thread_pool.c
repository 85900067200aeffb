/* The caller works too, and waits only for workers that have joined the job, so one that is slow
 * to wake costs nothing. Workers spin briefly before they sleep, as a tick brings several jobs. */
#include "base/thread.h"

#include "base/atomic.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/tasks.h"

enum {
    POOL_MOST_THREADS = 256,
    POOL_WATCHFUL_ROUNDS = 600,
    POOL_SHARES_A_THREAD = 32,
    POOL_NO_JOB = 0,
    POOL_CLOSING = -1,
    POOL_LAST_JOB = 1 << 30
};

struct stance_thread_pool {
    stance_allocator allocator;
    int worker_count;
#ifndef STANCE_NO_THREADS
    stance_task_fn *task;
    void *context;
    size_t count, share_size;
    long jobs_given;

    /* Atomic. */
    long job, next_share, working, sleeping, busy;

    stn_monitor monitor;
    stn_thread workers[];
#endif
};

#ifndef STANCE_NO_THREADS

static void take_shares(stance_thread_pool *pool) {
    for (;;) {
        size_t index = (size_t)stn_atomic_add(&pool->next_share, 1) * pool->share_size;
        if (index >= pool->count)
            return;
        for (size_t left = pool->share_size; left > 0 && index < pool->count; left--)
            pool->task(index++, pool->context);
    }
}

static long job_other_than(stance_thread_pool *pool, long done) {
    long job = stn_atomic_load(&pool->job);
    return job == done ? POOL_NO_JOB : job;
}

static long await_job(stance_thread_pool *pool, long done) {
    long job;
    for (unsigned round = 0; round < POOL_WATCHFUL_ROUNDS; round++) {
        job = job_other_than(pool, done);
        if (job != POOL_NO_JOB)
            return job;
        stn_back_off(round);
    }
    stn_monitor_enter(&pool->monitor);
    stn_atomic_add(&pool->sleeping, 1);
    job = job_other_than(pool, done);
    if (job == POOL_NO_JOB)
        stn_monitor_wait(&pool->monitor);
    stn_atomic_add(&pool->sleeping, -1);
    stn_monitor_leave(&pool->monitor);
    return job;
}

STN_THREAD_MAIN(pool_worker, argument) {
    stance_thread_pool *pool = argument;
    for (long done = POOL_NO_JOB;;) {
        long job = await_job(pool, done);
        if (job == POOL_CLOSING)
            return 0;
        if (job == POOL_NO_JOB)
            continue;
        /* Joining before looking again means that the caller either waits or has closed the job. */
        stn_atomic_add(&pool->working, 1);
        if (stn_atomic_load(&pool->job) == job)
            take_shares(pool);
        stn_atomic_add(&pool->working, -1);
        done = job;
    }
}

static void announce_job(stance_thread_pool *pool, long job) {
    stn_atomic_exchange(&pool->job, job);
    if (stn_atomic_load(&pool->sleeping) == 0)
        return;
    stn_monitor_enter(&pool->monitor);
    stn_monitor_leave(&pool->monitor);
    stn_monitor_wake_all(&pool->monitor);
}

static bool share_out_tasks(stance_thread_pool *pool, stance_task_fn *task, size_t count,
                            void *context) {
    if (stn_atomic_exchange(&pool->busy, 1))
        return false;
    pool->task = task;
    pool->context = context;
    pool->count = count;
    pool->share_size = count / ((size_t)(pool->worker_count + 1) * POOL_SHARES_A_THREAD) + 1;
    pool->jobs_given = pool->jobs_given % POOL_LAST_JOB + 1;
    stn_atomic_exchange(&pool->next_share, 0);
    announce_job(pool, pool->jobs_given);
    take_shares(pool);
    stn_atomic_exchange(&pool->job, POOL_NO_JOB);
    for (unsigned round = 0; stn_atomic_load(&pool->working) > 0; round++)
        stn_back_off(round);
    stn_atomic_exchange(&pool->busy, 0);
    return true;
}

static void stop_workers(stance_thread_pool *pool) {
    announce_job(pool, POOL_CLOSING);
    for (int i = 0; i < pool->worker_count; i++)
        stn_thread_join(pool->workers[i]);
    stn_monitor_destroy(&pool->monitor);
}

static stance_thread_pool *start_workers(const stance_thread_pool_desc *desc) {
    long threads = desc->threads ? desc->threads : stn_processor_count();
    if (threads < 1 || threads > POOL_MOST_THREADS)
        threads = threads < 1 ? 1 : POOL_MOST_THREADS;
    stance_thread_pool *pool =
        stn_allocate(&desc->allocator, 1, sizeof *pool + (size_t)threads * sizeof(stn_thread));
    if (!pool)
        return NULL;
    pool->allocator = desc->allocator;
    stn_monitor_create(&pool->monitor);
    for (; pool->worker_count < threads - 1; pool->worker_count++) {
        if (!stn_thread_start(&pool->workers[pool->worker_count], pool_worker, pool)) {
            stance_thread_pool_destroy(pool);
            stn_set_error("the system would not start %ld threads", threads);
            return NULL;
        }
    }
    return pool;
}

#else

#define share_out_tasks(pool, task, count, context) false
#define stop_workers(pool) ((void)(pool))

static stance_thread_pool *start_workers(const stance_thread_pool_desc *desc) {
    stance_thread_pool *pool = stn_allocate(&desc->allocator, 1, sizeof *pool);
    if (pool)
        pool->allocator = desc->allocator;
    return pool;
}

#endif

stance_thread_pool *stance_thread_pool_create(const stance_thread_pool_desc *desc) {
    stance_thread_pool_desc chosen = desc ? *desc : (stance_thread_pool_desc){0};
    stn_clear_error();
    if (chosen.threads >= 0 && chosen.threads <= POOL_MOST_THREADS)
        return start_workers(&chosen);
    stn_set_error("a thread pool takes 0 to %d threads, not %d", POOL_MOST_THREADS, chosen.threads);
    return NULL;
}

void stance_thread_pool_destroy(stance_thread_pool *pool) {
    if (!pool)
        return;
    stop_workers(pool);
    stance_allocator allocator = pool->allocator;
    stn_release(&allocator, pool);
}

/* A task that hands work to its own pool finds it busy, and does that work itself. */
static void run_on_pool(stance_task_fn *task, size_t count, void *context, void *data) {
    stance_thread_pool *pool = data;
    if (count < 2 || pool->worker_count == 0 || !share_out_tasks(pool, task, count, context))
        stn_run_tasks(NULL, task, count, context);
}

stance_task_hook stance_thread_pool_hook(stance_thread_pool *pool) {
    return (stance_task_hook){pool ? run_on_pool : NULL, pool};
}
