#include "scene.h"

/* What the script needs of the figure, which takes too long to make thousands of times. */
static stance_rig *make_small_figure(const char *path, void *data) {
    static const char *const joints[] = {"Root", "Spine", "Head"};
    static const char *const clips[] = {"Idle", "Walk", "Run", "Jump", "StrafeLeft", "Punch"};
    static const int parents[] = {-1, 0, 1};
    static const stance_marker_desc hit = {.name = "hit", .time = 0.1};
    (void)path;
    stance_rig *rig =
        stance_rig_create(&(stance_rig_desc){.joint_count = 3,
                                             .parents = parents,
                                             .names = joints,
                                             .allocator = *(const stance_allocator *)data});
    for (size_t i = 0; rig && i < sizeof clips / sizeof *clips; i++) {
        stance_clip_desc clip = {.name = clips[i], .length = 1, .marker_count = 1, .markers = &hit};
        if (!stance_rig_add_clip(rig, &clip).ok) {
            stance_rig_destroy(rig);
            return NULL;
        }
    }
    return rig;
}

/* With no observer, what a script prints goes to stdout. */
static void ignore_report(stance_stage *stage, const stance_report *report, void *data) {
    (void)stage;
    (void)report;
    (void)data;
}

/* Whatever the text, it loads and runs, or is refused with a place; and nothing leaks. */
static bool load_and_run(const char *text, size_t size) {
    static scene played;
    test_memory memory = {0};
    test_faults faults = {0};
    char *exact = malloc(size + 1);
    memcpy(exact + 1, text, size);
    stance_script_desc desc = scene_desc(&played);
    desc.allocator = test_allocator(&memory);
    desc.load_model = make_small_figure;
    desc.model_data = &desc.allocator;
    desc.on_fault = test_on_fault;
    desc.fault_data = &faults;
    stance_script *script = stance_script_load(exact + 1, size, &desc);
    free(exact);
    assert_int_equal(faults.count, 0);
    if (!script && strncmp(stance_last_error(), "t.bas:", 6) != 0)
        fail_msg("\"%s\" for:\n%.*s", stance_last_error(), (int)size, text);
    played.stage = stance_stage_create(NULL);
    assert_ok(stance_stage_add_observer(played.stage, ignore_report, NULL));
    played.log[0] = '\0';
    for (size_t i = 0; script && i < stance_script_chart_count(script); i++)
        if (!stance_stage_spawn(played.stage, stance_script_chart(script, i), NULL))
            fail_msg("\"%s\" for:\n%.*s", stance_last_error(), (int)size, text);
    for (int tick = 0; script && tick < 20; tick++)
        assert_ok(stance_stage_tick(played.stage));
    assert_ok(stance_stage_destroy(played.stage));
    stance_script_destroy(script);
    assert_int_equal(memory.live_blocks, 0);
    return script != NULL;
}

TEST(a_script_cut_at_any_byte_is_whole_or_refused) {
    size_t whole = strlen(boxer_script) - 1;
    for (size_t size = 0; size <= whole; size++)
        assert_int_equal(load_and_run(boxer_script, size), size == whole);
    int loaded = 0;
    for (size_t size = 0; size <= strlen(everything_script); size++)
        loaded += load_and_run(everything_script, size);
    assert_int_equal(loaded, 1);
}

static size_t word_start(const char *text, size_t at) {
    while (at > 0 && text[at - 1] != ' ' && text[at - 1] != '\n')
        at--;
    return at;
}

TEST(a_script_with_a_word_swapped_loads_or_is_refused) {
    uint64_t seed = 1;
    const char *text = everything_script;
    uint32_t size = (uint32_t)strlen(text);
    int loaded = 0;
    for (int round = 0; round < 1000; round++) {
        char changed[4096];
        size_t at = word_start(text, test_random_below(&seed, size));
        size_t from = word_start(text, test_random_below(&seed, size));
        size_t taken = strcspn(text + from, " \n") + test_random_below(&seed, 2);
        size_t dropped = test_random_below(&seed, 3) ? strcspn(text + at, " \n") : 0;
        (void)snprintf(changed, sizeof changed, "%.*s%.*s%s", (int)at, text, (int)taken,
                       text + from, text + at + dropped);
        loaded += load_and_run(changed, strlen(changed));
    }
    assert_in_range(loaded, 10, 900);
}

static void fail_each_allocation(const char *text, bool loads) {
    for (size_t failing = 1;; failing++) {
        test_memory memory = {.fail_at = failing};
        stance_script_desc desc = scene_desc(NULL);
        desc.allocator = test_allocator(&memory);
        desc.load_model = make_small_figure;
        desc.model_data = &desc.allocator;
        stance_script *script = stance_script_load(text, strlen(text), &desc);
        bool failed = memory.allocations >= failing;
        if (failed)
            assert_contains(stance_last_error(), "out of memory");
        assert_int_equal(script != NULL, loads && !failed);
        stance_script_destroy(script);
        assert_int_equal(memory.live_blocks, 0);
        if (!failed)
            return;
    }
}

TEST(each_allocation_may_fail) {
    fail_each_allocation(boxer_script, true);
    fail_each_allocation(everything_script, true);
    fail_each_allocation("STATE T\nA: GOTO B\nPRINT c, \"d\nPLAY e\nENDSTATE", false);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_script_cut_at_any_byte_is_whole_or_refused),
        cmocka_unit_test(a_script_with_a_word_swapped_loads_or_is_refused),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
