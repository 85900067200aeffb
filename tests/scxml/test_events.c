#include "scxml/harness.h"

#include <math.h>

/* Each event logs `shown`. */
#define HEARING(data, body, shown)                                                                 \
    SCXML("<datamodel>" data "</datamodel><state id='a'><onentry>" body "</onentry>"               \
          "<transition event='error *'><log expr=\"" shown "\"/></transition></state>")
#define NAMES(body) HEARING("<data id='n' expr='1'/>", body, "_event.name")

static void check_updates(const char *text, const char *first, const char *later) {
    watched run;
    watch_text(&run, text, first);
    for (int i = 0; i < 3; i++)
        stance_machine_update(run.machine, 1);
    assert_string_equal(watch_log(&run), later);
    watch_end(&run);
}

TEST(events_that_fall_due_in_one_update_come_in_the_order_due) {
    check_updates(NAMES("<send event='c' delay='30ms'/><send event='a' delay='10ms'/>"
                        "<send event='b' delay='20ms'/><send event='a2' delay='10ms'/>"),
                  "+a", "a a2 b c");
    check_updates(SCXML("<state id='a'><onentry><send event='go'/></onentry><transition event='go'>"
                        "<send event='late' delay='1ms'/><send event='now'/></transition>"
                        "<transition event='*'><log expr='_event.name'/></transition></state>"),
                  "+a", "now late");
}

TEST(cancel_drops_every_delayed_event_of_its_id_and_no_other) {
    check_updates(NAMES("<send id='t' event='a' delay='1s'/><send id='t' event='b' delay='2s'/>"
                        "<send id='t' event='gone_already'/><send id='u' event='c' delay='1s'/>"
                        "<send idlocation='n' event='d' delayexpr=\"1 + 's'\"/>"
                        "<cancel sendid='t'/><cancel sendidexpr='n'/><cancel sendid='none'/>"),
                  "+a", "gone_already c");
}

TEST(an_event_can_cancel_one_that_is_due_in_the_same_update) {
    check_updates(SCXML("<state id='a'><onentry><send id='t' event='late' delay='10ms'/><send "
                        "event='early' delay='5ms'/>"
                        "</onentry><transition event='early'><cancel sendid='t'/><log "
                        "label='early'/></transition>"
                        "<transition event='late'><log label='late'/></transition></state>"),
                  "+a", "early");
}

TEST(an_event_carries_its_data_as_it_was_when_sent) {
    check_updates(HEARING("<data id='n' expr='1'/><data id='list'>[1]</data>",
                          "<send event='e' namelist='n'><param name='l' location='list'/></send>"
                          "<send event='e'><content> two  words </content></send>"
                          "<send event='e' target='#_internal'><content expr='n + 1'/></send>"
                          "<script>n = 5; list.push(2)</script>",
                          "JSON.stringify(_event.data)"),
                  "+a 2", "{\"n\":1,\"l\":[1]} \"two words\"");
}

TEST(an_event_says_what_kind_it_is_and_where_it_is_from) {
    check_updates(HEARING("",
                          "<send event='e' id='one'/><raise event='e'/><send event='e' id='two' "
                          "target='nowhere'/>",
                          "[_event.type, _event.sendid, _event.origin, 'invokeid' in _event]"),
                  "+a internal,,,true platform,two,,true", "external,one,#_scxml_1,true");
}

TEST(event_is_unbound_at_first_and_stays_until_the_next) {
    watched run;
    watch_text(
        &run,
        SCXML("<state id='a'><onentry><log expr='typeof _event'/></onentry>"
              "<transition cond=\"_event &amp;&amp; _event.name == 'unheard'\" target='b'/></state>"
              "<state id='b'><onentry><log expr='_event.name'/></onentry></state>"),
        "+a undefined");
    assert_string_equal(watch_send(&run, "unheard"), "-a +b unheard");
    watch_end(&run);
}

TEST(the_games_values_or_its_json_are_the_data) {
    watched run;
    watch_text(&run,
               HEARING("<data id='kind' expr='\"fire\"'/>", "", "JSON.stringify(_event.data)"),
               "+a");
    stance_machine_send(run.machine, "hit",
                        &(stance_message){.values = {12, stance_text_id("fire")}});
    stance_machine_send(run.machine, "hit",
                        &(stance_message){.payload = "{\"by\": 3}", .payload_size = 10});
    stance_machine_send(run.machine, "hit", NULL);
    assert_string_equal(watch_log(&run), "[12,\"fire\",0,0] {\"by\":3} undefined");
    watch_end(&run);
}

TEST(an_error_ends_its_own_block_and_no_other) {
    check_start(NAMES("<log label='one'/><if cond='n'><assign location='n.x.y' expr='1'/><log "
                      "label='no'/></if>"
                      "<log label='no'/></onentry><onentry><log label='two'/>"),
                "+a one two error.execution");
    check_start(NAMES("<foreach array='[1, 2]' item='i'><log expr='i'/><log "
                      "expr='missing'/></foreach><log label='no'/>"),
                "+a 1 error.execution");
}

TEST(a_condition_that_fails_is_false_and_raises_an_error) {
    check_start(NAMES("<if cond='n.x.y'><log label='no'/><else/><log label='else'/></if><log "
                      "label='after'/>"),
                "+a else after error.execution");
    check_start(
        SCXML("<state id='a'><transition cond='_event.data.x' target='b'/></state><state id='b'/>"),
        "+a fault:script_error");
}

TEST(a_send_that_cannot_go_raises_an_error_instead) {
    check_updates(NAMES("<send event='e' target='#_parent'/>"), "+a error.communication", "");
    check_updates(NAMES("<send event='e' type='http'/>"), "+a error.execution", "");
    check_updates(NAMES("<send event='e' delayexpr='n'/>"), "+a error.execution", "");
    check_updates(NAMES("<send event='e' namelist='missing'/>"), "+a error.execution", "");
    check_updates(NAMES("<send eventexpr='n' targetexpr='_ioprocessors.scxml.location'/>"), "+a",
                  "1");
}

TEST(system_variables_cannot_be_set) {
    check_start(NAMES("<assign location='_sessionid' expr='2'/></onentry><onentry>"
                      "<script>_ioprocessors.scxml = 1</script></onentry><onentry><log "
                      "expr='_sessionid + _name'/>"),
                "+a 1undefined error.execution error.execution");
}

TEST(each_final_state_gives_its_own_done_data) {
    const char *finals = SCXML("<state id='p'><transition event='error done'><log "
                               "expr='JSON.stringify(_event.data)'/></transition>"
                               "<transition event='again' type='internal' target='plain'/>"
                               "<final id='rich'><donedata><param name='a' expr='1'/><param "
                               "name='b' expr='null.x'/></donedata></final>"
                               "<final id='plain'/></state>");
    watched run;
    watch_text(&run, finals, "+p +rich \"cannot read \\\"x\\\" of null\" {\"a\":1}");
    assert_string_equal(watch_send(&run, "again"), "-rich +plain undefined");
    watch_end(&run);
}

TEST(foreach_walks_a_copy_and_declares_its_names) {
    check_start(ON_ENTRY_WITH("<data id='list'>[5, 6]</data>",
                              "<foreach array='list' item='v' index='i'><script>list.push(v + "
                              "i)</script></foreach><log expr='list'/>"),
                "+a 5,6,5,7");
}

TEST(late_data_is_set_on_the_first_entry_alone) {
    watched run;
    watch_text(&run,
               SCXML_OPEN " binding='late'><state id='a'><onentry><log "
                          "expr='n'/></onentry><transition target='b'/></state>"
                          "<state id='b'><datamodel><data id='n' "
                          "expr='1'/></datamodel><onentry><log expr='n++'/></onentry>"
                          "<transition event='again' target='b'/></state></scxml>",
               "+a undefined -a +b 1");
    assert_string_equal(watch_send(&run, "again"), "-b +b 2");
    watch_end(&run);
}

TEST(the_game_reads_and_sets_data_of_any_type) {
    watched run;
    watch_text(&run,
               HEARING("<data id='hp'/><data id='who' expr=\"'no' + 'one'\"/>", "", "hp + who"),
               "+a");
    assert_true(isnan(stance_machine_get(run.machine, "hp")));
    assert_string_equal(stance_machine_get_text(run.machine, "who"), "noone");
    assert_ok(stance_machine_set(run.machine, "hp", 0.1));
    assert_ok(stance_machine_set_text(run.machine, "who", "me"));
    assert_string_equal(watch_send(&run, "show"), "0.1me");
    watch_end(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(events_that_fall_due_in_one_update_come_in_the_order_due),
        cmocka_unit_test(cancel_drops_every_delayed_event_of_its_id_and_no_other),
        cmocka_unit_test(an_event_can_cancel_one_that_is_due_in_the_same_update),
        cmocka_unit_test(an_event_carries_its_data_as_it_was_when_sent),
        cmocka_unit_test(an_event_says_what_kind_it_is_and_where_it_is_from),
        cmocka_unit_test(event_is_unbound_at_first_and_stays_until_the_next),
        cmocka_unit_test(the_games_values_or_its_json_are_the_data),
        cmocka_unit_test(an_error_ends_its_own_block_and_no_other),
        cmocka_unit_test(a_condition_that_fails_is_false_and_raises_an_error),
        cmocka_unit_test(a_send_that_cannot_go_raises_an_error_instead),
        cmocka_unit_test(system_variables_cannot_be_set),
        cmocka_unit_test(each_final_state_gives_its_own_done_data),
        cmocka_unit_test(foreach_walks_a_copy_and_declares_its_names),
        cmocka_unit_test(late_data_is_set_on_the_first_entry_alone),
        cmocka_unit_test(the_game_reads_and_sets_data_of_any_type),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
