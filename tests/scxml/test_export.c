#include "scxml/harness.h"

#define ADD_STATE(...) assert_ok(stance_chart_add_state(chart, &(stance_state_desc){__VA_ARGS__}))
#define ADD_RULE(...) assert_ok(stance_chart_add_rule(chart, &(stance_rule_desc){__VA_ARGS__}))

static const char *exported(const stance_chart *chart, const stance_scxml_export_desc *desc) {
    const char *path = test_scratch_path("out.scxml");
    assert_ok(stance_scxml_export_file(chart, path, desc));
    return test_read_file(path, NULL);
}

TEST(a_chart_that_scxml_can_say_is_written_as_plain_scxml) {
    stance_chart *chart = stance_chart_create(&(stance_chart_desc){.name = "Door"});
    assert_ok(
        stance_chart_add_variable(chart, &(stance_variable_desc){.name = "keys", .value = 0.1}));
    ADD_STATE(.name = "Shut");
    ADD_STATE(.name = "Open", .final = true);
    ADD_RULE(.from = "Shut", .to = "Open", .event = "push", .when = "keys <> 0 and not in(Open)");
    assert_contains(exported(chart, NULL),
                    " name=\"Door\" initial=\"Shut\">\n"
                    "  <datamodel>\n"
                    "    <data id=\"keys\" expr=\"0.1\"/>\n"
                    "  </datamodel>\n"
                    "  <state id=\"Shut\">\n"
                    "    <transition event=\"push\" cond=\"keys != 0 &amp;&amp; !In('Open')\""
                    " target=\"Open\"/>\n"
                    "  </state>\n"
                    "  <final id=\"Open\"/>\n"
                    "</scxml>\n");
    stance_chart_destroy(chart);
}

TEST(any_state_rules_stand_on_a_wrapper_that_import_takes_off) {
    stance_chart *chart = stance_chart_create(&(stance_chart_desc){.name = "Hero"});
    ADD_STATE(.name = "Hero");
    ADD_STATE(.name = "Dead");
    ADD_RULE(.to = "Dead", .after = 2, .force = true);
    assert_contains(exported(chart, NULL),
                    "  <state id=\"Hero_0\" stance:root=\"true\" initial=\"Hero\">\n"
                    "    <transition event=\"after_2s\" stance:after=\"2s\" target=\"Dead\"");
    stance_chart *copy = export_and_import(chart);
    assert_int_equal(stance_chart_state_count(copy), 2);
    assert_string_equal(exported(copy, NULL), exported(chart, NULL));
    stance_chart_destroy(copy);
    stance_chart_destroy(chart);
}

TEST(a_source_that_is_named_twice_counts_once) {
    stance_chart *chart = stance_chart_create(NULL);
    stance_statement print = {.kind = STANCE_DO_PRINT, .value = "tick"};
    ADD_STATE(.name = "A");
    ADD_RULE(.sources = STANCE_NAMES("A", "A"), .statements = {&print, 1});
    watched runs[2];
    watch_start(&runs[0], export_and_import(chart), false);
    watch_start(&runs[1], chart, false);
    for (int i = 0; i < 2; i++) {
        assert_string_equal(watch_update(&runs[i], 1), "tick");
        watch_end(&runs[i]);
    }
}

static void do_nothing(stance_machine *machine, void *data) {
    (void)machine, (void)data;
}

static bool say_yes(const stance_machine *machine, void *data) {
    (void)machine, (void)data;
    return true;
}

static bool let_pass(const stance_machine *machine, const stance_transition *transition,
                     void *data) {
    (void)transition;
    return say_yes(machine, data);
}

static void keep_problem(stance_place place, const char *message, void *data) {
    text_add(data, "%d: %s\n", place.line, message);
}

TEST(callbacks_are_reported_and_only_left_out_on_request) {
    stance_chart *chart = stance_chart_create(NULL);
    ADD_STATE(.name = "A", .enter = do_nothing, .place = {4, 1});
    ADD_STATE(.name = "B");
    ADD_RULE(.from = "A", .to = "B", .condition = say_yes, .action = do_nothing, .place = {7, 1});
    assert_ok(stance_chart_add_exit_guard(chart, "B", "calm", let_pass, NULL));

    const char *path = test_scratch_text("kept.scxml", "old");
    assert_status(stance_scxml_export_file(chart, path, NULL), STANCE_UNSUPPORTED);
    assert_string_equal(stance_last_error(), "\"A\" has an enter callback, which SCXML cannot hold,"
                                             " and 3 more such things");
    assert_string_equal(test_read_file(path, NULL), "old");

    text_buffer heard = {0};
    watched run;
    watch_start(
        &run, import_text(exported(chart, &(stance_scxml_export_desc){true, keep_problem, &heard})),
        false);
    assert_string_equal(watch_log(&run), "+A");
    assert_string_equal(watch_update(&run, 1), "");
    assert_contains(text_of(&heard), "4: \"A\" has an enter callback");
    assert_contains(text_of(&heard), "7: \"A\" has a rule whose condition is a callback");
    assert_contains(text_of(&heard), "7: \"A\" has a rule whose action is a callback");
    assert_contains(text_of(&heard), "0: \"B\" has a callback as the guard \"calm\"");
    watch_end(&run);
    text_free(&heard);
    stance_chart_destroy(chart);
}

TEST(a_word_that_a_later_variable_took_is_reported) {
    stance_chart *chart = stance_chart_create(NULL);
    ADD_STATE(.name = "A");
    ADD_RULE(.from = "A", .when = "time > 1");
    assert_ok(stance_chart_add_variable(chart, &(stance_variable_desc){.name = "time"}));
    assert_status(stance_scxml_export_file(chart, test_scratch_path("x"), NULL),
                  STANCE_UNSUPPORTED);
    assert_contains(stance_last_error(), "the hidden word \"time\"");
    stance_chart_destroy(chart);
}

static bool fail_to_write(const void *bytes, size_t size, void *data) {
    (void)bytes, (void)size, (void)data;
    return false;
}

TEST(an_empty_chart_and_a_failing_sink_are_refusals) {
    stance_chart *chart = stance_chart_create(NULL);
    assert_status(stance_scxml_export(chart, (stance_sink){fail_to_write, NULL}, NULL),
                  STANCE_UNSUPPORTED);
    ADD_STATE(.name = "A");
    assert_status(stance_scxml_export(chart, (stance_sink){fail_to_write, NULL}, NULL),
                  STANCE_IO_ERROR);
    stance_chart_destroy(chart);
}

static const char *exported_set(const char *variable, const char *value) {
    stance_chart *chart = stance_chart_create(NULL);
    assert_ok(stance_chart_add_variable(chart, &(stance_variable_desc){.name = "a"}));
    assert_ok(
        stance_chart_add_variable(chart, &(stance_variable_desc){.name = "new", .integer = true}));
    ADD_STATE(.name = "A");
    stance_statement set = {STANCE_DO_SET, variable, .value = value};
    assert_ok(stance_chart_add_statement(chart, "A", STANCE_ON_ENTER, &set));
    const char *text = exported(chart, NULL);
    stance_chart_destroy(chart);
    return text;
}

TEST(an_expression_goes_out_as_ecmascript_that_means_the_same) {
    assert_contains(exported_set("a", "round(a)"), "\"(Math.sign(a) * Math.round(Math.abs(a)))\"");
    assert_contains(exported_set("a", "clamp(a + 1, 0, 5)"), "\"Math.min(Math.max(a + 1, 0), 5)\"");
    assert_contains(exported_set("a", "lerp(a, 2, a + 1)"), "\"(a + (2 - a) * (a + 1))\"");
    assert_contains(exported_set("a", "rnd(4)"), "\"(4 * Math.random())\"");
    assert_contains(exported_set("a", "a or 2"), "\"+!!(a || 2)\"");
    assert_contains(exported_set("new", "a"), "<assign location=\"new_\" expr=\"Math.trunc(a)\"/>");
}

TEST(what_only_stance_can_evaluate_stays_in_its_namespace) {
    assert_contains(exported_set("a", "time"), "<stance:assign location=\"a\" expr=\"time\"/>");
    assert_contains(exported_set("a", "round(rnd)"), "<stance:assign");
    stance_chart *chart = stance_chart_create(NULL);
    ADD_STATE(.name = "A");
    ADD_RULE(.from = "A", .when = "count(Foe, 3) > 1");
    assert_contains(exported(chart, NULL), "cond=\"false\" stance:cond=\"count('Foe', 3) &gt; 1\"");
    stance_chart_destroy(export_and_import(chart));
    stance_chart_destroy(chart);
}

TEST(event_values_texts_and_worked_out_delays_come_back_the_same) {
    stance_chart *chart = stance_chart_create(NULL);
    assert_ok(stance_chart_add_variable(
        chart, &(stance_variable_desc){.name = "mood", .text = "it's calm"}));
    ADD_STATE(.name = "A");
    stance_statement post = {STANCE_DO_POST, "hit", .arguments = "rnd(3, 4) > 0, 'fire'",
                             .time = "rnd(1, 2)"};
    stance_statement answer[] = {{STANCE_DO_PRINT, .value = "{mood}"},
                                 {STANCE_DO_SET, "mood", .value = "kind"},
                                 {STANCE_DO_PRINT, .value = "{mood} {amount}"}};
    assert_ok(stance_chart_add_statement(chart, "A", STANCE_ON_ENTER, &post));
    ADD_RULE(.from = "A", .event = "hit", .values = STANCE_NAMES("amount", "kind"),
             .when = "kind = 'fire'", .statements = {answer, 3});
    assert_contains(exported(chart, NULL), "cond=\"((_event.data || [])[1] || 0) == 'fire'\"");
    watched runs[2];
    watch_start(&runs[0], export_and_import(chart), false);
    watch_start(&runs[1], chart, false);
    for (int i = 0; i < 2; i++) {
        assert_string_equal(watch_update(&runs[i], 0.9), "");
        assert_string_equal(watch_update(&runs[i], 1.1), "");
        assert_string_equal(watch_update(&runs[i], 0), "it's calm fire 1");
        watch_end(&runs[i]);
    }
}

TEST(what_scxml_has_no_form_for_is_named_and_not_guessed_at) {
    stance_chart *chart = stance_chart_create(NULL);
    ADD_STATE(.name = "A", .values = STANCE_NAMES("damage"));
    stance_statement choice = {STANCE_DO_CHANGE, .name = "A"};
    stance_statement statements[] = {{STANCE_DO_COOLDOWN, .seconds = 1},
                                     {STANCE_DO_CHOOSE, .then = {&choice, 1}}};
    ADD_RULE(.from = "A", .when = "damage < 1", .statements = {statements, 2});
    text_buffer heard = {0};
    assert_contains(exported(chart, &(stance_scxml_export_desc){true, keep_problem, &heard}),
                    "cond=\"false\"");
    assert_contains(text_of(&heard), "reads the value \"damage\"");
    assert_contains(text_of(&heard), "the statement \"cooldown\"");
    assert_contains(text_of(&heard), "the statement \"choose\"");
    text_free(&heard);
    stance_chart_destroy(chart);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_chart_that_scxml_can_say_is_written_as_plain_scxml),
        cmocka_unit_test(any_state_rules_stand_on_a_wrapper_that_import_takes_off),
        cmocka_unit_test(a_source_that_is_named_twice_counts_once),
        cmocka_unit_test(callbacks_are_reported_and_only_left_out_on_request),
        cmocka_unit_test(a_word_that_a_later_variable_took_is_reported),
        cmocka_unit_test(an_empty_chart_and_a_failing_sink_are_refusals),
        cmocka_unit_test(an_expression_goes_out_as_ecmascript_that_means_the_same),
        cmocka_unit_test(what_only_stance_can_evaluate_stays_in_its_namespace),
        cmocka_unit_test(event_values_texts_and_worked_out_delays_come_back_the_same),
        cmocka_unit_test(what_scxml_has_no_form_for_is_named_and_not_guessed_at),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
