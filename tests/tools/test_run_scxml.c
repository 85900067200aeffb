#include "records.h"

#include <glob.h>
#include <jansson.h>

/* Plays the log up to and including a tick, and gives the innermost active states as an object. */
static json_t *leaves_after(const char *log, json_int_t tick) {
    json_t *active = json_object();
    for (const char *line = log; *line; line += strcspn(line, "\n") + 1) {
        json_t *record = json_loadb(line, strcspn(line, "\n"), 0, NULL);
        const char *kind = json_string_value(json_object_get(record, "kind"));
        const char *path = json_string_value(json_object_get(record, "path"));
        bool due = json_integer_value(json_object_get(record, "tick")) <= tick;
        if (due && strcmp(kind, "enter") == 0)
            json_object_set(active, path, json_object_get(record, "state"));
        else if (due && strcmp(kind, "exit") == 0)
            assert_int_equal(json_object_del(active, path), 0);
        json_decref(record);
    }
    json_t *leaves = json_object();
    const char *path = NULL;
    json_t *state = NULL;
    json_object_foreach(active, path, state)
        json_object_set_new(leaves, json_string_value(state), json_true());
    json_object_foreach(active, path, state) {
        const char *slash = strrchr(path, '/');
        if (slash) {
            const char *parent = test_format("%.*s", (int)(slash - path), path);
            json_object_del(leaves, json_string_value(json_object_get(active, parent)));
        }
    }
    json_decref(active);
    return leaves;
}

static void check_leaves(const char *chart, const char *log, size_t tick, const json_t *expected) {
    json_t *leaves = leaves_after(log, (json_int_t)tick);
    bool same = json_object_size(leaves) == json_array_size(expected);
    for (size_t i = 0; same && i < json_array_size(expected); i++)
        same = json_object_get(leaves, json_string_value(json_array_get(expected, i))) != NULL;
    json_decref(leaves);
    if (!same)
        fail_msg("%s is in other states after tick %zu:\n%s", chart, tick, log);
}

static void check_case(const char *chart) {
    const char *script = test_format("%.*s.json", (int)(strlen(chart) - strlen(".scxml")), chart);
    json_t *expected = json_load_file(script, 0, NULL);
    assert_non_null(expected);
    const json_t *events = json_object_get(expected, "events");
    const char *steps = "";
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_object_get(json_array_get(events, i), "event");
        steps = test_format("%s%zu * send %s\n", steps, i + 1,
                            json_string_value(json_object_get(event, "name")));
    }
    test_output run = test_stance("run", chart, "--json", "--ticks", "30", "--scenario",
                                  test_scratch_text("steps", steps));
    assert_records(run, "fault blocked refused", "text", "");
    check_leaves(chart, run.out, 0, json_object_get(expected, "initialConfiguration"));
    for (size_t i = 0; i < json_array_size(events); i++)
        check_leaves(chart, run.out, i + 1,
                     json_object_get(json_array_get(events, i), "nextConfiguration"));
    json_decref(expected);
}

TEST(every_public_statechart_case_passes) {
    glob_t charts;
    assert_int_equal(glob(test_format("%s/*/*.scxml", test_data_path("scxml")), 0, NULL, &charts),
                     0);
    assert_int_equal(charts.gl_pathc, 81);
    for (size_t i = 0; i < charts.gl_pathc; i++)
        check_case(charts.gl_pathv[i]);
    globfree(&charts);
}

static const char door[] = "<scxml xmlns='http://www.w3.org/2005/07/scxml' name='Other'>\n"
                           "  <state id='shut'><transition event='use' target='%s'/></state>\n"
                           "  <state id='open'/>\n"
                           "</scxml>\n";

TEST(the_target_is_named_after_the_files_stem) {
    const char *chart = test_scratch_text("v1.2/front door.v2.scxml", test_format(door, "open"));
    const char *steps = test_scratch_text("steps", "0 \"front door.v2\" send use");
    assert_records(test_stance("run", chart, "--scenario", steps, "--json"), "enter",
                   "tick target state", "0 front door.v2 shut; 0 front door.v2 open");
}

TEST(a_mistake_in_the_document_shows_its_line_and_a_caret) {
    test_output run =
        test_stance("run", test_scratch_text("door.scxml", test_format(door, "opne")));
    assert_refused(run, "door.scxml:2:");
    assert_contains(run.err, "did you mean \"open\"?\n");
    assert_contains(run.err, "target='opne'/></state>\n");
    assert_int_equal(count_of(run.err, "\n"), 3);
}

TEST(every_w3c_test_passes_or_is_refused_for_its_invoke_and_all_are_drawn) {
    glob_t charts;
    assert_int_equal(
        glob(test_format("%s/test*.scxml", test_data_path("scxml-w3c")), 0, NULL, &charts), 0);
    int passed = 0;
    for (size_t i = 0; i < charts.gl_pathc; i++) {
        const char *chart = charts.gl_pathv[i];
        if (strstr(strrchr(chart, '/'), "sub"))
            continue;
        test_output run = test_stance("run", chart, "--ticks", "2400");
        if (strstr(test_read_file(chart, NULL), "<invoke")) {
            assert_refused(run, " is not supported");
            assert_int_equal(test_stance("graph", chart, "--format", "dot").status, 0);
        } else {
            assert_contains(run.out, "Outcome: pass");
            passed++;
        }
    }
    assert_int_equal(passed, 62);
    globfree(&charts);
}

TEST(graph_draws_what_cannot_run_and_warns_of_it) {
    const char *chart = test_scratch_text(
        "clock.scxml", "<scxml><state id='a'><invoke src='tick.scxml'/>\n"
                       "<transition cond='Date.now() > 1' target='a'/></state></scxml>");
    test_output graph = test_stance("graph", chart, "--format", "dot");
    assert_int_equal(graph.status, 0);
    assert_contains(graph.out, "invoke tick.scxml");
    assert_contains(graph.out, "Date.now()");
    assert_contains(graph.err, "clock.scxml:2:1: warning: in \"Date.now() > 1\"");
    assert_refused(test_stance("run", chart), "<invoke> is not supported");
}

TEST(a_warning_fails_only_a_strict_check) {
    const char *chart =
        test_scratch_text("other.scxml", "<scxml datamodel='xpath'><final/></scxml>");
    assert_contains(test_stance("run", chart).err, "warning: datamodel=\"xpath\"");
    assert_int_equal(test_stance("check", chart).status, 0);
    assert_int_equal(test_stance("check", chart, "--strict").status, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_public_statechart_case_passes),
        cmocka_unit_test(the_target_is_named_after_the_files_stem),
        cmocka_unit_test(a_mistake_in_the_document_shows_its_line_and_a_caret),
        cmocka_unit_test(every_w3c_test_passes_or_is_refused_for_its_invoke_and_all_are_drawn),
        cmocka_unit_test(graph_draws_what_cannot_run_and_warns_of_it),
        cmocka_unit_test(a_warning_fails_only_a_strict_check),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
