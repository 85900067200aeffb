#include "scxml/harness.h"

#include <stance/stage.h>

/* It keeps objects that share parts, texts that it makes, and events on their way. */
static const char juggler[] = SCXML(
    "<datamodel><data id='bag'>{\"items\": []}</data><data id='same' expr='bag.items'/>"
    "<data id='timer'/><data id='sum' expr='0.1'/></datamodel>"
    "<state id='a'><onentry><send event='toss' delayexpr=\"Math.floor(Math.random() * 90) + 'ms'\">"
    "<param name='n' expr='same.length'/></send>"
    "<send idlocation='timer' event='drop' delay='60ms'><content expr='bag'/></send></onentry>"
    "<onexit><cancel sendidexpr='timer'/></onexit>"
    "<transition event='toss' target='a'><script>same.push('ball ' + _event.data.n); sum += "
    "0.1</script></transition>"
    "<transition event='drop'><log expr='[bag.items.shift(), _event.data.items.length, "
    "_event.sendid, sum]'/></transition>"
    "</state>");

enum { TICKS = 120 };

static void keep_print(const stance_machine *machine, const stance_notice *notice, void *data) {
    (void)machine;
    assert_int_not_equal(notice->kind, STANCE_NOTICE_FAULT);
    if (notice->kind == STANCE_NOTICE_PRINT)
        text_add(data, "%s\n", notice->text);
}

static void play(stance_stage *stage, stance_target target, int ticks, text_buffer *log) {
    assert_ok(stance_machine_add_observer(stance_target_machine(stage, target), keep_print, log));
    for (int i = 0; i < ticks; i++)
        assert_ok(stance_stage_tick(stage));
    assert_ok(
        stance_machine_remove_observer(stance_target_machine(stage, target), keep_print, log));
}

static void roll_back(stance_stage *stage, stance_target target) {
    size_t size = stance_stage_snapshot_size(stage);
    void *snapshot = malloc(size);
    text_buffer lost = {0};
    assert_ok(stance_stage_snapshot(stage, snapshot, size));
    play(stage, target, 7, &lost);
    assert_ok(stance_stage_restore(stage, snapshot, size));
    text_free(&lost);
    free(snapshot);
}

/* Into a new stage with a new chart, as another run of the game would have. */
static void save_and_load(stance_stage **stage, stance_chart **chart) {
    const char *path = test_scratch_path("juggler.save");
    assert_ok(stance_stage_save_file(*stage, path, NULL));
    assert_ok(stance_stage_destroy(*stage));
    stance_chart_destroy(*chart);
    *chart = import_text(juggler);
    *stage = stance_stage_create(NULL);
    assert_ok(stance_stage_add_chart(*stage, *chart));
    assert_ok(stance_stage_load_file(*stage, path));
}

static const char *story(bool rolls_back, bool saves) {
    stance_chart *chart = import_text(juggler);
    stance_stage *stage = stance_stage_create(NULL);
    stance_target target = stance_stage_spawn(stage, chart, NULL);
    text_buffer log = {0};
    for (int tick = 0; tick < TICKS; tick++) {
        play(stage, target, 1, &log);
        if (rolls_back)
            roll_back(stage, target);
        if (saves)
            save_and_load(&stage, &chart);
    }
    const char *told =
        test_format("%s%llx", text_of(&log), (unsigned long long)stance_stage_hash(stage));
    assert_ok(stance_stage_destroy(stage));
    stance_chart_destroy(chart);
    text_free(&log);
    return told;
}

TEST(a_rollback_after_every_tick_changes_nothing) {
    assert_contains(story(false, false), "ball ");
    assert_string_equal(story(true, false), story(false, false));
}

TEST(a_save_and_a_load_after_every_tick_change_nothing) {
    assert_string_equal(story(false, true), story(false, false));
}

TEST(the_hash_covers_data_that_no_variable_shows) {
    stance_chart *chart = import_text(
        SCXML("<datamodel><data id='list'>[]</data></datamodel><state>"
              "<transition event='add'><script>list.push(1)</script></transition></state>"));
    stance_stage *stage = stance_stage_create(NULL);
    stance_target target = stance_stage_spawn(stage, chart, NULL);
    assert_ok(stance_stage_tick(stage));
    uint64_t before = stance_stage_hash(stage);
    assert_ok(stance_target_send(stage, target, "add", NULL));
    assert_int_not_equal(stance_stage_hash(stage), before);
    assert_ok(stance_stage_destroy(stage));
    stance_chart_destroy(chart);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rollback_after_every_tick_changes_nothing),
        cmocka_unit_test(a_save_and_a_load_after_every_tick_change_nothing),
        cmocka_unit_test(the_hash_covers_data_that_no_variable_shows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
