#include "random_rig.h"
#include "support/support.h"

TEST(every_kernel_gives_the_same_bits_alone_and_in_batches) {
    for (stance_simd simd = STANCE_SIMD_SCALAR; simd <= STANCE_SIMD_NEON; simd++)
        for (int batched = 0; batched < 2 && stance_simd_available(simd); batched++)
            assert_int_equal(random_poses_hash(simd, batched, NULL), RANDOM_POSES_HASH);
}

TEST(so_do_goals_and_inertial_fades) {
    for (stance_simd simd = STANCE_SIMD_SCALAR; simd <= STANCE_SIMD_NEON; simd++)
        for (int batched = 0; batched < 2 && stance_simd_available(simd); batched++)
            assert_int_equal(steered_poses_hash(simd, batched, NULL), STEERED_POSES_HASH);
}

TEST(threads_change_no_bit) {
    stance_thread_pool *pool = stance_thread_pool_create(&(stance_thread_pool_desc){.threads = 3});
    stance_task_hook hook = stance_thread_pool_hook(pool);
    assert_int_equal(random_poses_hash(STANCE_SIMD_BEST, true, &hook), RANDOM_POSES_HASH);
    stance_thread_pool_destroy(pool);
}

TEST(poses_keep_the_bits_of_the_first_release) {
    assert_int_equal(plain_poses_hash(), PLAIN_POSES_HASH);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kernel_gives_the_same_bits_alone_and_in_batches),
        cmocka_unit_test(so_do_goals_and_inertial_fades),
        cmocka_unit_test(threads_change_no_bit),
        cmocka_unit_test(poses_keep_the_bits_of_the_first_release),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
