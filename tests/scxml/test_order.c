#include "scxml/model.h"

typedef struct {
    int steps, conflicts, restored;
} coverage;

static void compare_with_model(uint64_t first_seed, bool through_export, coverage *seen) {
    uint64_t seed = first_seed;
    model_chart chart;
    text_buffer xml = {0};
    model_make(&chart, &seed);
    model_write(&chart, &xml);
    stance_chart *imported = import_text(text_of(&xml));
    watched run;
    watch_start(&run, through_export ? export_and_import(imported) : imported, false);
    model_run model;
    model_start(&model, &chart);
    const char *log = watch_log(&run);
    for (int step = 0; step < 16 && !model.endless; step++, seen->steps++) {
        if (strcmp(log, text_of(&model.log)) != 0) {
            printf("%s\nexpected %s\nbut got  %s\n", text_of(&xml), text_of(&model.log), log);
            fail_msg("seed %d differs on step %d", (int)first_seed, step);
        }
        int event = 1 + (int)test_random_below(&seed, MODEL_EVENTS);
        model_send(&model, event);
        log = watch_send(&run, (const char[]){'e', (char)('0' + event), '\0'});
    }
    seen->conflicts += model.conflicts;
    seen->restored += model.restored;
    watch_end(&run);
    if (through_export)
        stance_chart_destroy(imported);
    text_free(&model.log);
    text_free(&xml);
}

static void compare_many(uint64_t first_seed, int count, bool through_export) {
    coverage seen = {0};
    for (int i = 0; i < count; i++)
        compare_with_model(first_seed + (uint64_t)i, through_export, &seen);
    assert_true(seen.steps > 10 * count);
    assert_true(seen.conflicts > count);
    assert_true(seen.restored > count / 2);
}

TEST(exits_actions_and_enters_come_in_the_order_of_the_w3c_algorithm) {
    compare_many(1, 2000, false);
}

TEST(that_order_survives_export_and_import) {
    compare_many(1000000, 200, true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exits_actions_and_enters_come_in_the_order_of_the_w3c_algorithm),
        cmocka_unit_test(that_order_survives_export_and_import),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
