/* The public cases of the SCXML test framework by Jacob Beard and the SCION contributors. */
#include "scxml/harness.h"

#include <glob.h>
#include <jansson.h>
#include <unistd.h>

enum { CASE_COUNT = 81 };

typedef void case_fn(const char *path, const json_t *script);

static void for_each_case(case_fn *check) {
    glob_t found;
    assert_int_equal(glob(test_format("%s/*/*.scxml", test_data_path("scxml")), 0, NULL, &found),
                     0);
    assert_int_equal(found.gl_pathc, CASE_COUNT);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        int stem = (int)(strlen(path) - strlen(".scxml"));
        json_t *script = json_load_file(test_format("%.*s.json", stem, path), 0, NULL);
        assert_non_null(script);
        check(path, script);
        json_decref(script);
    }
    globfree(&found);
}

static const json_t *step_of(const json_t *script, size_t step) {
    return json_array_get(json_object_get(script, "events"), step - 1);
}

/* Step 0 is the start. NULL past the end. */
static const json_t *expected_after(const json_t *script, size_t step) {
    return step == 0 ? json_object_get(script, "initialConfiguration")
                     : json_object_get(step_of(script, step), "nextConfiguration");
}

static const char *event_of(const json_t *script, size_t step) {
    return json_string_value(
        json_object_get(json_object_get(step_of(script, step), "event"), "name"));
}

/* `active` has the paths of all active states as its keys. */
static void check_innermost(const char *path, size_t step, json_t *active, const json_t *expected) {
    size_t matched = 0;
    for (void *at = json_object_iter(active); at; at = json_object_iter_next(active, at)) {
        const char *state = json_object_iter_key(at);
        const char *inside = test_format("%s/", state);
        bool innermost = true;
        for (void *it = json_object_iter(active); it; it = json_object_iter_next(active, it))
            innermost &= strncmp(json_object_iter_key(it), inside, strlen(inside)) != 0;
        const char *name = strrchr(state, '/') ? strrchr(state, '/') + 1 : state;
        bool wanted = false;
        for (size_t i = 0; i < json_array_size(expected); i++)
            wanted |= strcmp(json_string_value(json_array_get(expected, i)), name) == 0;
        if (wanted != innermost)
            fail_msg("%s is wrongly in %s after step %zu", path, state, step);
        matched += wanted;
    }
    if (matched != json_array_size(expected))
        fail_msg("%s lacks a state after step %zu", path, step);
}

static void play(const char *path, stance_chart *chart, const json_t *script) {
    if (!chart)
        fail_msg("%s", stance_last_error());
    watched run;
    watch_start(&run, chart, false);
    for (size_t step = 0; expected_after(script, step); step++) {
        if (step > 0)
            watch_send(&run, event_of(script, step));
        stance_state_id states[STANCE_MAX_ACTIVE];
        json_t *active = json_object();
        for (size_t i = stance_machine_active_states(run.machine, states, STANCE_MAX_ACTIVE);
             i-- > 0;)
            json_object_set_new(active, stance_chart_state_path(chart, states[i]), json_true());
        check_innermost(path, step, active, expected_after(script, step));
        json_decref(active);
    }
    watch_end(&run);
}

static void play_as_imported(const char *path, const json_t *script) {
    play(path, stance_scxml_import_file(path, NULL), script);
}

static void play_after_export(const char *path, const json_t *script) {
    stance_chart *chart = stance_scxml_import_file(path, NULL);
    play(path, export_and_import(chart), script);
    stance_chart_destroy(chart);
}

/* Step N's event is sent on tick N. */
static void run_command(const char *path, const json_t *script) {
    text_buffer scenario = {0};
    size_t steps = 1;
    for (; expected_after(script, steps); steps++)
        text_add(&scenario, "%zu * send %s\n", steps, event_of(script, steps));
    test_output output =
        test_stance("run", path, "--json", "--ticks", test_format("%zu", steps), "--scenario",
                    test_scratch_text("steps.txt", text_of(&scenario)));
    assert_exit(output, 0);
    json_t *active = json_object();
    size_t step = 0;
    for (const char *line = output.out; *line; line = strchr(line, '\n') + 1) {
        json_t *record = json_loads(line, JSON_DISABLE_EOF_CHECK, NULL);
        const char *kind = json_string_value(json_object_get(record, "kind"));
        const char *state = json_string_value(json_object_get(record, "path"));
        size_t tick = (size_t)json_integer_value(json_object_get(record, "tick"));
        for (; step < (strcmp(kind, "end") == 0 ? steps : tick); step++)
            check_innermost(path, step, active, expected_after(script, step));
        if (strcmp(kind, "enter") == 0)
            json_object_set_new(active, state, json_true());
        else if (strcmp(kind, "exit") == 0)
            json_object_del(active, state);
        json_decref(record);
    }
    assert_int_equal(step, steps);
    json_decref(active);
    text_free(&scenario);
}

static void run_command_on_export(const char *path, const json_t *script) {
    test_output output = test_stance("graph", path, "--format", "scxml");
    assert_exit(output, 0);
    run_command(test_scratch_text(strrchr(path, '/') + 1, output.out), script);
}

static void skip_without_program(void) {
    if (access(test_stance_path(), X_OK) != 0)
        skip();
}

TEST(every_case_reaches_its_expected_states) {
    for_each_case(play_as_imported);
}

TEST(every_case_does_so_again_after_export_and_import) {
    for_each_case(play_after_export);
}

TEST(every_case_passes_through_the_run_command) {
    skip_without_program();
    for_each_case(run_command);
}

TEST(every_case_passes_through_the_run_command_after_the_graph_command) {
    skip_without_program();
    for_each_case(run_command_on_export);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_case_reaches_its_expected_states),
        cmocka_unit_test(every_case_does_so_again_after_export_and_import),
        cmocka_unit_test(every_case_passes_through_the_run_command),
        cmocka_unit_test(every_case_passes_through_the_run_command_after_the_graph_command),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
