/* A few joints without the rest, and matrices from edited local transforms. */
#include "fixture.h"
#include "random_rig.h"

TEST(a_few_joints_have_the_bits_of_the_whole_pose) {
    static stance_matrix whole[RANDOM_JOINTS], few[RANDOM_JOINTS];
    for (uint64_t seed = 0; seed < 135; seed++) {
        const random_rig *made = random_rig_make(seed);
        stance_animator *busy = random_busy_animator(made->rig, seed % 2, true);
        if (seed >= 27)
            random_steer(busy);
        uint64_t stream = seed;
        int joints[RANDOM_JOINTS];
        size_t count = seed % 4 ? 1 + seed % 3 : RANDOM_JOINTS;
        for (size_t i = 0; i < count; i++)
            joints[i] = (int)test_random_below(&stream, (uint32_t)made->joint_count);
        assert_ok(stance_animator_sample(busy, 0.5, &(stance_pose){.model = whole}));
        assert_ok(stance_animator_sample_joints(busy, 0.5, joints, count, few));
        for (size_t i = 0; i < count; i++)
            assert_memory_equal(&few[i], &whole[joints[i]], sizeof *few);
        stance_animator_destroy(busy);
        stance_rig_destroy(made->rig);
    }
}

TEST(a_joint_that_the_rig_lacks_is_a_fault) {
    start_animator(&(stance_animator_desc){.no_gaits = true});
    stance_matrix model;
    assert_fault(stance_animator_sample_joints(animator, 1, (int[]){JOINT_COUNT}, 1, &model),
                 STANCE_BAD_ARGUMENT);
    assert_fault(stance_animator_sample_joints(animator, 2, (int[]){ARM}, 1, &model),
                 STANCE_BAD_ARGUMENT);
}

TEST(an_edited_local_transform_moves_the_joints_below_it) {
    stance_transform local[JOINT_COUNT];
    stance_matrix model[JOINT_COUNT];
    stance_pose pose = {.local = local, .model = model};
    assert_ok(stance_rig_sample(rig, 0, 0, &pose));
    local[ROOT].rotation = (stance_quat){0, 0, 3, 3};
    local[ROOT].scale.y = 2;
    assert_ok(stance_pose_from_local(rig, &pose, 1));
    assert_near(model[HIPS].m[0][3], -2, 1e-6);
    assert_near(model[HIPS].m[1][3], 0, 1e-6);
    assert_fault(stance_pose_from_local(rig, &(stance_pose){.model = model}, 1),
                 STANCE_BAD_ARGUMENT);
}

TEST(matrices_from_local_transforms_match_sampling_on_every_kernel) {
    enum { CROWD = 11, ROOM = CROWD * RANDOM_JOINTS };
    static stance_transform local[ROOM];
    static stance_matrix sampled[ROOM], first[ROOM], again[ROOM], model[ROOM];
    for (uint64_t seed = 0; seed < 18; seed++) {
        const random_rig *made = random_rig_make(seed);
        size_t joints = (size_t)made->joint_count;
        for (size_t i = 0; i < CROWD; i++)
            assert_ok(stance_rig_sample(
                made->rig, 1 + (int)i % 3, 0.1 * (double)i,
                &(stance_pose){.local = local + i * joints, .skinning = sampled + i * joints}));
        stance_pose pose = {.local = local, .skinning = first, .simd = STANCE_SIMD_SCALAR};
        assert_ok(stance_pose_from_local(made->rig, &pose, CROWD));
        for (size_t i = 0; joints < 70 && i < CROWD * joints; i++)
            assert_near(first[i].m[1][3], sampled[i].m[1][3],
                        1e-3 * (1 + fabsf(sampled[i].m[1][3])));
        pose = (stance_pose){.local = local, .model = model, .skinning = again};
        for (pose.simd = STANCE_SIMD_SCALAR; pose.simd <= STANCE_SIMD_NEON; pose.simd++) {
            assert_ok(stance_pose_from_local(made->rig, &pose, CROWD));
            assert_memory_equal(first, again, CROWD * joints * sizeof *first);
        }
        stance_rig_destroy(made->rig);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_few_joints_have_the_bits_of_the_whole_pose),
        RIG_TEST(a_joint_that_the_rig_lacks_is_a_fault),
        RIG_TEST(an_edited_local_transform_moves_the_joints_below_it),
        cmocka_unit_test(matrices_from_local_transforms_match_sampling_on_every_kernel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
