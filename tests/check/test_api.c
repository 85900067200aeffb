#include "check/findings.h"

#include <stance/basic.h>
#include <stance/strike.h>

#define ADD_STATE(...) assert_ok(stance_chart_add_state(chart, &(stance_state_desc){__VA_ARGS__}))
#define ADD_RULE(...) assert_ok(stance_chart_add_rule(chart, &(stance_rule_desc){__VA_ARGS__}))
#define FINDINGS(...) chart_findings(chart, (stance_check_desc){__VA_ARGS__})

static void do_nothing(stance_machine *machine, void *data) {
    (void)machine, (void)data;
}

TEST(a_chart_that_the_game_drives_raises_no_alarm) {
    stance_chart *chart = stance_chart_create(NULL);
    ADD_STATE(.name = "Menu");
    ADD_STATE(.name = "Play");
    ADD_STATE(.name = "Paused");
    assert_string_equal(FINDINGS(0), "");
    ADD_RULE(.from = "Menu", .to = "Play", .event = "start");
    assert_string_equal(FINDINGS(0), "unreachable:Paused dead_end:Play");
    assert_string_equal(FINDINGS(.driven = true), "");
    assert_string_equal(FINDINGS(.entries = STANCE_NAMES("Paused", "Menu")), "");
    assert_status(
        stance_chart_check(chart, &(stance_check_desc){.entries = STANCE_NAMES("Pased")}, NULL),
        STANCE_UNKNOWN_STATE);
    stance_chart_destroy(chart);
}

TEST(a_callback_may_change_state_unless_it_is_promised_not_to) {
    stance_chart *chart = stance_chart_create(NULL);
    ADD_STATE(.name = "A");
    ADD_STATE(.name = "B", .enter = do_nothing);
    ADD_STATE(.name = "C", .final = true);
    ADD_RULE(.from = "A", .to = "B", .after = 1);
    stance_check_summary summary;
    assert_ok(stance_chart_check(chart, NULL, &summary));
    assert_true(summary.findings == 0 && summary.met_callback);
    assert_string_equal(FINDINGS(.passive_callbacks = true), "unreachable:C dead_end:B");
    stance_chart_destroy(chart);
}

TEST(a_disabled_rule_hides_nothing_and_one_with_several_sources_must_lose_in_all) {
    stance_chart *chart = stance_chart_create(NULL);
    ADD_STATE(.name = "A");
    ADD_STATE(.name = "B");
    ADD_STATE(.name = "C", .final = true);
    ADD_RULE(.from = "A", .to = "B", .event = "go");
    ADD_RULE(.from = "B", .to = "A", .event = "go", .disabled = true);
    ADD_RULE(.sources = STANCE_NAMES("A", "B"), .to = "C", .event = "go");
    assert_string_equal(FINDINGS(0), "");
    assert_ok(stance_chart_enable_rule(chart, 2, true));
    assert_string_equal(FINDINGS(0), "hidden_rule:A");
    stance_chart_destroy(chart);
}

TEST(clips_and_markers_are_checked_against_the_rig) {
    stance_rig *rig = stance_rig_create(NULL);
    assert_ok(stance_rig_add_clip(rig, &(stance_clip_desc){.name = "Punch", .length = 1}));
    assert_ok(stance_rig_add_marker(rig, "Punch", &(stance_marker_desc){.name = "impact"}));
    stance_chart *chart = stance_chart_create(NULL);
    ADD_STATE(.name = "A");
    assert_ok(stance_chart_add_play(chart, "A", &(stance_play){.clip = "Pnch"}));
    assert_ok(stance_chart_add_gait(chart, "A",
                                    &(stance_gait){.clips = {.idle = "Punch", .walk = "Walk"}}));
    ADD_RULE(.from = "A", .events = STANCE_NAMES("marker.impct", "marker.impact", "marker.*"));
    assert_string_equal(FINDINGS(0), "");
    assert_string_equal(FINDINGS(.rig = rig), "missing_clip:A missing_clip:A missing_marker:A");
    assert_contains(finding_messages(), "\"Pnch\"");
    assert_contains(finding_messages(), "marker named \"impct\"; did you mean \"impact\"?");
    stance_chart_destroy(chart);
    stance_rig_destroy(rig);
}

TEST(each_allocation_may_fail_with_nothing_leaked) {
    static const char text[] = "STATE T\nCLIP \"C\" LENGTH 1\nMARKER \"m\" IN \"C\" AT 0\n"
                               "A: PLAY \"C\" : LOCK l\nWHEN MARKER \"m\" GOTO B\n"
                               "WHEN MARKER \"m\" GOTO C\nB: UNLOCK l\nC: FINAL\nENDSTATE";
    test_memory memory = {0};
    stance_script *script = stance_script_load(
        text, sizeof text - 1, &(stance_script_desc){.allocator = test_allocator(&memory)});
    assert_non_null(script);
    size_t live = memory.live_blocks;
    stance_check_summary summary = {0};
    size_t failures = 0;
    for (bool ok = false; !ok; failures += !ok) {
        memory.fail_at = memory.allocations + failures + 1;
        stance_result result = stance_chart_check(stance_script_chart(script, 0), NULL, &summary);
        ok = memory.allocations < memory.fail_at;
        assert_status(result, ok ? STANCE_OK : STANCE_OUT_OF_MEMORY);
        assert_int_equal(memory.live_blocks, live);
    }
    assert_true(failures > 5);
    assert_int_equal(summary.findings, 3);
    stance_script_destroy(script);
}

TEST(a_long_chain_needs_no_deep_stack) {
    enum { STATES = 50000 };
    stance_chart *chart = stance_chart_create(NULL);
    char names[2][16] = {""};
    for (int i = 0; i < STATES; i++) {
        snprintf(names[i % 2], sizeof names[0], "S%d", i);
        ADD_STATE(.name = names[i % 2]);
        if (i > 0)
            ADD_RULE(.from = names[1 - i % 2], .to = names[i % 2], .immediate = true);
    }
    assert_string_equal(FINDINGS(0), "dead_end:S49999");
    ADD_RULE(.from = "S49999", .to = "S0", .immediate = true);
    assert_string_equal(FINDINGS(0), "endless_loop:S1");
    stance_chart_destroy(chart);
}

TEST(windows_and_joints_that_the_rig_lacks_are_found) {
    stance_rig *rig = stance_rig_create(&(stance_rig_desc){0});
    stance_chart *chart = stance_chart_create(NULL);
    ADD_STATE(.name = "A");
    ADD_STATE(.name = "B", .final = true);
    ADD_RULE(.from = "A", .to = "B", .when = "during(parry)");
    assert_ok(stance_chart_add_box(
        chart, "A",
        &(stance_box){.name = "fist", .radius = 1, .joint = "Hand", .during = "swing"}));
    assert_string_equal(FINDINGS(0), "");
    FINDINGS(.rig = rig);
    assert_contains(finding_messages(), "no clip has a window named \"parry\"");
    assert_contains(finding_messages(), "no clip has a window named \"swing\"");
    assert_contains(finding_messages(), "no joint named \"Hand\"");
    stance_chart_destroy(chart);
    stance_rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(windows_and_joints_that_the_rig_lacks_are_found),
        cmocka_unit_test(a_chart_that_the_game_drives_raises_no_alarm),
        cmocka_unit_test(a_callback_may_change_state_unless_it_is_promised_not_to),
        cmocka_unit_test(
            a_disabled_rule_hides_nothing_and_one_with_several_sources_must_lose_in_all),
        cmocka_unit_test(clips_and_markers_are_checked_against_the_rig),
        cmocka_unit_test(each_allocation_may_fail_with_nothing_leaked),
        cmocka_unit_test(a_long_chain_needs_no_deep_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
