#include "scxml/harness.h"

/* `expression` is as it stands in an attribute in double quotes. */
static void check_log(const char *expression, const char *expected) {
    check_start(
        test_format(SCXML("<datamodel><data id='n' expr='3'/><data id='max' expr='0'/></datamodel>"
                          "<state id='a'><onentry><log expr=\"%s\"/></onentry></state>"),
                    expression),
        test_format("+a %s", expected));
}

TEST(an_external_transition_reenters_and_an_internal_one_does_not) {
    watched run;
    watch_text(&run,
               SCXML("<state id='p'><transition event='out' target='a'/>"
                     "<transition event='in' type='internal' target='a'/>"
                     "<state id='a'><transition event='self' target='a'/></state></state>"),
               "+p +a");
    assert_string_equal(watch_send(&run, "out"), "-a -p +p +a");
    assert_string_equal(watch_send(&run, "in"), "-a +a");
    assert_string_equal(watch_send(&run, "self"), "-a +a");
    watch_end(&run);
}

TEST(an_empty_transition_keeps_its_event_from_the_parent) {
    watched run;
    watch_text(&run,
               SCXML("<state id='p'><transition event='x y' target='q'/>"
                     "<state id='a'><transition event='x'/></state></state><state id='q'/>"),
               "+p +a");
    assert_string_equal(watch_send(&run, "x"), "");
    assert_string_equal(watch_send(&run, "y"), "-a -p +q");
    watch_end(&run);
}

TEST(done_hears_any_nested_machine_that_ends) {
    check_start(SCXML("<state id='top'><transition event='done' target='end'/>"
                      "<state id='job'><final id='f'/></state></state><final id='end'/>"),
                "+top +job +f -f -job -top +end");
}

TEST(a_send_waits_for_its_delay_and_outlasts_its_state) {
    watched run;
    watch_text(&run,
               SCXML("<state id='a'><onentry><send event='late' delay='1.5s' id='timer'/>"
                     "<send event='soon' delay='500ms'/><send event='now' target='#_internal'/>"
                     "</onentry><transition event='now' target='b'/></state>"
                     "<state id='b'><transition event='soon' target='c'/></state>"
                     "<state id='c'><transition event='late' target='d'/></state><state id='d'/>"),
               "+a -a +b");
    const char *const logs[] = {"", "-b +c", "", "-c +d"};
    for (size_t i = 0; i < 4; i++)
        assert_string_equal(watch_update(&run, 0.5), logs[i]);
    watch_end(&run);
}

TEST(an_eventless_transition_sees_what_the_game_sets) {
    watched run;
    watch_text(&run,
               SCXML("<state id='a'><datamodel><data id='hp'> 2 </data></datamodel>"
                     "<transition cond='hp &lt;= 0' target='b'/></state><state id='b'/>"),
               "+a");
    assert_near(stance_machine_get(run.machine, "hp"), 2, 0);
    assert_ok(stance_machine_set(run.machine, "hp", 0));
    assert_string_equal(watch_update(&run, 0), "-a +b");
    watch_end(&run);
}

TEST(data_may_start_from_earlier_data) {
    check_start(SCXML("<datamodel><data id='a' expr='-2'/><data id='b' expr='1 - a * 2'/>"
                      "<data id='on' expr='true'/><data id='far' expr='Infinity'/></datamodel>"
                      "<state id='s'><onentry><log label='b' expr='b + on'/>"
                      "<log expr='far == Infinity'/></onentry></state>"),
                "+s b: 6 true");
}

TEST(if_takes_its_first_branch_that_holds) {
    const char *const logs[] = {"+a zero", "+a one again", "+a many"};
    for (int n = 0; n < 3; n++)
        check_start(
            test_format(SCXML("<datamodel><data id='n' expr='%d'/></datamodel><state id='a'>"
                              "<onentry><if cond='n == 0'><log label='zero'/>"
                              "<elseif cond='n == 1'/><log label='one'/><log label='again'/>"
                              "<else/><log label='many'/></if></onentry></state>"),
                        n),
            logs[n]);
}

TEST(expressions_mean_what_they_do_in_ecmascript) {
    check_log("1 + 2 + 'a' + 1 + 2", "3a12");
    check_log("'n=' + (n + 1) + '{}' + n * 2 + 1e+2", "n=4{}6100");
    check_log("'it\\'s \\u00e9\\ud83d\\ude00\\x41\\\\' + &quot;'&quot;", "it's é😀A\\'");
    check_log("!n === 0", "false");
    check_log("n !== 3 || n > 2 &amp;&amp; !In('a')", "false");
    check_log("2 ** n + Math.max(n, max)", "11");
    check_log("Math.round(-2.5) + ' ' + Math.floor(Math.PI)", "-2 3");
    check_log("-7 % n;", "-1");
}

TEST(states_need_no_id) {
    check_start(SCXML("<state><state id='a'/></state>"), "+state@2:1 +a");
}

TEST(an_editors_own_elements_and_attributes_are_ignored) {
    check_start(SCXML_OPEN " xmlns:qt='urn:an-editor' qt:version='4' binding='early'>"
                           "<qt:info><state id='a'/><script/>words</qt:info><!-- note -->"
                           "<?editor x?><state id='b' qt:x='1'><onentry><qt:act/></onentry>"
                           "</state></scxml>",
                "+b");
    check_start("<!DOCTYPE scxml><scxml><state id='bare'/></scxml>", "+bare");
}

TEST(other_encodings_and_line_ends_give_the_same_chart) {
    const char *text = "<scxml>\r\n<state id='\xe9'/>\r</scxml>";
    uint8_t wide[128] = {0xff, 0xfe};
    for (size_t i = 0; text[i]; i++)
        wide[2 + 2 * i] = (uint8_t)text[i];
    stance_chart *chart = stance_scxml_import(wide, 2 + 2 * strlen(text), NULL);
    assert_string_equal(stance_chart_state_name(chart, 1), "é");
    stance_chart_destroy(chart);
    check_start(test_format("<?xml version='1.0' encoding='ISO-8859-1'?>%s", text), "+é");
    check_start("\xef\xbb\xbf<scxml><state id='é'/></scxml>", "+é");
}

static double answer(stance_machine *machine, const stance_argument *arguments, size_t count,
                     void *data) {
    (void)machine, (void)count, (void)data;
    return strcmp(arguments[0].text, "a\"b") == 0 ? 42 : 0;
}

static stance_result add_answer(stance_chart *chart, void *data) {
    return stance_chart_add_function(chart, data, answer, NULL);
}

TEST(the_game_can_add_functions_first) {
    const char *text =
        SCXML("<state id='a'><onentry><log expr=\"ask('a&quot;b')\"/></onentry></state>");
    stance_scxml_import_desc desc = {.prepare = add_answer, .data = "ask"};
    watched run;
    watch_start(&run, stance_scxml_import(text, strlen(text), &desc), false);
    assert_string_equal(watch_log(&run), "+a 42");
    watch_end(&run);
}

static void check_name(const char *file, const char *text, const char *given,
                       const char *expected) {
    stance_chart *chart = stance_scxml_import_file(
        test_scratch_text(file, text), &(stance_scxml_import_desc){.chart.name = given});
    assert_string_equal(stance_chart_name(chart), expected);
    stance_chart_destroy(chart);
}

TEST(a_chart_is_named_by_the_caller_or_the_document_or_the_file) {
    check_name("a.b/door.v2.scxml", "<scxml><state/></scxml>", NULL, "door.v2");
    check_name("door.scxml", "<scxml name='Gate'><state/></scxml>", NULL, "Gate");
    check_name("door.scxml", "<scxml name='Gate'><state/></scxml>", "Mine", "Mine");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_external_transition_reenters_and_an_internal_one_does_not),
        cmocka_unit_test(an_empty_transition_keeps_its_event_from_the_parent),
        cmocka_unit_test(done_hears_any_nested_machine_that_ends),
        cmocka_unit_test(a_send_waits_for_its_delay_and_outlasts_its_state),
        cmocka_unit_test(an_eventless_transition_sees_what_the_game_sets),
        cmocka_unit_test(data_may_start_from_earlier_data),
        cmocka_unit_test(if_takes_its_first_branch_that_holds),
        cmocka_unit_test(expressions_mean_what_they_do_in_ecmascript),
        cmocka_unit_test(states_need_no_id),
        cmocka_unit_test(an_editors_own_elements_and_attributes_are_ignored),
        cmocka_unit_test(other_encodings_and_line_ends_give_the_same_chart),
        cmocka_unit_test(the_game_can_add_functions_first),
        cmocka_unit_test(a_chart_is_named_by_the_caller_or_the_document_or_the_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
