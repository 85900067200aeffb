/* Looking, reaching, planted feet and outside poses, on the built-in figure. */
#include "fixture.h"

#include <stance/figure.h>

enum { MOST_JOINTS = 64 };

static stance_matrix model[MOST_JOINTS];

static int set_up_figure(void **unused) {
    (void)unused;
    rig = stance_figure_create(NULL);
    start_animator(&(stance_animator_desc){.on_fault = test_on_fault, .fault_data = &faults});
    return 0;
}

static const stance_matrix *joint_named(const char *name) {
    int joint = stance_rig_find_joint(rig, name);
    assert_true(joint >= 0);
    return &model[joint];
}

static stance_vec3 place_of(const char *name) {
    const stance_matrix *matrix = joint_named(name);
    return (stance_vec3){matrix->m[0][3], matrix->m[1][3], matrix->m[2][3]};
}

static double apart(stance_vec3 a, stance_vec3 b) {
    return hypotf(hypotf(a.x - b.x, a.y - b.y), a.z - b.z);
}

static void pose_on(const stance_ground *ground) {
    assert_ok(
        stance_animator_sample(animator, 1, &(stance_pose){.model = model, .ground = ground}));
}

/* How far the head points from a place, in radians. */
static double head_miss(stance_vec3 point) {
    const stance_matrix *head = joint_named("Head");
    stance_vec3 from = place_of("Head");
    float far = (float)apart(from, point);
    return apart((stance_vec3){from.x + head->m[0][2] * far, from.y + head->m[1][2] * far,
                               from.z + head->m[2][2] * far},
                 point) /
           far;
}

static stance_vec3 random_near(uint64_t *seed, stance_vec3 middle, double range) {
    middle.x += (float)test_random_between(seed, -range, range);
    middle.y += (float)test_random_between(seed, -range, range);
    middle.z += (float)test_random_between(seed, -range, range);
    return middle;
}

static void reach_for(stance_reach reach) {
    reach.joint = "RightHand";
    reach.no_fade = true;
    assert_ok(stance_animator_reach(animator, &reach));
    step(1, 0);
    pose_on(NULL);
}

TEST(any_goal_in_reach_is_reached_within_a_millimetre) {
    uint64_t seed = 1;
    int reached = 0;
    for (int tick = 0; tick < 2000; tick++) {
        if (tick % 200 == 100)
            play("Punch", (stance_action){0});
        step(1, TICK);
        pose_on(NULL);
        stance_vec3 shoulder = place_of("RightUpperArm"), elbow = place_of("RightForearm");
        double upper = apart(shoulder, elbow), lower = apart(elbow, place_of("RightHand"));
        stance_reach reach = {.point = random_near(&seed, shoulder, 0.5)};
        reach.pole = tick % 2 ? random_near(&seed, (stance_vec3){0}, 1) : reach.pole;
        reach_for(reach);
        double away = apart(shoulder, reach.point);
        double lack = fmax(away - (upper + lower), fabs(upper - lower) - away);
        assert_near(apart(place_of("RightHand"), reach.point), fmax(lack, 0), 1e-3);
        reached += lack < 0;
    }
    assert_in_range(reached, 500, 1900);
}

/* A pelvis and one limb, with a joint along each bone. All are turned and scaled at random. */
static void start_twisted_limb(const char *const names[6], uint64_t *seed) {
    static const int parents[] = {-1, 0, 1, 2, 3, 4};
    stance_transform rest[6];
    for (int i = 0; i < 6; i++) {
        stance_vec3 axis = random_near(seed, (stance_vec3){0}, 0.3);
        float scale = (float)test_random_between(seed, 0.9, 1.1);
        rest[i] =
            (stance_transform){{0, i ? -0.2F : 1, 0},
                               {axis.x, axis.y, axis.z,
                                sqrtf(1 - axis.x * axis.x - axis.y * axis.y - axis.z * axis.z)},
                               {scale, scale, scale}};
    }
    tear_down_rig(NULL);
    rig = stance_rig_create(
        &(stance_rig_desc){.joint_count = 6, .parents = parents, .names = names, .rest = rest});
    assert_ok(stance_rig_add_clip(rig, &(stance_clip_desc){.name = "Idle", .length = 1}));
    assert_ok(stance_rig_add_clip(rig, &(stance_clip_desc){.name = "Walk", .length = 1}));
    assert_ok(stance_rig_add_clip(rig, &(stance_clip_desc){.name = "Run", .length = 1}));
    start_animator(NULL);
    pose_on(NULL);
}

static bool find_low_step(stance_vec3 foot, size_t character, stance_ground_hit *hit, void *data) {
    (void)foot, (void)character, (void)data;
    hit->height = 0.05F;
    return true;
}

TEST(twist_joints_and_wrists_lie_along_a_limb_and_do_not_bend) {
    static const char *const limbs[][6] = {
        {"hips", "upperarm.r", "upperarm_twist.r", "lowerarm.r", "wrist.r", "hand.r"},
        {"Troll_Hips", "Troll_Arm", "Troll_Arm_Twist", "Troll_ForeArm", "Troll_ForeArm_Twist",
         "Troll_Hand"},
        {"Hips", "LeftUpLeg", "LeftUpLegRoll", "LeftLeg", "LeftLegRoll", "LeftFoot"},
        {"DEF-spine", "DEF-thigh.L", "DEF-thigh.L.001", "DEF-shin.L", "DEF-shin.L.001",
         "DEF-foot.L"}};
    uint64_t seed = 3;
    for (int round = 0; round < 80; round++) {
        const char *const *names = limbs[round % 4];
        start_twisted_limb(names, &seed);
        stance_vec3 top = place_of(names[1]), end = place_of(names[5]);
        double upper = apart(top, place_of(names[3])), lower = apart(place_of(names[3]), end);
        if (round % 4 >= 2) {
            stance_matrix sole = model[5];
            assert_ok(stance_animator_plant_feet(animator, NULL));
            step(1, 1);
            pose_on(&(stance_ground){.find = find_low_step});
            sole.m[1][3] += 0.05F;
            for (int i = 0; i < 12; i++)
                assert_near(model[5].m[i / 4][i % 4], sole.m[i / 4][i % 4], 1e-3);
        }
        stance_vec3 goal = random_near(&seed, (stance_vec3){top.x, top.y, top.z + 0.3F}, 0.1);
        assert_ok(
            stance_animator_reach(animator, &(stance_reach){.joint = names[5], .point = goal}));
        step(1, 1);
        pose_on(NULL);
        assert_near(apart(place_of(names[5]), goal), 0, 1e-3);
        assert_near(apart(top, place_of(names[3])), upper, 1e-4);
        assert_near(apart(place_of(names[3]), goal), lower, 1e-3);
    }
}

TEST(a_goal_that_goes_out_of_reach_gives_no_pop) {
    step(1, 0.3);
    pose_on(NULL);
    stance_vec3 point = place_of("RightUpperArm"), elbow = {0};
    point.z += 0.3F;
    for (int mm = 0; mm < 600; mm++, point.z += 0.001F) {
        reach_for((stance_reach){.point = point});
        assert_true(mm == 0 || apart(elbow, place_of("RightForearm")) < 0.01);
        elbow = place_of("RightForearm");
    }
    reach_for((stance_reach){.point = {1e6F, -1e6F, 1e6F}});
    assert_true(isfinite(place_of("RightHand").x));
    reach_for((stance_reach){.point = place_of("RightUpperArm")});
    assert_true(isfinite(place_of("RightHand").x));
}

TEST(the_elbow_points_to_the_pole) {
    step(1, 0.3);
    pose_on(NULL);
    stance_vec3 point = place_of("RightUpperArm");
    point.z += 0.35F;
    for (int side = -1; side <= 1; side += 2) {
        reach_for((stance_reach){.point = point, .pole = {0, (float)side, 0}});
        assert_near(place_of("RightForearm").x, point.x, 1e-3);
        assert_true((place_of("RightForearm").y - point.y) * (float)side > 0.1);
    }
}

TEST(a_look_fades_in_aims_exactly_and_fades_out) {
    stance_look look = {.point = {1, 2, 1}, .fade = 0.5};
    pose_on(NULL);
    double miss = head_miss(look.point), chest = joint_named("Chest")->m[0][2];
    assert_ok(stance_animator_look_at(animator, &look));
    step(0, 0.25);
    pose_on(NULL);
    assert_near(head_miss(look.point), miss / 2, 0.1);
    step(0, 0.25);
    pose_on(NULL);
    assert_near(head_miss(look.point), 0, 1e-4);
    assert_true(joint_named("Chest")->m[0][2] > chest + 0.1);
    assert_ok(stance_animator_stop_looking(animator, NULL));
    step(0, 0.5);
    pose_on(NULL);
    miss = head_miss(look.point);
    size_t size = stance_animator_snapshot_size(animator);
    step(0, 0);
    assert_true(stance_animator_snapshot_size(animator) < size);
    pose_on(NULL);
    assert_near(head_miss(look.point), miss, 0);
}

TEST(a_look_keeps_to_its_limits_and_does_not_snap_as_its_point_passes_behind) {
    double last = 0, widest = 0;
    for (int degrees = 0; degrees <= 360; degrees++) {
        double angle = degrees * QUARTER_TURN / 90;
        stance_look look = {.point = {(float)(3 * sin(angle)), 1.6F, (float)(3 * cos(angle))},
                            .max_yaw = 1,
                            .no_fade = true};
        assert_ok(stance_animator_look_at(animator, &look));
        step(0, 0);
        pose_on(NULL);
        double yaw = atan2f(joint_named("Head")->m[0][2], joint_named("Head")->m[2][2]);
        assert_near(yaw, last, 0.05);
        last = yaw;
        widest = fmax(widest, fabs(yaw));
    }
    assert_near(widest, 1, 0.02);
}

static bool find_slope(stance_vec3 foot, size_t character, stance_ground_hit *hit, void *data) {
    (void)character, (void)data;
    *hit = (stance_ground_hit){0.3F * foot.x - 0.2F * foot.z, {-0.3F, 1, 0.2F}};
    return true;
}

TEST(feet_stand_on_a_slope_with_their_soles_flat) {
    pose_on(NULL);
    float ankle = place_of("LeftFoot").y, hips = place_of("Hips").y;
    assert_ok(stance_animator_plant_feet(animator, &(stance_feet){.no_fade = true}));
    step(0, 0);
    /* It faces along x, so its left is towards -z. */
    pose_on(&(stance_ground){.find = find_slope,
                             .placements = &(stance_placement){{10, 3, 0}, (float)QUARTER_TURN}});
    const double normal[] = {-0.2 / sqrt(1.13), 1 / sqrt(1.13), -0.3 / sqrt(1.13)};
    for (int side = 0; side < 2; side++) {
        const stance_matrix *foot = joint_named(side ? "LeftFoot" : "RightFoot");
        double above = 0;
        for (int axis = 0; axis < 3; axis++) {
            assert_near(foot->m[axis][1], normal[axis], 0.01);
            above += foot->m[axis][3] * normal[axis];
        }
        assert_near(above, ankle, 1e-3);
    }
    assert_true(place_of("Hips").y < hips - 0.005);
    pose_on(NULL);
    assert_near(place_of("Hips").y, hips, 0);
}

static bool find_step(stance_vec3 foot, size_t character, stance_ground_hit *hit, void *data) {
    (void)character;
    hit->height = foot.x > 0 ? *(float *)data : 0;
    return true;
}

TEST(a_foot_takes_a_step_smoothly_and_does_not_reach_into_a_pit) {
    assert_ok(stance_animator_plant_feet(animator, NULL));
    step(0, 1);
    float height = 0;
    stance_ground ground = {.find = find_step,
                            .data = &height,
                            .footings = &(stance_footing){.known = 0},
                            .seconds = TICK};
    pose_on(&ground);
    float level = place_of("LeftFoot").y;
    height = -0.2F;
    pose_on(&ground);
    assert_near(place_of("LeftFoot").y, level - 0.04, 0.01);
    for (int frame = 0; frame < 20; frame++) {
        pose_on(&ground);
        assert_near(place_of("RightFoot").y, level, 1e-3);
        if (frame == 9) {
            assert_near(place_of("LeftFoot").y, level - 0.2, 1e-3);
            height = -5;
        }
    }
    assert_near(place_of("LeftFoot").y, level, 1e-3);
}

TEST(an_outside_pose_goes_on_by_mask_and_weight_and_gives_way_to_a_clip) {
    stance_transform ragdoll[MOST_JOINTS];
    assert_ok(stance_rig_sample(rig, stance_rig_find_clip(rig, "Run"), 0.1,
                                &(stance_pose){.model = model}));
    stance_vec3 hand = place_of("LeftHand");
    assert_ok(stance_pose_to_local(rig, model, ragdoll));
    stance_outside_pose outside = {.local = ragdoll, .fades_out = true};
    stance_pose pose = {.model = model, .outside = &outside};
    play("Punch", (stance_action){.fade = 0.2});
    step(0, 0.2);
    assert_ok(stance_animator_sample(animator, 0, &pose));
    assert_near(apart(place_of("LeftHand"), hand), 0, 1e-5);
    pose_on(NULL);
    stance_vec3 hips = place_of("Hips");
    hand = place_of("LeftHand");
    assert_ok(stance_animator_sample(animator, 1, &pose));
    assert_near(apart(place_of("LeftHand"), hand), 0, 0);

    float mask[MOST_JOINTS] = {0};
    mask[stance_rig_find_joint(rig, "Root")] = 0.5F;
    ragdoll[stance_rig_find_joint(rig, "Root")].translation.x = 4;
    outside = (stance_outside_pose){.local = ragdoll, .mask = mask, .weights = &(float){0.5F}};
    assert_ok(stance_animator_sample(animator, 1, &pose));
    assert_near(place_of("Hips").x, hips.x + 1, 1e-5);
}

TEST(goals_that_cannot_be_had_are_refused) {
    assert_status(stance_animator_reach(animator, &(stance_reach){.joint = "Hips"}),
                  STANCE_UNSUPPORTED);
    assert_status(stance_animator_reach(animator, &(stance_reach){.joint = "Paw"}),
                  STANCE_UNKNOWN_NAME);
    assert_fault(stance_animator_look_at(animator, &(stance_look){.point = {NAN, 0, 0}}),
                 STANCE_BAD_ARGUMENT);
    for (int joint = 0; joint <= STANCE_MAX_GOALS; joint++)
        assert_status(stance_animator_look_at(
                          animator, &(stance_look){.joint = stance_rig_joint(rig, joint).name}),
                      joint < STANCE_MAX_GOALS ? STANCE_OK : STANCE_TOO_LARGE);
    assert_ok(stance_animator_stop_looking(animator, "Root"));
    assert_status(stance_animator_plant_feet(animator, NULL), STANCE_TOO_LARGE);
    assert_ok(stance_animator_reach(animator, &(stance_reach){.joint = "LeftHand"}));
}

#define FIGURE_TEST(name) cmocka_unit_test_setup_teardown(name, set_up_figure, tear_down_rig)

int main(void) {
    const struct CMUnitTest tests[] = {
        FIGURE_TEST(any_goal_in_reach_is_reached_within_a_millimetre),
        FIGURE_TEST(twist_joints_and_wrists_lie_along_a_limb_and_do_not_bend),
        FIGURE_TEST(a_goal_that_goes_out_of_reach_gives_no_pop),
        FIGURE_TEST(the_elbow_points_to_the_pole),
        FIGURE_TEST(a_look_fades_in_aims_exactly_and_fades_out),
        FIGURE_TEST(a_look_keeps_to_its_limits_and_does_not_snap_as_its_point_passes_behind),
        FIGURE_TEST(feet_stand_on_a_slope_with_their_soles_flat),
        FIGURE_TEST(a_foot_takes_a_step_smoothly_and_does_not_reach_into_a_pit),
        FIGURE_TEST(an_outside_pose_goes_on_by_mask_and_weight_and_gives_way_to_a_clip),
        FIGURE_TEST(goals_that_cannot_be_had_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
