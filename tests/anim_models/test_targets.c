/* Real models on a stage. */
#include "support/support.h"

#include <stance/gltf.h>
#include <stance/stage.h>

/* How far a state that plays the clip by its root motion takes a target in this many seconds. */
static double carry(const stance_rig *rig, const stance_play *play, double seconds, double rate) {
    stance_chart *chart = stance_chart_create(NULL);
    stance_target_defaults defaults = {.rig = rig, .animator.root_motion.joint = "root"};
    assert_ok(stance_chart_set_target_defaults(chart, &defaults));
    assert_ok(stance_chart_add_state(chart, &(stance_state_desc){.name = "Go"}));
    assert_ok(stance_chart_add_state(chart, &(stance_state_desc){.name = "Stop"}));
    assert_ok(stance_chart_add_play(chart, "Go", play));
    assert_ok(stance_chart_add_motion(chart, "Go", &(stance_motion){.root = true}));
    assert_ok(stance_chart_add_rule(chart, &(stance_rule_desc){.to = "Stop", .event = "done"}));
    stance_stage *stage = stance_stage_create(&(stance_stage_desc){.rate = rate});
    stance_target target = stance_stage_spawn(stage, chart, NULL);
    assert_true(target > 0);
    while ((double)stance_stage_ticks(stage) + 0.5 < seconds * rate)
        assert_ok(stance_stage_tick(stage));
    stance_vec3 at = stance_target_position(stage, target);
    assert_near(at.x, 0, 1e-3);
    stance_stage_destroy(stage);
    stance_chart_destroy(chart);
    return at.z;
}

static const double rates[] = {30, 60, 144};

TEST(a_roll_moves_its_target_the_same_distance_at_any_rate) {
    stance_rig *rig =
        stance_gltf_load(test_data_path("gltf/AnimationLibrary_Godot_Standard.gltf"), NULL);
    for (int i = 0; i < 3; i++)
        assert_near(carry(rig, &(stance_play){.clip = "Roll_RM"}, 3, rates[i]), 4.99, 0.005);
    stance_rig_destroy(rig);
}

TEST(ten_laps_of_a_crawl_move_a_target_ten_times_as_far_as_one) {
    stance_rig *rig = stance_gltf_load(test_data_path("gltf/Human66.glb"), NULL);
    double length = stance_rig_clip(rig, stance_rig_find_clip(rig, "Crawl RM")).length;
    double lap = carry(rig, &(stance_play){.clip = "Crawl RM"}, length + 1, 60);
    /* At two seconds a lap, ten of them end on a whole tick at each rate. */
    stance_play crawl = {.clip = "Crawl RM", .mode = STANCE_PLAY_LOOP, .rate = length / 2};
    assert_true(lap > 1);
    for (int i = 0; i < 3; i++)
        assert_near(carry(rig, &crawl, 20, rates[i]), 10 * lap, 1e-3);
    stance_rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_roll_moves_its_target_the_same_distance_at_any_rate),
        cmocka_unit_test(ten_laps_of_a_crawl_move_a_target_ten_times_as_far_as_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
