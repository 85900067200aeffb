#include "support/support.h"

#include <math.h>
#include <stance/clips.h>
#include <stance/figure.h>
#include <stance/strike.h>

enum { JOINTS = 20 };

typedef struct {
    stance_matrix joints[JOINTS];
} pose;

static pose pose_of(const stance_rig *rig, const char *clip, double time) {
    pose made;
    assert_ok(stance_rig_sample(rig, stance_rig_find_clip(rig, clip), time,
                                &(stance_pose){.model = made.joints}));
    return made;
}

/* The largest change in any number of any joint's matrix. */
static double difference(const pose *a, const pose *b) {
    double most = 0;
    for (int i = 0; i < JOINTS * 12; i++)
        most = fmax(most, fabsf(a->joints[i / 12].m[i / 4 % 3][i % 4] -
                                b->joints[i / 12].m[i / 4 % 3][i % 4]));
    return most;
}

static stance_rig *fighter(void) {
    stance_rig *rig = stance_figure_create(NULL);
    stance_rig *fight = stance_figure_create_fight(NULL);
    assert_ok(stance_rig_add_clips(rig, fight, NULL));
    stance_rig_destroy(fight);
    return rig;
}

TEST(no_fight_clip_jumps_or_goes_through_the_floor) {
    stance_rig *rig = stance_figure_create_fight(NULL);
    for (int clip = 1; clip <= stance_rig_clip_count(rig); clip++) {
        stance_clip_info info = stance_rig_clip(rig, clip);
        pose before = pose_of(rig, info.name, 0);
        for (int tick = 1; tick <= info.length * 60; tick++) {
            pose now = pose_of(rig, info.name, tick / 60.0);
            if (difference(&before, &now) > 0.8)
                fail_msg("%s jumps by %g on tick %d", info.name, difference(&before, &now), tick);
            for (int joint = 0; joint < JOINTS; joint++)
                if (now.joints[joint].m[1][3] < -0.04)
                    fail_msg("%s has joint %d under the floor on tick %d", info.name, joint, tick);
            before = now;
        }
    }
    stance_rig_destroy(rig);
}

TEST(each_clip_starts_where_the_one_before_it_can_be_left) {
    static const struct {
        const char *before;
        double time;
        const char *after;
    } joins[] = {{"Slash1", 0.4, "Slash2"}, {"Slash2", 0.38, "Slash3"}, {"Slash3", 1, "Guard"},
                 {"Death", 1.4, "GetUp"},   {"GetUp", 1.4, "Roll"},     {"Roll", 0.8, "Lunge"},
                 {"Lunge", 0.9, "Slash1"},  {"Guard", 1.5, "Guard"}};
    stance_rig *rig = fighter();
    for (size_t i = 0; i < sizeof joins / sizeof *joins; i++) {
        pose left = pose_of(rig, joins[i].before, joins[i].time);
        pose entered = pose_of(rig, joins[i].after, 0);
        assert_near(difference(&left, &entered), 0, 2e-3);
    }
    stance_rig_destroy(rig);
}

TEST(a_blade_is_out_in_front_at_each_hit_which_is_inside_the_swing) {
    static const char *const blows[] = {"Slash1", "Slash2", "Slash3", "Lunge", "Slam"};
    stance_rig *rig = fighter();
    for (size_t i = 0; i < sizeof blows / sizeof *blows; i++) {
        int clip = stance_rig_find_clip(rig, blows[i]);
        stance_marker_info hit = stance_rig_marker(rig, clip, 0);
        stance_window swing;
        assert_int_equal(stance_rig_windows(rig, clip, &swing, 1), 1);
        assert_true(strcmp(hit.name, "hit") == 0 && swing.from < hit.time && hit.time < swing.to);
        stance_matrix hand =
            pose_of(rig, blows[i], hit.time).joints[stance_rig_find_joint(rig, "RightHand")];
        assert_true(hand.m[2][3] + 0.8 * hand.m[2][2] > 1.3);
        assert_near(hand.m[0][3] + 0.8 * hand.m[0][2], 0, 0.45);
    }
    assert_near(pose_of(rig, "Roll_RM", 1).joints[0].m[2][3], 3, 1e-6);
    assert_near(pose_of(rig, "Lunge_RM", 1).joints[0].m[2][3], 2, 1e-6);
    stance_rig_destroy(rig);
}

TEST(a_trimmed_blow_keeps_the_part_of_its_window_that_is_left) {
    stance_rig *original = fighter();
    stance_rig *rig = stance_rig_copy(original);
    assert_ok(stance_rig_derive_clip(
        rig, &(stance_derived_clip_desc){"Short", "Slam", .from = 0.5, .to = 0.8}));
    assert_int_equal(stance_rig_find_clip(original, "Short"), 0);
    stance_rig_destroy(original);
    stance_window swing;
    assert_int_equal(stance_rig_windows(rig, stance_rig_find_clip(rig, "Short"), &swing, 1), 1);
    assert_near(swing.from, 0.22, 1e-9);
    assert_near(swing.to, 0.3, 1e-9);
    stance_rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_fight_clip_jumps_or_goes_through_the_floor),
        cmocka_unit_test(each_clip_starts_where_the_one_before_it_can_be_left),
        cmocka_unit_test(a_blade_is_out_in_front_at_each_hit_which_is_inside_the_swing),
        cmocka_unit_test(a_trimmed_blow_keeps_the_part_of_its_window_that_is_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
