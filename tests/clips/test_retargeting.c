#include "likeness.h"
#include "puppet.h"
#include "support/support.h"

#include <math.h>
#include <stance/figure.h>

static int joint_of_bone(const stance_rig *rig, const char *name) {
    stance_humanoid humanoid;
    assert_ok(stance_rig_find_humanoid(rig, &humanoid));
    int bone = 0;
    while (strcmp(stance_humanoid_bone_name(bone), name) != 0)
        assert_true(++bone < STANCE_HUMANOID_BONES);
    return humanoid.joints[bone];
}

static test_body puppet_body(const stance_rig *rig) {
    static const int limbs[LIMB_JOINTS] = {PUPPET_UPPER_ARM, PUPPET_FOREARM, PUPPET_HAND,
                                           PUPPET_THIGH,     PUPPET_SHIN,    PUPPET_FOOT,
                                           PUPPET_TOES};
    test_body body = {.rig = rig};
    for (int i = 0; i < 2 * LIMB_JOINTS; i++)
        body.joints[i % 2][i / 2] = limbs[i / 2] + i % 2 * PUPPET_SIDE;
    return body;
}

static stance_rig *dressed_puppet(puppet_desc desc) {
    stance_rig *figure = stance_figure_create(NULL);
    stance_rig *rig = puppet_create(desc);
    assert_ok(stance_rig_add_clips(rig, figure, NULL));
    stance_rig_destroy(figure);
    return rig;
}

TEST(the_bones_are_found_in_every_tools_names_and_with_none) {
    static const struct {
        const char *bone;
        int joint;
    } expected[] = {{"Hips", PUPPET_HIPS},
                    {"Chest", 4},
                    {"Neck", 5},
                    {"Head", PUPPET_HEAD},
                    {"LeftShoulder", PUPPET_SHOULDER},
                    {"LeftUpperArm", PUPPET_UPPER_ARM},
                    {"RightForearm", PUPPET_FOREARM + PUPPET_SIDE},
                    {"LeftHand", PUPPET_HAND},
                    {"RightThigh", PUPPET_THIGH + PUPPET_SIDE},
                    {"LeftShin", PUPPET_SHIN},
                    {"RightFoot", PUPPET_FOOT + PUPPET_SIDE},
                    {"LeftToes", PUPPET_TOES},
                    {"LeftIndex2", PUPPET_INDEX_2}};
    for (int i = 0; i < 2 * PUPPET_NAMINGS; i++) {
        puppet_naming naming = (puppet_naming)(i / 2);
        stance_rig *rig = puppet_create((puppet_desc){naming, .droop = i % 2, .backwards = i % 2});
        size_t count = sizeof expected / sizeof *expected - (naming == PUPPET_NUMBERED);
        for (size_t j = 0; j < count; j++)
            if (joint_of_bone(rig, expected[j].bone) != expected[j].joint)
                fail_msg("naming %d has %s at %d", naming, expected[j].bone,
                         joint_of_bone(rig, expected[j].bone));
        stance_rig_destroy(rig);
    }
}

TEST(a_characters_name_before_every_joints_is_not_read_as_a_part_or_a_side) {
    static const char *const prefixes[] = {"Footballer_", "Handmaid ", "Skeleton_L_", "Target_"};
    for (int i = 0; i < 4 * PUPPET_NAMINGS; i++) {
        puppet_desc desc = {.naming = (puppet_naming)(i / 4)};
        stance_humanoid found[2];
        for (int j = 0; j < 2; j++, desc.prefix = prefixes[i % 4]) {
            stance_rig *rig = puppet_create(desc);
            assert_ok(stance_rig_find_humanoid(rig, &found[j]));
            stance_rig_destroy(rig);
        }
        assert_memory_equal(&found[0], &found[1], sizeof *found);
    }
}

TEST(random_bodies_point_their_limbs_and_plant_their_feet_as_the_source_does) {
    stance_rig *figure = stance_figure_create(NULL);
    test_body source = body_of(figure, &figure_spelling);
    uint64_t seed = 15;
    for (uint32_t round = 1; round <= PUPPET_NAMINGS; round++) {
        puppet_desc desc = {(puppet_naming)(round - 1), .axes = round, .loose_feet = round == 2};
        desc.droop = test_random_between(&seed, 0, 1.5);
        desc.legs = test_random_between(&seed, 0.5, 1.3);
        stance_rig *rig = dressed_puppet(desc);
        stance_rig *again = stance_figure_create(NULL);
        assert_ok(stance_rig_add_clips(again, rig, &(stance_clips_desc){.name = "back"}));
        test_body puppet = puppet_body(rig);
        test_body last = body_of(again, &figure_spelling);
        for (int clip = 1, count = stance_rig_clip_count(figure); clip <= count; clip++) {
            test_likeness there = compare_clips(&source, clip, &puppet, clip);
            test_likeness back = compare_clips(&puppet, clip, &last, count + clip);
            if (fmax(there.degrees, back.degrees) > 5 || fmax(there.slide, back.slide) > 0.03)
                fail_msg("round %u, %s: %g and %g degrees, %g and %g m", round,
                         stance_rig_clip(rig, clip).name, there.degrees, back.degrees, there.slide,
                         back.slide);
        }
        stance_rig_destroy(again);
        stance_rig_destroy(rig);
    }
    stance_rig_destroy(figure);
}

TEST(travel_follows_the_legs_length_the_unit_and_the_facing) {
    stance_rig *rig =
        dressed_puppet((puppet_desc){PUPPET_VRM, 100, .legs = 0.5, .backwards = true});
    test_body body = puppet_body(rig);
    double stride = STANCE_FIGURE_WALK_SPEED * leg_length_of(&body) / 0.84;
    int walk = stance_rig_find_clip(rig, "Walk_RM");
    assert_near(joint_at(rig, walk, 1, "root").z, -stride, 0.01);
    assert_near(joint_at(rig, walk, 1, "hips").z - joint_at(rig, walk, 0, "hips").z, -stride, 0.01);
    assert_near(joint_at(rig, stance_rig_find_clip(rig, "Idle"), 1, "leftFoot").y, 10, 0.5);
    stance_rig_destroy(rig);
}

TEST(a_root_takes_the_travel_of_a_source_that_has_none) {
    stance_rig *source = dressed_puppet((puppet_desc){.naming = PUPPET_MIXAMO});
    stance_rig *rig = stance_figure_create(NULL);
    assert_int_equal(joint_of_bone(source, "Root"), -1);
    assert_ok(stance_rig_add_clips(rig, source, &(stance_clips_desc){.name = "m"}));
    assert_near(joint_at(rig, stance_rig_find_clip(rig, "m/Walk_RM"), 1, "Root").z, 1.4, 0.01);
    assert_true(joint_at(rig, stance_rig_find_clip(rig, "m/Walk"), 0.4, "Root").x == 0);
    stance_rig_destroy(rig);
    stance_rig_destroy(source);
}

TEST(a_cycle_still_ends_where_it_starts_and_keeps_its_markers) {
    stance_rig *rig = dressed_puppet((puppet_desc){PUPPET_VRM, .legs = 0.6, .axes = 3});
    int walk = stance_rig_find_clip(rig, "Walk_RM");
    for (int joint = 0; joint < PUPPET_JOINTS; joint++) {
        const char *name = stance_rig_joint(rig, joint).name;
        stance_vec3 first = joint_at(rig, walk, 0, name), last = joint_at(rig, walk, 1, name);
        assert_near(last.z - first.z, joint_at(rig, walk, 1, "root").z, 1e-3);
        assert_near(hypotf(last.x - first.x, last.y - first.y), 0, 1e-3);
    }
    assert_true(stance_rig_marker(rig, walk, 1).time == 0.75);
    stance_rig_destroy(rig);
}

TEST(fingers_bend_where_both_bodies_have_them) {
    stance_rig *source = puppet_create((puppet_desc){.naming = PUPPET_MIXAMO});
    stance_track_desc curl = {PUPPET_INDEX, STANCE_TRACK_ROTATION, .key_count = 1,
                              .times = (float[]){0}, .values = (float[]){0, 0, -1, 1}};
    assert_ok(stance_rig_add_clip(source, &(stance_clip_desc){"Curl", 1, 1, .tracks = &curl}));
    stance_rig *rig = puppet_create((puppet_desc){PUPPET_BIPED, .droop = 1, .axes = 8});
    assert_ok(stance_rig_add_clips(rig, source, NULL));
    assert_near(joint_at(rig, 1, 0, "Bip01 L Finger1").y -
                    joint_at(rig, 1, 0, "Bip01 L Finger11").y,
                0.04, 1e-3);
    stance_rig_destroy(rig);
    stance_rig_destroy(source);
}

TEST(the_users_map_comes_first_and_the_rest_is_still_found) {
    stance_rig *rig = puppet_create((puppet_desc){PUPPET_NUMBERED, .loose_feet = true});
    stance_rig *figure = stance_figure_create(NULL);
    assert_status(stance_rig_add_clips(rig, figure, NULL), STANCE_MISMATCH);
    assert_contains(stance_last_error(), "the model is no humanoid to retarget: it does not stand");
    assert_int_equal(stance_rig_clip_count(rig), 0);
    static const char *const map[][2] = {{"lefthand", "Bone.010"},  {"RightHand", "Bone.021"},
                                         {"LeftShin", "Bone.014"},  {"LeftFoot", "Bone.015"},
                                         {"RightShin", "Bone.025"}, {"RightFoot", "Bone.026"},
                                         {"LeftToes", ""}};
    for (size_t i = 0; i < sizeof map / sizeof *map; i++)
        assert_ok(stance_rig_map_bone(rig, map[i][0], map[i][1]));
    assert_int_equal(joint_of_bone(rig, "LeftUpperArm"), PUPPET_UPPER_ARM);
    assert_int_equal(joint_of_bone(rig, "LeftToes"), -1);
    assert_ok(stance_rig_add_clips(rig, figure, NULL));

    assert_status(stance_rig_map_bone(rig, "LeftHnad", "Bone.010"), STANCE_UNKNOWN_NAME);
    assert_contains(stance_last_error(), "did you mean \"LeftHand\"?");
    assert_status(stance_rig_map_bone(rig, "Head", "Skull"), STANCE_UNKNOWN_NAME);
    assert_ok(stance_rig_map_bone(rig, "Head", "Bone.010"));
    assert_status(stance_rig_find_humanoid(rig, &(stance_humanoid){0}), STANCE_UNSUPPORTED);
    assert_contains(stance_last_error(), "\"Bone.010\" is both Head and LeftHand");
    stance_rig_destroy(rig);
    stance_rig_destroy(figure);
}

TEST(baked_clips_have_the_committed_bits) {
    assert_int_equal(puppet_baked_hash(), PUPPET_BAKED_HASH);
}

TEST(any_allocation_may_fail_and_then_no_clip_is_added) {
    stance_rig *source = puppet_create((puppet_desc){.naming = PUPPET_MIXAMO});
    stance_track_desc step = {PUPPET_HIPS, STANCE_TRACK_TRANSLATION, .key_count = 2,
                              .times = (float[]){0, 0.1F}, .values = (float[]){0, 1, 0, 0, 1, 2}};
    stance_clip_desc clip = {"A", 0, 1, &step, 1, &(stance_marker_desc){.name = "left"}};
    assert_ok(stance_rig_add_clip(source, &clip));
    clip.name = "B";
    assert_ok(stance_rig_add_clip(source, &clip));
    for (int naming = PUPPET_MIXAMO; naming <= PUPPET_VRM; naming++) {
        bool done = false;
        for (size_t failing = 1; !done; failing++) {
            test_memory memory = {0};
            stance_rig *rig = puppet_create(
                (puppet_desc){(puppet_naming)naming, .allocator = test_allocator(&memory)});
            memory.fail_at = memory.allocations + failing;
            stance_result result = stance_rig_add_clips(rig, source, NULL);
            int count = result.ok ? 2 : 0;
            if (result.ok)
                result = stance_rig_derive_clip(
                    rig, &(stance_derived_clip_desc){"C", "A", 0.05, 0, true});
            done = memory.allocations < memory.fail_at;
            assert_status(result, done ? STANCE_OK : STANCE_OUT_OF_MEMORY);
            assert_int_equal(stance_rig_clip_count(rig), count + done);
            stance_rig_destroy(rig);
            assert_int_equal(memory.live_blocks, 0);
        }
    }
    stance_rig_destroy(source);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bones_are_found_in_every_tools_names_and_with_none),
        cmocka_unit_test(a_characters_name_before_every_joints_is_not_read_as_a_part_or_a_side),
        cmocka_unit_test(random_bodies_point_their_limbs_and_plant_their_feet_as_the_source_does),
        cmocka_unit_test(travel_follows_the_legs_length_the_unit_and_the_facing),
        cmocka_unit_test(a_root_takes_the_travel_of_a_source_that_has_none),
        cmocka_unit_test(a_cycle_still_ends_where_it_starts_and_keeps_its_markers),
        cmocka_unit_test(fingers_bend_where_both_bodies_have_them),
        cmocka_unit_test(the_users_map_comes_first_and_the_rest_is_still_found),
        cmocka_unit_test(baked_clips_have_the_committed_bits),
        cmocka_unit_test(any_allocation_may_fail_and_then_no_clip_is_added),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
