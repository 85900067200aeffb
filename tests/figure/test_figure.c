#include "support/command.h"

#include "base/compiler.h"

#include <math.h>
#include <stance/figure.h>

enum { JOINTS = 20 };

static const struct {
    const char *name;
    double x, z;
} gaits[] = {{"Walk", 0, STANCE_FIGURE_WALK_SPEED},
             {"Run", 0, STANCE_FIGURE_RUN_SPEED},
             {"WalkBack", 0, -STANCE_FIGURE_WALK_SPEED},
             {"StrafeLeft", STANCE_FIGURE_WALK_SPEED, 0},
             {"StrafeRight", -STANCE_FIGURE_WALK_SPEED, 0}};

static stance_rig *rig;
static stance_mesh_set *set;

static void make_figure(void) {
    rig = stance_figure_create(NULL);
    set = stance_figure_create_meshes(&(stance_figure_desc){.shirt = {1, 0, 0}});
    assert_true(rig && set);
    assert_int_equal(stance_rig_joint_count(rig), JOINTS);
}

static void destroy_figure(void) {
    stance_rig_destroy(rig);
    stance_mesh_set_destroy(set);
}

static int clip_named(const char *name) {
    int clip = stance_rig_find_clip(rig, name);
    assert_int_not_equal(clip, 0);
    return clip;
}

static stance_vec3 place_of(const char *joint, const char *clip, double seconds) {
    stance_matrix model[JOINTS];
    assert_ok(stance_rig_sample(rig, clip_named(clip), seconds, &(stance_pose){.model = model}));
    const stance_matrix *found = &model[stance_rig_find_joint(rig, joint)];
    return (stance_vec3){found->m[0][3], found->m[1][3], found->m[2][3]};
}

static double distance(stance_vec3 a, stance_vec3 b) {
    return hypotf(hypotf(a.x - b.x, a.y - b.y), a.z - b.z);
}

static void measure_heights(int clip, double seconds, double *lowest, double *highest) {
    stance_matrix skinning[JOINTS];
    assert_ok(stance_rig_sample(rig, clip, seconds, &(stance_pose){.skinning = skinning}));
    const stance_mesh *mesh = set->meshes;
    *lowest = INFINITY;
    *highest = -INFINITY;
    for (int i = 0; i < mesh->vertex_count; i++) {
        stance_vec3 at = mesh->positions[i];
        double y = 0;
        for (int j = 4 * i; j < 4 * i + 4; j++) {
            const float *row = skinning[mesh->joints[j]].m[1];
            y += mesh->weights[j] * (row[0] * at.x + row[1] * at.y + row[2] * at.z + row[3]);
        }
        *lowest = fmin(*lowest, y);
        *highest = fmax(*highest, y);
    }
}

TEST(it_stands_on_the_ground_and_never_sinks_into_it) {
    make_figure();
    double lowest;
    double highest;
    measure_heights(0, 0, &lowest, &highest);
    assert_near(lowest, 0, 1e-4);
    assert_near(highest, 1.8, 1e-4);
    for (int clip = 1; clip <= stance_rig_clip_count(rig); clip++) {
        for (int step = 0; step <= 24; step++) {
            measure_heights(clip, stance_rig_clip(rig, clip).length * step / 24, &lowest, &highest);
            if (lowest < -0.025)
                fail_msg("%s sinks %g m at step %d", stance_rig_clip(rig, clip).name, -lowest,
                         step);
        }
    }
    measure_heights(clip_named("Death"), 9, &lowest, &highest);
    assert_true(lowest < 0.01 && highest < 0.45);
    destroy_figure();
}

static void check_same_pose(const char *a, double a_seconds, const char *b, double b_seconds) {
    for (int i = 0; i < JOINTS; i++) {
        const char *joint = stance_rig_joint(rig, i).name;
        assert_near(distance(place_of(joint, a, a_seconds), place_of(joint, b, b_seconds)), 0,
                    0.001);
    }
}

TEST(loops_have_no_seam_and_actions_start_from_the_idle) {
    make_figure();
    for (size_t i = 0; i < STN_COUNT(gaits); i++)
        check_same_pose(gaits[i].name, 0, gaits[i].name, 9);
    check_same_pose("Fall", 0, "Fall", 9);
    check_same_pose("Idle", 0, "Idle", 9);
    check_same_pose("Idle", 0, "Punch", 9);
    check_same_pose("Idle", 0, "Hit", 9);
    check_same_pose("Idle", 0, "Death", 0);
    destroy_figure();
}

TEST(gaits_travel_at_their_speed_without_sliding_a_planted_foot) {
    make_figure();
    for (size_t i = 0; i < STN_COUNT(gaits); i++) {
        const char *clip = test_format("%s_RM", gaits[i].name);
        double length = stance_rig_clip(rig, clip_named(clip)).length;
        assert_near(place_of("Root", clip, length).x, gaits[i].x * length, 0.001);
        assert_near(place_of("Root", clip, length).z, gaits[i].z * length, 0.001);
        assert_near(distance(place_of("Root", gaits[i].name, length / 2), (stance_vec3){0}), 0,
                    1e-6);
        /* The left foot's ball is down in this part of every gait. */
        stance_vec3 planted = place_of("LeftToes", clip, 0.4 * length);
        assert_near(planted.y, 0, 0.002);
        for (int step = 40; step <= (i == 1 ? 53 : 70); step++)
            assert_near(distance(place_of("LeftToes", clip, step * length / 100), planted), 0,
                        0.004);
        for (int side = 0; side < 2; side++) {
            stance_marker_info marker = stance_rig_marker(rig, clip_named(clip), side);
            assert_string_equal(marker.name, "footstep");
            assert_true(place_of(side ? "RightToes" : "LeftToes", clip, marker.time).y < 0.07);
        }
    }
    destroy_figure();
}

TEST(the_fist_is_out_at_the_hit_and_back_at_recover) {
    make_figure();
    stance_marker_info hit = stance_rig_marker(rig, clip_named("Punch"), 0);
    stance_marker_info recover = stance_rig_marker(rig, clip_named("Punch"), 1);
    assert_string_equal(hit.name, "hit");
    assert_string_equal(recover.name, "recover");
    assert_near(distance(place_of("RightHand", "Punch", hit.time), (stance_vec3){0, 1.4F, 0.95F}),
                0, 0.12);
    assert_true(place_of("RightHand", "Punch", recover.time).z < 0.55);
    destroy_figure();
}

/* A closed surface whose triangles all face outward has the same positive volume from anywhere. */
static double volume_seen_from(const stance_mesh *mesh, double origin) {
    double volume = 0;
    for (int i = 0; i < mesh->index_count; i += 3) {
        double p[3][3];
        for (int j = 0; j < 3; j++) {
            assert_in_range(mesh->indices[i + j], 0, mesh->vertex_count - 1);
            stance_vec3 at = mesh->positions[mesh->indices[i + j]];
            memcpy(p[j], (double[]){at.x - origin, at.y - origin, at.z - origin}, sizeof p[j]);
        }
        for (int j = 0; j < 3; j++)
            volume +=
                p[0][j] *
                (p[1][(j + 1) % 3] * p[2][(j + 2) % 3] - p[1][(j + 2) % 3] * p[2][(j + 1) % 3]) / 6;
    }
    return volume;
}

TEST(the_mesh_is_solid_and_wears_the_chosen_shirt) {
    make_figure();
    const stance_mesh *mesh = set->meshes;
    assert_near(volume_seen_from(mesh, 0), 0.09, 0.03);
    assert_near(volume_seen_from(mesh, 5), volume_seen_from(mesh, 0), 1e-6);
    int red = 0;
    for (size_t i = 0; i < (size_t)mesh->vertex_count; i++) {
        assert_near(distance(mesh->normals[i], (stance_vec3){0}), 1, 1e-5);
        assert_near(mesh->weights[4 * i] + mesh->weights[4 * i + 1], 1, 1e-6);
        red += mesh->colors[4 * i] == 1 && mesh->colors[4 * i + 2] == 0;
    }
    assert_in_range(red, 100, mesh->vertex_count / 2);
    destroy_figure();
}

TEST(each_failed_allocation_is_a_refusal_with_no_leak) {
    for (size_t failing = 1, made = 0; made < 2; failing++) {
        test_memory memory = {.fail_at = failing};
        stance_figure_desc desc = {.allocator = test_allocator(&memory)};
        set = stance_figure_create_meshes(&desc);
        rig = set ? stance_figure_create(&desc) : NULL;
        made = (size_t)(set != NULL) + (rig != NULL);
        assert_int_equal(made == 2, memory.allocations < failing);
        assert_contains(stance_last_error(), made == 2 ? "" : "out of memory");
        destroy_figure();
        assert_int_equal(memory.live_blocks, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_stands_on_the_ground_and_never_sinks_into_it),
        cmocka_unit_test(loops_have_no_seam_and_actions_start_from_the_idle),
        cmocka_unit_test(gaits_travel_at_their_speed_without_sliding_a_planted_foot),
        cmocka_unit_test(the_fist_is_out_at_the_hit_and_back_at_recover),
        cmocka_unit_test(the_mesh_is_solid_and_wears_the_chosen_shirt),
        cmocka_unit_test(each_failed_allocation_is_a_refusal_with_no_leak),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
