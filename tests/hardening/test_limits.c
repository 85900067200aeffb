/* Limits that span layers or take much memory to reach. The others are tested with their layers. */
#include "game.h"

#include "support/text_buffer.h"

enum { WALLS = 2001 }; /* whose pairs are a thousand more than the limit */

TEST(the_game_may_set_contacts_up_to_the_limit) {
    stance_stage *stage = stance_stage_create(NULL);
    for (stance_target wall = 1; wall <= WALLS; wall++)
        assert_int_equal(stance_stage_spawn(stage, NULL, NULL), wall);
    int accepted = 0;
    stance_result last = {0};
    for (stance_target a = 1; a < WALLS; a++) {
        for (stance_target b = a + 1; b <= WALLS; b++) {
            last = stance_stage_set_contact(stage, a, b, true);
            accepted += last.ok;
        }
    }
    assert_int_equal(accepted, STANCE_MAX_CONTACTS);
    assert_status(last, STANCE_TOO_LARGE);
    assert_ok(stance_stage_destroy(stage));
}

TEST(an_attachment_too_large_for_a_save_is_refused_before_it_is_read) {
    stance_stage *stage = stance_stage_create(NULL);
    stn_writer written = {0};
    stance_attachment huge = {"", STANCE_MAX_SAVE};
    assert_status(stance_stage_save(stage, game_sink(&written), &huge), STANCE_TOO_LARGE);
    assert_status(stance_stage_start_recording(stage, game_sink(&written), &huge),
                  STANCE_TOO_LARGE);
    assert_int_equal(written.size, 0);
    assert_ok(stance_stage_destroy(stage));
}

TEST(a_script_has_as_many_blocks_as_a_stage_takes_charts) {
    text_buffer text = {0};
    for (int i = 0; i < STANCE_MAX_CHARTS; i++)
        text_add(&text, "STATE S%d\nA:\nENDSTATE\n", i);
    stance_script *script = stance_script_load(text.bytes, text.size, NULL);
    assert_int_equal(stance_script_chart_count(script), STANCE_MAX_CHARTS);
    stance_script_destroy(script);
    text_add(&text, "STATE More\nA:\nENDSTATE\n");
    assert_null(stance_script_load(text.bytes, text.size, NULL));
    assert_contains(stance_last_error(), "script:3001:1: a script has at most 1000 top-level");
    text_free(&text);
}

TEST(an_animator_may_have_room_for_the_most_events) {
    stance_rig *rig = stance_rig_create(&(stance_rig_desc){0});
    stance_animator *animator = stance_animator_create(
        rig, &(stance_animator_desc){.no_gaits = true, .event_capacity = 1 << 24});
    assert_non_null(animator);
    stance_animator_destroy(animator);
    stance_rig_destroy(rig);
}

TEST(a_stages_rate_and_an_actions_have_both_ends) {
    test_faults faults = {0};
    const double rates[] = {0.001, 100000, 0.00099, 100000.5};
    for (int i = 0; i < 4; i++) {
        stance_stage *stage = stance_stage_create(&(stance_stage_desc){
            .rate = rates[i], .on_fault = test_on_fault, .fault_data = &faults});
        assert_int_equal(stage != NULL, i < 2);
        stance_stage_destroy(stage);
    }
    stance_rig *rig =
        stance_rig_create(&(stance_rig_desc){.on_fault = test_on_fault, .fault_data = &faults});
    assert_ok(stance_rig_add_clip(rig, &(stance_clip_desc){.name = "Wave", .length = 1}));
    stance_animator *animator =
        stance_animator_create(rig, &(stance_animator_desc){.no_gaits = true});
    assert_status(stance_animator_play(animator, "Wave", &(stance_action){.rate = 1000001}),
                  STANCE_BAD_ARGUMENT);
    assert_ok(stance_animator_play(animator, "Wave", &(stance_action){.rate = 1000000}));
    stance_animator_destroy(animator);
    stance_rig_destroy(rig);
}

TEST(a_states_path_has_a_longest_length) {
    char name[4096] = "";
    memset(name, 'x', sizeof name - 1);
    stance_chart *chart = stance_chart_create(NULL);
    assert_ok(stance_chart_add_state(chart, &(stance_state_desc){.name = "A"}));
    assert_status(stance_chart_add_state(chart, &(stance_state_desc){.name = name, .parent = "A"}),
                  STANCE_BAD_NAME);
    assert_ok(stance_chart_add_state(chart, &(stance_state_desc){.name = name + 1, .parent = "A"}));
    stance_chart_destroy(chart);
}

TEST(a_mistake_with_a_target_that_has_no_chart_goes_to_the_stages_handler) {
    test_faults faults = {0};
    stance_stage *stage =
        stance_stage_create(&(stance_stage_desc){.on_fault = test_on_fault, .fault_data = &faults});
    stance_machine *wall = stance_target_machine(stage, stance_stage_spawn(stage, NULL, NULL));
    assert_status(stance_machine_set(wall, NULL, 1), STANCE_BAD_ARGUMENT);
    assert_int_equal(faults.count, 1);
    assert_ok(stance_stage_destroy(stage));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_game_may_set_contacts_up_to_the_limit),
        cmocka_unit_test(an_attachment_too_large_for_a_save_is_refused_before_it_is_read),
        cmocka_unit_test(a_script_has_as_many_blocks_as_a_stage_takes_charts),
        cmocka_unit_test(an_animator_may_have_room_for_the_most_events),
        cmocka_unit_test(a_stages_rate_and_an_actions_have_both_ends),
        cmocka_unit_test(a_states_path_has_a_longest_length),
        cmocka_unit_test(a_mistake_with_a_target_that_has_no_chart_goes_to_the_stages_handler),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
