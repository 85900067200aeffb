#include "scxml/harness.h"
#include "support/data_chart.h"

/* Both machines get the same call, since each is given a copy of the seed. */
static const char *drive(watched *run, const stance_chart *original, uint64_t seed) {
    stance_machine *machine = run->machine;
    stance_state_id state = 1 + test_random_below(&seed, stance_chart_state_count(original));
    char path[1024];
    snprintf(path, sizeof path, "/%s", stance_chart_state_path(original, state));
    uint32_t roll = test_random_below(&seed, 12);
    stance_result result;
    if (roll < 3)
        result = stance_machine_send(machine, data_chart_event(&seed), NULL);
    else if (roll == 3)
        result = stance_machine_post(machine, data_chart_event(&seed), NULL);
    else if (roll == 4)
        result = stance_machine_change(machine, path, NULL);
    else if (roll == 5)
        result = stance_machine_change_key(machine, (int)state, &(stance_request){.force = true});
    else if (roll == 6)
        result = stance_machine_set(machine, "hp", test_random_between(&seed, -3, 3));
    else
        result = stance_machine_update(machine, 0.125);
    text_add(&run->log, "=%s %a %a ", stance_status_name(result.status),
             stance_machine_get(machine, "hp"), stance_machine_get(machine, "count"));
    return watch_log(run);
}

static void compare_with_copy(uint64_t first_seed, size_t *logged) {
    uint64_t seed = first_seed;
    stance_chart *chart = data_chart_make(&seed, (data_chart_shape){.keyed = true});
    text_buffer xml = {0};
    assert_ok(stance_scxml_export(chart, text_sink(&xml), NULL));
    watched original;
    watched copy;
    watch_start(&original, chart, true);
    watch_start(&copy, import_text(text_of(&xml)), true);
    assert_string_equal(stance_chart_name(copy.chart), stance_chart_name(chart));
    for (int step = 0; step < 30; step++) {
        uint64_t call = test_random_below(&seed, UINT32_MAX);
        const char *expected = drive(&original, chart, call);
        const char *log = drive(&copy, chart, call);
        if (strcmp(log, expected) != 0) {
            printf("%s\nexpected %s\nbut got  %s\n", text_of(&xml), expected, log);
            fail_msg("seed %d differs on step %d", (int)first_seed, step);
        }
        *logged += strlen(log);
    }
    watch_end(&original);
    watch_end(&copy);
    text_free(&xml);
}

TEST(any_chart_made_of_data_comes_back_with_the_same_behaviour) {
    enum { CHARTS = 600 };
    size_t logged = 0;
    for (uint64_t seed = 1; seed <= CHARTS; seed++)
        compare_with_copy(seed, &logged);
    assert_true(logged > (size_t)CHARTS * 2000);
}

TEST(exported_ids_are_unique_xml_names) {
    for (uint64_t seed = 1; seed <= 100; seed++) {
        uint64_t state = seed;
        stance_chart *chart = data_chart_make(&state, (data_chart_shape){.keyed = true});
        text_buffer xml = {0};
        assert_ok(stance_scxml_export(chart, text_sink(&xml), NULL));
        for (const char *at = text_of(&xml); (at = strstr(at, " id=\"")) != NULL; at++) {
            const char *id = at + strlen(" id=\"");
            size_t size = strcspn(id, "\"");
            assert_null(strchr("\"0123456789.-", id[0]));
            assert_int_equal(strcspn(id, "\" %&'{}/:\t\n\x01"), size);
            assert_null(strstr(id, test_format(" id=\"%.*s\"", (int)size, id)));
        }
        stance_chart_destroy(chart);
        text_free(&xml);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_chart_made_of_data_comes_back_with_the_same_behaviour),
        cmocka_unit_test(exported_ids_are_unique_xml_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
