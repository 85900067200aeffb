/* Tracing a stage. */
#include "transcript.h"

#include "trace/format.h"

#include <math.h>
#include <stance/basic.h>

static kept_trace kept;

typedef struct {
    stance_script *script;
    stance_stage *stage;
    stance_target targets[3];
} scene;

static stance_script *load(const char *name) {
    stance_script *script = stance_script_load_file(
        test_format("%s/tests/lens/scenes/%s", TEST_SOURCE_DIR, name), NULL);
    assert_non_null(script);
    return script;
}

static scene make_scene(const char *name, size_t count, stance_stage_desc desc) {
    scene made = {load(name), stance_stage_create(&desc), {0}};
    for (size_t i = 0; i < count; i++)
        made.targets[i] = stance_stage_spawn(made.stage, stance_script_chart(made.script, 0), NULL);
    return made;
}

static stance_trace *trace_scene(const scene *made, bool chosen_only) {
    stance_trace_desc desc = keep_in(&kept);
    desc.chosen_only = chosen_only;
    stance_trace *trace = stance_trace_stage(made->stage, &desc);
    assert_non_null(trace);
    return trace;
}

static void run_to(const scene *made, uint64_t tick) {
    while (stance_stage_ticks(made->stage) < tick)
        assert_ok(stance_stage_tick(made->stage));
}

static void destroy_scene(const scene *made) {
    assert_ok(stance_stage_destroy(made->stage));
    stance_script_destroy(made->script);
}

static const char *finish(const scene *made) {
    destroy_scene(made);
    return transcript_of(&kept);
}

static void punch_on(const scene *made, uint64_t tick) {
    run_to(made, tick);
    assert_ok(stance_target_press(made->stage, made->targets[0], "punch"));
}

TEST(input_clips_markers_and_the_blocked_punch_are_all_there) {
    scene boxing = make_scene("boxer.bas", 1, (stance_stage_desc){0});
    trace_scene(&boxing, false);
    punch_on(&boxing, 10);
    punch_on(&boxing, 30);
    run_to(&boxing, 120);
    const char *text = finish(&boxing);
    assert_contains(text, "TICK 29\nSELECT 0\nINPUT 1 punch\nEVENT 0 pressed.punch\n"
                          "REFUSED 2 2 exit_locked commit\nQUEUED 2 2\n");
    assert_contains(text, "ANIMATION 4 Punch\n");
    assert_contains(text, "ANIMATION 0 Punch hit\n");
    assert_contains(text, "ANIMATION 1 Punch\n");
    assert_contains(text, "TICK 119\nEND\n");
    assert_true(
        holds_text(&kept, test_read_file(TEST_SOURCE_DIR "/tests/lens/scenes/boxer.bas", NULL)));
    assert_in_range(count_of(text, "WEIGHT"), 5, 12);
}

static double weight_of(const stance_animator *animator, const char *clip) {
    stance_playing_clip clips[STANCE_MAX_PLAYING_CLIPS];
    int wanted = stance_rig_find_clip(stance_animator_rig(animator), clip);
    double weight = 0;
    for (int i = stance_animator_playing(animator, 0, clips, STANCE_MAX_PLAYING_CLIPS); i-- > 0;)
        weight += clips[i].clip == wanted ? clips[i].weight : 0;
    return weight;
}

TEST(the_weights_that_a_reader_works_out_follow_the_animators) {
    static const char *const clips[] = {"Idle", "Walk", "Run", "Punch"};
    double weights[4] = {0}, slopes[4] = {0};
    scene boxing = make_scene("boxer.bas", 1, (stance_stage_desc){0});
    trace_scene(&boxing, false);
    stn_reader reader = {.bytes = kept.bytes, .at = STN_TRACE_HEADER_SIZE};
    uint64_t seed = 1;
    for (uint64_t tick = 0; tick < 3000; tick++) {
        if (test_random_below(&seed, 6) == 0)
            assert_ok(stance_target_set(boxing.stage, boxing.targets[0], "speed",
                                        test_random_between(&seed, -2, 6)));
        if (test_random_below(&seed, 100) == 0)
            punch_on(&boxing, tick);
        run_to(&boxing, tick + 1);
        for (int i = 0; i < 4; i++)
            weights[i] += slopes[i];
        stn_trace_field fields[STN_TRACE_MOST_FIELDS];
        for (reader.size = kept.size; reader.at < reader.size;) {
            bool is_weight = stn_trace_read_record(&reader, fields) == STN_TRACE_WEIGHT;
            for (int i = 0; is_weight && i < 4; i++) {
                if (strcmp(fields[3].text, clips[i]) == 0) {
                    weights[i] = (double)fields[1].count / STN_TRACE_WHOLE_WEIGHT;
                    slopes[i] = (double)fields[2].integer / STN_TRACE_WHOLE_WEIGHT;
                }
            }
        }
        const stance_animator *animator = stance_target_animator(boxing.stage, boxing.targets[0]);
        for (int i = 0; i < 4; i++)
            assert_near(fmin(fmax(weights[i], 0), 1), weight_of(animator, clips[i]), 0.005);
    }
    destroy_scene(&boxing);
}

static void stir(const scene *made, uint64_t *seed) {
    stance_target target = made->targets[test_random_below(seed, 3)];
    assert_ok(stance_target_set(made->stage, target, "dist", test_random_between(seed, 0, 20)));
    assert_ok(stance_stage_tick(made->stage));
}

TEST(tracing_changes_nothing_that_happens) {
    scene plain = make_scene("sentry.bas", 3, (stance_stage_desc){0});
    scene traced = make_scene("sentry.bas", 3, (stance_stage_desc){0});
    trace_scene(&traced, false);
    for (uint64_t tick = 0, seed = 7, same = 7; tick < 2000; tick++) {
        stir(&plain, &seed);
        stir(&traced, &same);
        assert_int_equal(stance_stage_hash(traced.stage), stance_stage_hash(plain.stage));
    }
    destroy_scene(&plain);
    assert_true(count_of(finish(&traced), "REFUSED") > 0);
}

TEST(tracing_changes_nothing_that_is_played) {
    scene both[] = {make_scene("boxer.bas", 1, (stance_stage_desc){0}),
                    make_scene("boxer.bas", 1, (stance_stage_desc){0})};
    trace_scene(&both[0], false);
    for (uint64_t tick = 10; tick < 600; tick += tick % 70 + 1) {
        punch_on(&both[0], tick);
        punch_on(&both[1], tick);
        assert_int_equal(stance_stage_hash(both[0].stage), stance_stage_hash(both[1].stage));
    }
    destroy_scene(&both[0]);
    destroy_scene(&both[1]);
}

TEST(contacts_and_input_for_all_reach_each_target_though_no_rule_listens) {
    scene sentries = make_scene("sentry.bas", 2, (stance_stage_desc){0});
    trace_scene(&sentries, false);
    run_to(&sentries, 1);
    assert_ok(stance_target_set_tag(sentries.stage, sentries.targets[1], "wall"));
    assert_ok(
        stance_stage_set_contact(sentries.stage, sentries.targets[0], sentries.targets[1], true));
    assert_ok(stance_target_press(sentries.stage, STANCE_EVERY_TARGET, "jump"));
    run_to(&sentries, 3);
    const char *text = finish(&sentries);
    assert_contains(text, test_format("CONTACT 1 wall %d\n", sentries.targets[1]));
    assert_int_equal(count_of(text, "INPUT 1 jump\n"), 2);
}

TEST(spawns_and_removals_are_followed) {
    scene sentries = make_scene("sentry.bas", 1, (stance_stage_desc){0});
    trace_scene(&sentries, false);
    run_to(&sentries, 2);
    assert_ok(stance_stage_remove(sentries.stage, sentries.targets[0]));
    stance_chart *chart = stance_script_chart(sentries.script, 0);
    stance_target late = stance_stage_spawn(sentries.stage, chart, &(stance_spawn){.name = "Late"});
    assert_true(stance_stage_spawn(sentries.stage, NULL, &(stance_spawn){.name = "Wall"}));
    run_to(&sentries, 3);
    assert_ok(stance_stage_remove(sentries.stage, late));
    run_to(&sentries, 4);
    const char *text = finish(&sentries);
    assert_contains(text, test_format("0 Sentry %d\n", sentries.targets[0]));
    assert_contains(text, test_format("GONE 0\nTARGET 0 %d 0 Late\n", late));
    assert_contains(text, "GONE 0\nTICK 3\n");
    assert_int_equal(count_of(text, "TARGET"), 3);
    assert_int_equal(count_of(text, "ENTER"), count_of(text, "EXIT"));
}

TEST(only_chosen_targets_are_traced_and_a_restore_keeps_the_choice) {
    static uint8_t snapshot[1 << 18];
    scene sentries = make_scene("sentry.bas", 3, (stance_stage_desc){0});
    stance_trace *trace = trace_scene(&sentries, true);
    run_to(&sentries, 5);
    assert_ok(stance_trace_choose(trace, sentries.targets[1], true));
    assert_ok(stance_trace_choose(trace, sentries.targets[1], true));
    size_t size = stance_stage_snapshot_size(sentries.stage);
    assert_ok(stance_stage_snapshot(sentries.stage, snapshot, sizeof snapshot));
    assert_ok(stance_stage_remove(sentries.stage, sentries.targets[1]));
    assert_status(stance_trace_choose(trace, sentries.targets[1], true), STANCE_STALE_TARGET);
    run_to(&sentries, 7);
    assert_ok(stance_stage_restore(sentries.stage, snapshot, size));
    run_to(&sentries, 130);
    assert_ok(stance_trace_choose(trace, sentries.targets[1], false));
    run_to(&sentries, 200);
    const char *text = finish(&sentries);
    assert_int_equal(count_of(text, "TARGET"), 2);
    assert_int_equal(count_of(text, test_format("Sentry %d\n", sentries.targets[1])), 2);
    assert_contains(text, "TICK 6\nJUMP restore\nTARGET");
    assert_int_equal(count_of(text, ":fired"), 1);
    assert_contains(text, "GONE 1\nTICK 130\nTICK 131\n");
}

TEST(a_reload_brings_the_new_chart_and_lets_go_of_the_old) {
    static const char changed[] =
        "STATE Boxer\nVAR hp = 3\nRest:\nWHEN hp > 9 GOTO Up\nUp:\nENDSTATE\n";
    scene boxing = make_scene("boxer.bas", 1, (stance_stage_desc){0});
    trace_scene(&boxing, false);
    run_to(&boxing, 3);
    stance_script *old = boxing.script;
    boxing.script = stance_script_load(changed, sizeof changed - 1, NULL);
    assert_ok(stance_stage_reload(boxing.stage, stance_script_chart(old, 0),
                                  stance_script_chart(boxing.script, 0)));
    stance_script_destroy(old);
    run_to(&boxing, 5);
    const char *after = strstr(finish(&boxing), "JUMP reload\nSELECT 0\nGONE 2\nCHART 1\nTARGET");
    assert_non_null(after);
    assert_contains(after, "ENTER 0 1\n");
    assert_contains(after, "VERDICTS 1:false/F\n");
}

TEST(running_out_of_memory_stops_the_trace_with_no_leak) {
    bool failed = true;
    for (size_t fail_at = 1; failed; fail_at++) {
        test_memory memory = {0};
        scene boxing =
            make_scene("boxer.bas", 2, (stance_stage_desc){.allocator = test_allocator(&memory)});
        punch_on(&boxing, 1); /* after which the stage itself needs no more */
        punch_on(&boxing, 9);
        run_to(&boxing, 200);
        memory.fail_at = memory.allocations + fail_at;
        stance_trace_desc desc = keep_in(&kept);
        desc.ring_ticks = 8;
        stance_trace *trace = stance_trace_stage(boxing.stage, &desc);
        punch_on(&boxing, 201);
        run_to(&boxing, 220);
        stance_result closed = stance_trace_close(trace);
        failed = memory.allocations >= memory.fail_at;
        assert_int_equal(!trace || closed.status == STANCE_OUT_OF_MEMORY, failed);
        assert_string_equal(
            stance_machine_current(stance_target_machine(boxing.stage, boxing.targets[0])),
            "Attack");
        destroy_scene(&boxing);
        assert_int_equal(memory.live_blocks, 0);
    }
}

TEST(wrong_calls_are_refused_with_their_cause) {
    test_faults faults = {0};
    scene sentries = make_scene(
        "sentry.bas", 1, (stance_stage_desc){.on_fault = test_on_fault, .fault_data = &faults});
    stance_trace *trace = trace_scene(&sentries, false);
    stance_trace_desc other = {.path = test_scratch_path("other.trace")};
    assert_null(stance_trace_stage(sentries.stage, &other));
    assert_contains(stance_last_error(), "traced already");
    assert_status(stance_trace_choose(trace, sentries.targets[0], true), STANCE_BAD_ARGUMENT);
    assert_null(
        stance_trace_machine(stance_target_machine(sentries.stage, sentries.targets[0]), &other));
    assert_contains(faults.message, "through its stage");
    assert_ok(stance_trace_close(trace));
    assert_non_null(stance_trace_stage(sentries.stage, &other));
    destroy_scene(&sentries);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(input_clips_markers_and_the_blocked_punch_are_all_there),
        cmocka_unit_test(the_weights_that_a_reader_works_out_follow_the_animators),
        cmocka_unit_test(tracing_changes_nothing_that_happens),
        cmocka_unit_test(tracing_changes_nothing_that_is_played),
        cmocka_unit_test(contacts_and_input_for_all_reach_each_target_though_no_rule_listens),
        cmocka_unit_test(spawns_and_removals_are_followed),
        cmocka_unit_test(only_chosen_targets_are_traced_and_a_restore_keeps_the_choice),
        cmocka_unit_test(a_reload_brings_the_new_chart_and_lets_go_of_the_old),
        cmocka_unit_test(running_out_of_memory_stops_the_trace_with_no_leak),
        cmocka_unit_test(wrong_calls_are_refused_with_their_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
