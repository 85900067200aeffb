/* Root motion, layers and blend spaces on real characters. */
#include "support/support.h"

#include <math.h>
#include <stance/anim.h>
#include <stance/gltf.h>

enum { MOST_JOINTS = 68 };

static const int tick_rates[] = {30, 60, 144};

static stance_rig *load(const char *name) {
    stance_rig *rig = stance_gltf_load(test_data_path(name), NULL);
    if (!rig)
        fail_msg("%s", stance_last_error());
    return rig;
}

/* How far the clip moves a character in that many seconds. */
static stance_vec3 travel(const stance_rig *rig, const char *clip, stance_play_mode mode,
                          double seconds, int rate) {
    stance_animator *animator = stance_animator_create(
        rig, &(stance_animator_desc){.no_gaits = true, .root_motion.joint = "root"});
    assert_ok(
        stance_animator_play(animator, clip, &(stance_action){.mode = mode, .no_fade = true}));
    double x = 0, z = 0;
    for (int tick = 0; tick < seconds * rate; tick++) {
        assert_ok(
            stance_animator_update(animator, 0, fmin(1.0 / rate, seconds - (double)tick / rate)));
        x += stance_animator_root_motion(animator).translation.x;
        z += stance_animator_root_motion(animator).translation.z;
        stance_matrix model[MOST_JOINTS];
        assert_ok(stance_animator_sample(animator, 1, &(stance_pose){.model = model}));
        assert_near(model[stance_rig_find_joint(rig, "root")].m[2][3], 0, 0.02);
    }
    stance_animator_destroy(animator);
    return (stance_vec3){(float)x, 0, (float)z};
}

TEST(a_roll_covers_its_distance_at_any_rate) {
    stance_rig *rig = load("gltf/AnimationLibrary_Godot_Standard.gltf");
    for (int i = 0; i < 3; i++) {
        assert_near(travel(rig, "Roll_RM", STANCE_PLAY_ONCE, 2, tick_rates[i]).z, 4.99, 0.005);
        assert_near(travel(rig, "Sword_Attack_RM", STANCE_PLAY_HOLD, 2, tick_rates[i]).z, 1.5,
                    0.005);
    }
    stance_rig_destroy(rig);
}

TEST(fading_between_two_forward_clips_adds_no_drift) {
    stance_rig *rig = load("gltf/AnimationLibrary_Godot_Standard.gltf");
    stance_animator *animator = stance_animator_create(
        rig, &(stance_animator_desc){.gaits = {.idle = "Roll_RM", .walk = "Sword_Attack_RM"},
                                     .fade = 0.5,
                                     .root_motion = {"root", .x = true, .z = true, .yaw = true}});
    double ahead = 0;
    for (int tick = 0; tick < 600; tick++) {
        assert_ok(stance_animator_update(animator, tick / 25 % 2 ? 1 : 0, 1.0 / 60));
        stance_root_motion motion = stance_animator_root_motion(animator);
        assert_near(motion.translation.x, 0, 1e-6);
        assert_near(motion.yaw, 0, 1e-6);
        ahead += motion.translation.z;
    }
    assert_true(ahead > 10);
    stance_animator_destroy(animator);
    stance_rig_destroy(rig);
}

TEST(ten_laps_of_a_crawl_are_ten_times_one) {
    stance_rig *rig = load("gltf/Human66.glb");
    double length = stance_rig_clip(rig, stance_rig_find_clip(rig, "Crawl RM")).length;
    double lap = travel(rig, "Crawl RM", STANCE_PLAY_LOOP, length, 1).z;
    assert_near(lap, 1.31, 0.005);
    for (int i = 0; i < 3; i++)
        assert_near(travel(rig, "Crawl RM", STANCE_PLAY_LOOP, 10 * length, tick_rates[i]).z,
                    10 * lap, 1e-4);
    stance_rig_destroy(rig);
}

TEST(thirty_seven_clips_stay_small) {
    stance_rig *rig = load("gltf/Human66.glb");
    size_t bytes = 0;
    for (int clip = 1; clip <= 37; clip++)
        bytes += stance_rig_clip(rig, clip).bytes;
    assert_in_range(bytes, 100000, 375000);
    stance_rig_destroy(rig);
}

static double turn_between(stance_transform a, stance_transform b) {
    stance_quat p = a.rotation, q = b.rotation;
    return 2 * acos(fmin(1, fabsf(p.x * q.x + p.y * q.y + p.z * q.z + p.w * q.w)));
}

TEST(the_knight_punches_while_his_legs_keep_running) {
    stance_rig *rig = load("gltf/Knight.glb");
    const char *const punch = "Unarmed_Melee_Attack_Punch_A";
    stance_animator_desc desc = {
        .gaits = {.idle = "Idle", .walk = "Walking_A", .run = "Running_A"},
        .layer_count = 1,
        .layers = &(stance_layer_desc){.joint_count = 1, .joints = (const char *[]){"spine"}}};
    stance_animator *runner = stance_animator_create(rig, &desc);
    stance_animator *puncher = stance_animator_create(rig, &desc);
    assert_ok(stance_animator_play(puncher, punch, &(stance_action){.layer = 1}));
    int arm = stance_rig_find_joint(rig, "upperarm.r");
    int foot = stance_rig_find_joint(rig, "foot.l");
    double most_apart = 0;
    for (int tick = 1; tick <= 60; tick++) {
        stance_transform running[MOST_JOINTS], both[MOST_JOINTS], punching[MOST_JOINTS];
        stance_matrix running_model[MOST_JOINTS], both_model[MOST_JOINTS];
        assert_ok(stance_animator_update(runner, 5, 1.0 / 60));
        assert_ok(stance_animator_update(puncher, 5, 1.0 / 60));
        assert_ok(
            stance_animator_sample(runner, 1, &(stance_pose){running, .model = running_model}));
        assert_ok(stance_animator_sample(puncher, 1, &(stance_pose){both, .model = both_model}));
        assert_ok(stance_rig_sample(rig, stance_rig_find_clip(rig, punch), tick / 60.0,
                                    &(stance_pose){.local = punching}));
        assert_memory_equal(&both_model[foot], &running_model[foot], sizeof *both_model);
        if (tick >= 9)
            assert_near(turn_between(both[arm], punching[arm]), 0, 2e-3);
        most_apart = fmax(most_apart, turn_between(both[arm], running[arm]));
    }
    assert_true(most_apart > 0.5);
    stance_animator_destroy(runner);
    stance_animator_destroy(puncher);
    stance_rig_destroy(rig);
}

TEST(the_knight_strafes_through_a_plane_of_clips) {
    stance_rig *rig = load("gltf/Knight.glb");
    const stance_blend_point points[] = {{"Idle", 0, 0},
                                         {"Running_A", 0, 1},
                                         {"Walking_Backwards", 0, -1},
                                         {"Running_Strafe_Left", -1, 0},
                                         {"Running_Strafe_Right", 1, 0}};
    assert_ok(stance_rig_add_blend_space(rig, &(stance_blend_space_desc){"Strafe", 5, points}));
    stance_animator *animator = stance_animator_create(
        rig, &(stance_animator_desc){.gaits = {.idle = "Strafe", .walk = "Strafe"}});
    int thigh = stance_rig_find_joint(rig, "upperleg.l");
    stance_transform before[MOST_JOINTS], now[MOST_JOINTS], alone[MOST_JOINTS];
    for (int tick = 0; tick <= 2400; tick++) {
        double angle = tick * atan(1) / 300;
        assert_ok(stance_animator_set_blend(animator, 0, sin(angle), cos(angle)));
        assert_ok(stance_animator_update(animator, 0, 1.0 / 600));
        assert_ok(stance_animator_sample(animator, 1, &(stance_pose){.local = now}));
        if (tick > 0)
            assert_true(turn_between(now[thigh], before[thigh]) < 0.05);
        memcpy(before, now, sizeof now);
        if (tick != 600)
            continue;
        stance_playing_clip clip;
        assert_int_equal(stance_animator_playing(animator, 0, &clip, 1), 1);
        assert_string_equal(stance_rig_clip(rig, clip.clip).name, "Running_Strafe_Right");
        assert_ok(stance_rig_sample(rig, clip.clip, clip.time, &(stance_pose){.local = alone}));
        assert_memory_equal(&now[thigh], &alone[thigh], sizeof *now);
    }
    stance_animator_destroy(animator);
    stance_rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_roll_covers_its_distance_at_any_rate),
        cmocka_unit_test(fading_between_two_forward_clips_adds_no_drift),
        cmocka_unit_test(ten_laps_of_a_crawl_are_ten_times_one),
        cmocka_unit_test(thirty_seven_clips_stay_small),
        cmocka_unit_test(the_knight_punches_while_his_legs_keep_running),
        cmocka_unit_test(the_knight_strafes_through_a_plane_of_clips),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
