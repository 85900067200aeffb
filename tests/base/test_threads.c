#include "support/support.h"

#include "base/compiler.h"
#include "base/mutex.h"
#include "base/tasks.h"

#include <stdatomic.h>
#include <time.h>

static void count_visit(size_t index, void *context) {
    ((int *)context)[index]++;
}

static void check_each_runs_once(const stance_task_hook *hook, size_t count) {
    int visits[1001] = {0};
    stn_run_tasks(hook, count_visit, count, visits);
    for (size_t i = 0; i <= count; i++)
        assert_int_equal(visits[i], i < count);
}

TEST(every_index_runs_once_with_any_number_of_threads) {
    static const int threads[] = {0, 1, 2, 8};
    uint64_t seed = 1;
    for (size_t i = 0; i < STN_COUNT(threads); i++) {
        stance_thread_pool *pool =
            stance_thread_pool_create(&(stance_thread_pool_desc){.threads = threads[i]});
        assert_non_null(pool);
        stance_task_hook hook = stance_thread_pool_hook(pool);
        for (int job = 0; job < 500; job++)
            check_each_runs_once(&hook, test_random_below(&seed, job % 2 ? 5 : 1000));
        stance_thread_pool_destroy(pool);
    }
    stance_task_hook in_place = stance_thread_pool_hook(NULL);
    check_each_runs_once(&in_place, 10);
}

static void wait_for_the_other_three(size_t index, void *context) {
    (void)index;
    atomic_int *arrived = context;
    atomic_fetch_add(arrived, 1);
    while (atomic_load(arrived) < 4)
        nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
}

TEST(tasks_run_side_by_side_even_after_the_workers_have_slept) {
    stance_thread_pool *pool = stance_thread_pool_create(&(stance_thread_pool_desc){.threads = 4});
    stance_task_hook hook = stance_thread_pool_hook(pool);
    for (int job = 0; job < 3; job++) {
        atomic_int arrived = 0;
        stn_run_tasks(&hook, wait_for_the_other_three, 4, &arrived);
        assert_int_equal(atomic_load(&arrived), 4);
        nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    }
    stance_thread_pool_destroy(pool);
}

typedef struct {
    stance_task_hook hook;
    stn_mutex mutex;
    long total;
} shared_total;

static void add_under_lock(size_t index, void *context) {
    shared_total *shared = context;
    stn_mutex_lock(&shared->mutex);
    shared->total += (long)index;
    stn_mutex_unlock(&shared->mutex);
}

static void hand_on_work(size_t index, void *context) {
    (void)index;
    shared_total *shared = context;
    stn_run_tasks(&shared->hook, add_under_lock, 1000, shared);
}

TEST(tasks_may_use_their_own_pool_and_share_a_mutex) {
    stance_thread_pool *pool = stance_thread_pool_create(&(stance_thread_pool_desc){.threads = 4});
    shared_total shared = {.hook = stance_thread_pool_hook(pool)};
    stn_run_tasks(&shared.hook, hand_on_work, 200, &shared);
    assert_int_equal(shared.total, 200L * 999 * 500);
    stance_thread_pool_destroy(pool);
}

TEST(a_pool_has_up_to_256_threads_and_one_allocation) {
    test_memory memory = {.fail_at = 1};
    stance_thread_pool_desc desc = {.threads = 256, .allocator = test_allocator(&memory)};
    assert_null(stance_thread_pool_create(&desc));
    assert_contains(stance_last_error(), "out of memory");
    stance_thread_pool *pool = stance_thread_pool_create(&desc);
    assert_non_null(pool);
    stance_task_hook hook = stance_thread_pool_hook(pool);
    check_each_runs_once(&hook, 1000);
    stance_thread_pool_destroy(pool);
    assert_int_equal(memory.allocations, 2);
    assert_int_equal(memory.live_blocks, 0);
    assert_null(stance_thread_pool_create(&(stance_thread_pool_desc){.threads = 257}));
    assert_contains(stance_last_error(), "0 to 256 threads, not 257");
    assert_null(stance_thread_pool_create(&(stance_thread_pool_desc){.threads = -1}));
    stance_thread_pool_destroy(stance_thread_pool_create(NULL));
    stance_thread_pool_destroy(NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_index_runs_once_with_any_number_of_threads),
        cmocka_unit_test(tasks_run_side_by_side_even_after_the_workers_have_slept),
        cmocka_unit_test(tasks_may_use_their_own_pool_and_share_a_mutex),
        cmocka_unit_test(a_pool_has_up_to_256_threads_and_one_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
