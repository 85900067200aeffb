#include "check/findings.h"

#include <stance/basic.h>

/* In these scripts '|' ends a line, and '#' stands for the start of a block. */
#define CLIPS                                                                                      \
    "|CLIP \"Punch\" LENGTH 1|CLIP \"Kick\" LENGTH 1|MARKER \"hit\" IN \"Punch\" AT 0.3"           \
    "|MARKER \"late\" IN \"Punch\" AT 0.7|WINDOW swing IN \"Punch\" FROM 0.2 TO 0.4"
#define OVER "|Over: FINAL"

static const char *const *game_names;
static const char *said;

static void note_warning(const stance_finding *warning, void *data) {
    (void)data;
    assert_true(warning->chart && *warning->advice);
    said = test_format("%s%d: %s\n", said, warning->place.line, warning->message);
}

static const char *warnings_in(const char *script_text) {
    enum { MOST_BLOCKS = 8 };
    text_buffer text = {0};
    for (const char *at = script_text; *at; at++) {
        if (*at == '#')
            text_add(&text, "%sSTATE ", strchr(script_text, '#') == at ? "" : "END STATE : ");
        else
            text_add(&text, "%c", *at == '|' ? '\n' : *at);
    }
    text_add(&text, "\nENDSTATE\n");
    stance_script *script = stance_script_load(text.bytes, text.size, NULL);
    if (!script)
        fail_msg("%s", stance_last_error());
    const stance_chart *charts[MOST_BLOCKS];
    size_t count = stance_script_chart_count(script);
    for (size_t i = 0; i < count; i++)
        charts[i] = stance_script_chart(script, i);
    said = "";
    assert_ok(stance_charts_find_warnings(
        charts, count, &(stance_warning_desc){note_warning, NULL, game_names, game_names}));
    stance_script_destroy(script);
    text_free(&text);
    return said;
}

#define assert_quiet(script) assert_string_equal(warnings_in(script), "")
#define assert_warns(script, part)                                                                 \
    do {                                                                                           \
        assert_contains(warnings_in(script), part);                                                \
        assert_string_equal(strchr(said, '\n'), "\n");                                             \
    } while (0)

TEST(an_event_must_be_heard_by_those_that_it_can_reach) {
    assert_warns("#A|S: SEND opne TO B|#B|S: WHEN EVENT open DO STOP",
                 "2: B never listens for \"opne\"; did you mean \"open\"?");
    assert_warns("#A|S: SEND open|#B|S: WHEN EVENT open DO STOP", "2: A never listens");
    assert_warns("#A|S: SEND open AFTER 1", "2: A never listens");
    assert_warns("#A|S: SEND open TO ALL", "2: nothing here listens");
    assert_warns("#A|S: SEND open TO ALL B|WHEN EVENT open DO STOP|#B|S:", "2: B never listens");
    assert_warns("#A|S: SEND open TO NEAREST(B)|WHEN EVENT open DO STOP|#B|S:",
                 "2: B never listens");
    assert_warns("#A|SHAPE SPHERE 1|S: WHEN COLLIDE B DO SEND x TO OTHER|WHEN EVENT x DO "
                 "STOP|#B|SHAPE SPHERE 1|S:",
                 "3: B never listens");
    assert_quiet("#A|S: SEND x TO ALL foe|#B|TAG foe|S:|#C|S: RETAG foe|WHEN EVENT x DO STOP");
    assert_quiet("#A|S: SEND hit.fire TO B|#B|S: WHEN EVENT hit DO STOP");
    assert_quiet("#A|S: SEND x TO B : SEND y|LOCK UNTIL EVENT y|#B|S: WHEN EVENT * DO STOP");
    assert_quiet("#A|S: SEND x TO ALL foe|#B|TAG foe|S:|#C|TAG foe|S: WHEN EVENT x DO STOP");
}

TEST(a_listener_is_suspect_only_beside_an_event_that_is_sent) {
    assert_warns("#A|S: SEND open|WHEN EVENT open DO STOP|#B|S: WHEN EVENT opne DO STOP",
                 "5: nothing here sends \"opne\"; did you mean \"open\"?");
    assert_warns("#A|S: SEND hit(1)|WHEN EVENT hit(amount, force) DO STOP",
                 "3: nothing here sends \"hit\" with a value for \"force\"");
    assert_quiet(
        "#A|S: SEND hit1|WHEN EVENT hit1 DO STOP|WHEN EVENT hit2 OR EVENT open(wide) DO STOP");
    assert_quiet("#A|S: SEND hit : SEND hit(1)|WHEN EVENT hit(amount) DO STOP");
}

TEST(a_tag_must_be_borne_wherever_it_is_named) {
    static const char *const uses[] = {"WHEN COLLIDE %s DO STOP",
                                       "WHEN SEPARATE %s DO STOP",
                                       "LOCK UNTIL COLLIDE %s",
                                       "WHEN TOUCHING(%s) DO STOP",
                                       "PRINT COUNT(%s)",
                                       "MOVE TOWARD NEAREST(%s) SPEED 1",
                                       "EXIT GUARD g ONLY IF NEAREST(%s)",
                                       "SEND x TO ALL %s",
                                       "HITBOX fist SPHERE 1 AGAINST Coin, %s",
                                       "SPAWN Coin WITH v = NEAREST(%s)"};
    for (size_t i = 0; i < sizeof uses / sizeof *uses; i++) {
        const char *script =
            "#A|SHAPE SPHERE 1|S:|%s|#Coin|VAR v|SHAPE SPHERE 1|S: WHEN EVENT x DO STOP";
        assert_warns(test_format(script, test_format(uses[i], "Cion")),
                     "4: nothing here has the tag \"Cion\"; did you mean \"Coin\"?");
        assert_quiet(test_format(script, test_format(uses[i], "Coin")));
    }
    assert_warns("#A|SHAPE SPHERE 1|S: WHEN COLLIDE B DO STOP|#B|TAG loot|SHAPE SPHERE 1|S:",
                 "the tag of B is \"loot\"");
}

TEST(a_contact_needs_two_shapes_that_can_touch) {
    const char *script = "#A|%s|S: WHEN COLLIDE B DO STOP|#B|%s|S:";
    assert_warns(test_format(script, "", "SHAPE SPHERE 1"), "3: A has no SHAPE");
    assert_warns(test_format(script, "SHAPE BOX 1, 1, 1", ""), "3: B has no SHAPE");
    assert_warns(test_format(script, "SHAPE SPHERE 1 PASSIVE", "SHAPE SPHERE 1 PASSIVE"),
                 "both shapes are PASSIVE");
    assert_warns("#A|S: WHEN COLLIDE DO STOP", "2: A has no SHAPE");
    assert_quiet(test_format(script, "SHAPE SPHERE 1", "SHAPE SPHERE 1 PASSIVE"));
}

TEST(a_strike_needs_a_hitbox_and_something_to_land_on) {
    const char *script = "#A|HITBOX fist SPHERE 1 %s|S: WHEN STRIKE fist %s DO STOP|#B|%s|S:";
    assert_warns(test_format(script, "", "", ""), "2: the hitbox \"fist\" can never strike");
    assert_warns(test_format(script, "AGAINST B", "", ""), "B has no HURTBOX or SHAPE");
    assert_warns(test_format(script, "", "ON haed", "HURTBOX head SPHERE 1"),
                 "3: nothing here has a hurtbox named \"haed\"; did you mean \"head\"?");
    assert_warns("#A|HITBOX fist SPHERE 1|S:|#B|HURTBOX head SPHERE 1|S: WHEN STRIKE DO STOP",
                 "6: this waits for a STRIKE, but B has no HITBOX");
    assert_quiet(test_format(script, "AGAINST B", "ON head", "HURTBOX head SPHERE 1"));
    assert_quiet("#A|SHAPE SPHERE 1|S: WHEN EVENT strike DO STOP");
}

TEST(what_is_read_of_another_must_be_in_some_chart) {
    const char *script = "#A|S: WHEN %s DO STOP|#B|VAR health|Dead:";
    assert_warns(test_format(script, "B.helth"), "variable named \"helth\"");
    assert_warns(test_format(script, "IN(B, Daed)"),
                 "state named \"Daed\", so this is always 0; did you mean \"Dead\"?");
    assert_quiet(test_format(script, "B.health AND B.X AND IN(B, Dead)"));
}

TEST(what_the_game_supplies_is_not_warned_of) {
    const char *script = "#A|S: SEND score.up|WHEN COLLIDE wall AND OTHER.height DO STOP";
    assert_string_not_equal(warnings_in(script), "");
    game_names = (const char *const[]){"score", "wall", NULL};
    const char *warnings = warnings_in(script);
    game_names = NULL;
    assert_string_equal(warnings, "");
}

TEST(a_declaration_under_a_label_is_misplaced) {
    static const char *const lines[] = {"SHAPE SPHERE 1", "TAG foe", "POSITION 1, 2, 3",
                                        "VAR a = 1, b",   "COUNT 2", "CLIP \"C\" LENGTH 1"};
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++) {
        assert_warns(test_format("#A|S:|%s", lines[i]), "line is under a label");
        assert_warns(test_format("#A ABSTRACT|S:|%s|#B EXTENDS A|#C EXTENDS A", lines[i]),
                     "3: this ");
        assert_quiet(test_format("#A|%s|S: FINAL", lines[i]));
    }
    assert_quiet("STATE A|S:|ENDSTATE|CONST c = 1|#B|S:");
}

TEST(a_line_of_a_base_need_only_work_in_one_block) {
    const char *script =
        "#Base ABSTRACT|S: SEND roar|#A EXTENDS Base|#B EXTENDS Base|%s|#C EXTENDS Base";
    assert_quiet(test_format(script, "WHEN EVENT roar DO STOP"));
    assert_warns(test_format(script, ""), "2: C never listens");
}

TEST(an_any_state_timer_needs_a_state_that_lasts_long_enough) {
    static const char *const timers[] = {"AFTER 2", "EVERY 2", "AFTER 120 TICKS", "TIME > 2",
                                         "v AND TICKS >= 120"};
    static const char *const stays[] = {"WHEN AFTER 1",
                                        "WHEN AFTER 60 TICKS",
                                        "WHEN TIME >= 1",
                                        "WHEN AFTER RND(0.5, 1)",
                                        "WHEN EVERY RND(1)",
                                        "PLAY \"Punch\"|LOCK UNTIL MARKER \"late\"|WHEN DONE",
                                        "PLAY \"Punch\" LOOP|WHEN MARKER \"hit\"",
                                        "TWEEN v TO 1 OVER 1|WHEN DONE",
                                        "LOCK FOR 1.5|WHEN AFTER 1"};
    static const char *const long_stays[] = {"WHEN AFTER 3",
                                             "WHEN AFTER 1 AND v",
                                             "WHEN AFTER RND(1, 3)",
                                             "PLAY \"Punch\" RATE 0.4|WHEN DONE",
                                             "PLAY \"Punch\"|MOVE TO 9, 0, 0 SPEED 1|WHEN DONE",
                                             "LOCK FOR 3|WHEN AFTER 1",
                                             "EXIT GUARD g ONLY IF v|WHEN AFTER 1"};
    const char *script =
        "#Boss|WHEN %s GOTO Over|VAR v" CLIPS "|A: WHEN AFTER 1 GOTO B|B:|%s GOTO A" OVER;
    for (size_t i = 0; i < sizeof timers / sizeof *timers; i++)
        assert_warns(test_format(script, timers[i], stays[0]), "2: the any-state timer");
    for (size_t i = 0; i < sizeof stays / sizeof *stays; i++)
        assert_warns(test_format(script, timers[0], stays[i]),
                     "2: the any-state timer of 2 s to \"Over\"");
    for (size_t i = 0; i < sizeof long_stays / sizeof *long_stays; i++)
        assert_quiet(test_format(script, timers[0], long_stays[i]));
    assert_quiet(test_format(script, "AFTER 2 OVERALL", stays[0]));
}

TEST(a_states_own_timer_needs_it_to_last) {
    assert_warns("#A|S: WHEN AFTER 2 GOTO Over|WHEN EVERY 1 GOTO S REENTER" OVER,
                 "2: the timer of 2 s");
    assert_warns("#A|WHEN EVERY 1 GOTO S REENTER|S: WHEN AFTER 2 GOTO Over" OVER, "3: the timer");
    assert_warns("#A|P: WHEN AFTER 1 GOTO Over|STATE|S: WHEN EVERY 2 DO PRINT 1|ENDSTATE" OVER,
                 "4: the timer");
    assert_quiet("#A|S: WHEN AFTER 2 GOTO Over|WHEN EVERY 1 DO PRINT 1" OVER);
    assert_quiet("#A|S: WHEN EVERY 1 DO PRINT 1|WHEN AFTER 1 GOTO Over" OVER);
}

TEST(a_marker_must_be_in_what_is_played_and_come_in_time) {
    const char *script = "#A" CLIPS "|LAYER upper|S:|%s|WHEN MARKER %s DO STOP" OVER;
    assert_warns(test_format(script, "PLAY \"Punch\" FROM 0.5", "hit"),
                 "\"hit\", at 0.3 s of \"Punch\", but that part");
    assert_warns(test_format(script, "PLAY \"Punch\" TO 0.5", "late"),
                 "that part of the clip is not played");
    assert_warns(test_format(script, "PLAY \"Kick\" THEN PLAY \"Punch\" FROM 0.5 ON upper", "hit"),
                 "that part");
    assert_warns(test_format(script, "PLAY \"Punch\"|WHEN AFTER 0.5 GOTO Over", "late"),
                 "always left sooner");
    assert_warns(test_format(script, "PLAY \"Punch\"|WHEN MARKER hit GOTO Over", "late"),
                 "always left sooner");
    assert_warns(test_format(script, "PLAY \"Punch\"", "hit ON upper"), "plays on that layer");
    assert_warns("#A" CLIPS "|WHEN MARKER hit DO STOP|S: PLAY \"Kick\"",
                 "in nothing that this block plays");
    assert_warns("#A" CLIPS
                 "|P:|STATE|S: PLAY \"Kick\"|WHEN MARKER hit GOTO T|T: PLAY \"Punch\"|ENDSTATE",
                 "in nothing that this state plays");
    assert_quiet(test_format(script, "PLAY \"Punch\" FROM 0.7", "late"));
    assert_quiet(test_format(script, "PLAY \"Punch\" FROM 0.5 LOOP", "hit"));
    assert_quiet(test_format(script, "PLAY \"Punch\" ON upper", "hit ON upper"));
    assert_quiet(test_format(script, "PLAY \"Punch\" RATE 2|WHEN AFTER 0.5 GOTO Over", "late"));
    assert_quiet(test_format(
        script, "PLAY \"Punch\"|LOCK UNTIL MARKER late|WHEN AFTER 0.5 GOTO Over", "late"));
}

TEST(a_window_must_be_in_what_is_played) {
    const char *script = "#A|SHAPE SPHERE 1" CLIPS "|%s|S:|%s|T: PLAY \"%s\"";
    const char *hitbox = "HITBOX fist SPHERE 1 DURING swing";
    assert_warns(test_format(script, hitbox, "", "Kick"), "8: the window \"swing\" never opens:");
    assert_warns(test_format(script, "", test_format("PLAY \"Kick\"|%s", hitbox), "Punch"),
                 "never opens in \"S\"");
    assert_warns(
        test_format(script, "", "PLAY \"Punch\" FROM 0.4|WHEN DURING(swing) DO STOP", "Punch"),
        "never opens in \"S\"");
    assert_quiet(
        test_format(script, hitbox, "PLAY \"Punch\" FROM 0.3|WHEN DURING(swing) DO STOP", "Kick"));
}

TEST(cues_that_start_together_must_not_end_each_other) {
    static const char *const cues[] = {"PLAY \"Punch\"", "MOVE TO 1, 0, 0 SPEED 1",
                                       "TURN TO 1 SPEED 1", "TWEEN v TO 1 OVER 1"};
    static const char *const rivals[] = {"S: %s : %s", "S: %s|STATE|In: %s|ENDSTATE",
                                         "S:|STATE L|In: %s|ENDSTATE|STATE R|In: %s|ENDSTATE",
                                         "S: WHEN v DO %s GOTO T|T: %s"};
    static const char *const friends[] = {"S: %s|THEN %s", "S: %s|IF v THEN %s",
                                          "S: %s|WHEN EVENT x DO %s", "S: %s|T: %s"};
    for (size_t cue = 0; cue < sizeof cues / sizeof *cues; cue++) {
        for (size_t i = 0; i < sizeof rivals / sizeof *rivals; i++) {
            assert_warns(
                test_format("#A|VAR v" CLIPS "|%s", test_format(rivals[i], cues[cue], cues[cue])),
                "only one can run");
            assert_quiet(
                test_format("#A|VAR v" CLIPS "|%s", test_format(friends[i], cues[cue], cues[cue])));
        }
    }
    assert_quiet("#A|VAR v, w|S: TWEEN v TO 0 OVER 0 : TWEEN v TO 1 OVER 1 : TWEEN w TO 1 OVER 1");
}

TEST(a_cue_must_get_to_run) {
    const char *script = "#A|VAR v" CLIPS "|S:|%s" OVER;
    assert_warns(test_format(script, "PLAY \"Kick\" LOOP THEN PLAY \"Punch\""), "never starts");
    assert_warns(test_format(script, "PLAY \"Kick\" : GOTO Over"), "leaves at once");
    assert_warns(test_format(script, "EXIT PLAY \"Kick\""), "starts on EXIT");
    assert_warns(test_format(script, "UPDATE PLAY \"Kick\""), "starts again on every tick");
    assert_warns(test_format(script, "UPDATE TWEEN v TO 1 OVER 1"), "starts again on every tick");
    assert_warns(test_format(script, "UPDATE LOCK FOR 1"), "starts again on every tick");
    assert_warns(test_format(script, "WHEN HELD kick DO PLAY \"Kick\""), "while its WHEN holds");
    assert_warns(test_format(script, "WHEN v > 1 DO TWEEN Y TO 1 OVER 1"), "while its WHEN holds");
    assert_quiet(
        test_format(script, "WHEN v DO PLAY \"Kick\" : v = 0|WHEN v = 1 DO TWEEN v TO 0 OVER 1"));
    assert_quiet(test_format(script, "EXIT PLAY \"Kick\" DETACHED|UPDATE IF v THEN PLAY \"Kick\""));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_event_must_be_heard_by_those_that_it_can_reach),
        cmocka_unit_test(a_listener_is_suspect_only_beside_an_event_that_is_sent),
        cmocka_unit_test(a_tag_must_be_borne_wherever_it_is_named),
        cmocka_unit_test(a_contact_needs_two_shapes_that_can_touch),
        cmocka_unit_test(a_strike_needs_a_hitbox_and_something_to_land_on),
        cmocka_unit_test(what_is_read_of_another_must_be_in_some_chart),
        cmocka_unit_test(what_the_game_supplies_is_not_warned_of),
        cmocka_unit_test(a_declaration_under_a_label_is_misplaced),
        cmocka_unit_test(a_line_of_a_base_need_only_work_in_one_block),
        cmocka_unit_test(an_any_state_timer_needs_a_state_that_lasts_long_enough),
        cmocka_unit_test(a_states_own_timer_needs_it_to_last),
        cmocka_unit_test(a_marker_must_be_in_what_is_played_and_come_in_time),
        cmocka_unit_test(a_window_must_be_in_what_is_played),
        cmocka_unit_test(cues_that_start_together_must_not_end_each_other),
        cmocka_unit_test(a_cue_must_get_to_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
