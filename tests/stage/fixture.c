#include "fixture.h"

stance_stage *stage;
stance_chart *chart;
stance_rig *rig;
test_memory memory;
test_faults faults;

static stance_chart *charts[8];
static size_t chart_count;
static char log_text[8192];
static unsigned watched;

stance_stage *make_stage(stance_stage_desc desc) {
    desc.allocator = test_allocator(&memory);
    desc.on_fault = test_on_fault;
    desc.fault_data = &faults;
    stance_stage *made = stance_stage_create(&desc);
    assert_non_null(made);
    return made;
}

stance_chart *make_chart(const char *name) {
    stance_chart *made =
        stance_chart_create(&(stance_chart_desc){.name = name,
                                                 .allocator = test_allocator(&memory),
                                                 .on_fault = test_on_fault,
                                                 .fault_data = &faults});
    assert_true(chart_count < sizeof charts / sizeof(void *));
    charts[chart_count++] = made;
    assert_ok(stance_chart_add_variable(made, &(stance_variable_desc){.name = "a"}));
    assert_ok(stance_chart_add_variable(made, &(stance_variable_desc){.name = "b"}));
    assert_ok(
        stance_chart_add_variable(made, &(stance_variable_desc){.name = "n", .integer = true}));
    return made;
}

int set_up(void **unused) {
    static const stance_marker_desc step = {.name = "step", .time = 0.25},
                                    punch[] = {{.name = "hit", .time = 0.25},
                                               {.name = "recover", .time = 0.5}};
    static const stance_clip_desc clips[] = {
        {.name = "Idle", .length = 1},
        {.name = "Walk", .length = 0.5, .marker_count = 1, .markers = &step},
        {.name = "Run", .length = 0.4},
        {.name = "Punch", .length = 1, .marker_count = 2, .markers = punch},
        {.name = "Flinch", .length = 0.25}};
    (void)unused;
    memory = (test_memory){0};
    faults.count = 0;
    log_text[0] = '\0';
    chart_count = 0;
    stage = make_stage((stance_stage_desc){0});
    chart = make_chart("Actor");
    rig = stance_rig_create(&(stance_rig_desc){0});
    for (size_t i = 0; i < sizeof clips / sizeof clips[0]; i++)
        assert_ok(stance_rig_add_clip(rig, &clips[i]));
    return 0;
}

int tear_down(void **unused) {
    (void)unused;
    watched = 0;
    assert_ok(stance_stage_destroy(stage));
    while (chart_count > 0)
        stance_chart_destroy(charts[--chart_count]);
    stance_rig_destroy(rig);
    assert_string_equal(faults.count ? faults.message : "", "");
    assert_int_equal(memory.live_blocks, 0);
    return 0;
}

void add_named_states(stance_chart *to, const char *const *names) {
    for (; *names; names++)
        assert_ok(stance_chart_add_state(to, &(stance_state_desc){.name = *names}));
}

stance_target spawn_checked(stance_chart *of, const stance_spawn *options) {
    stance_target target = stance_stage_spawn(stage, of, options);
    assert_string_equal(target ? "" : stance_last_error(), "");
    assert_true(target > 0);
    return target;
}

stance_target spawn(void) {
    return spawn_checked(chart, NULL);
}

stance_machine *machine_of(stance_target target) {
    assert_true(stance_target_exists(stage, target));
    return stance_target_machine(stage, target);
}

const char *state_of(stance_target target) {
    return stance_machine_current(machine_of(target));
}

double value_of(stance_target target, const char *variable) {
    return stance_machine_get(machine_of(target), variable);
}

void run_to(uint64_t tick) {
    while (stance_stage_ticks(stage) < tick)
        assert_ok(stance_stage_tick(stage));
}

void note(const char *text) {
    size_t size = strlen(log_text);
    (void)snprintf(log_text + size, sizeof log_text - size, "%s%s", size ? " " : "", text);
}

static unsigned describe_notice(const stance_report *report, const char **verb, const char **text) {
    stance_notice_kind kind = report->notice->kind;
    if (kind != STANCE_NOTICE_REFUSED)
        *text = stance_chart_state_name(stance_machine_chart(report->machine), report->state);
    *verb = "";
    switch (kind) {
    case STANCE_NOTICE_ENTER:
        return ENTERS;
    case STANCE_NOTICE_EXIT:
        *verb = "-";
        return EXITS;
    case STANCE_NOTICE_REFUSED:
        *verb = "blocked.";
        return REFUSALS;
    default:
        return 0;
    }
}

static void log_report(stance_stage *from, const stance_report *report, void *data) {
    static const struct {
        unsigned kind;
        const char *verb;
    } plain[STANCE_REPORT_STRIKE + 1] = {[STANCE_REPORT_STRIKE] = {STRIKES, "strike."},
                                         [STANCE_REPORT_GAIT] = {GAITS, ""},
                                         [STANCE_REPORT_DONE] = {DONE, "done"},
                                         [STANCE_REPORT_PRESSED] = {INPUT, "pressed."},
                                         [STANCE_REPORT_RELEASED] = {INPUT, "released."},
                                         [STANCE_REPORT_COLLIDE] = {CONTACTS, "collide."},
                                         [STANCE_REPORT_SEPARATE] = {CONTACTS, "separate."},
                                         [STANCE_REPORT_SPAWNED] = {COMINGS, "spawned"},
                                         [STANCE_REPORT_REMOVED] = {COMINGS, "removed"},
                                         [STANCE_REPORT_VANISHED] = {COMINGS, "vanished"},
                                         [STANCE_REPORT_RETURNED] = {COMINGS, "returned"},
                                         [STANCE_REPORT_RESTARTED] = {COMINGS, "restarted."}};
    static const char *const endings[] = {"marker.", "finished.", "interrupted.", "cancelled."};
    (void)data;
    const char *verb = plain[report->kind].verb, *text = report->text;
    unsigned kind =
        report->notice ? describe_notice(report, &verb, &text) : plain[report->kind].kind;
    if (report->animation) {
        kind = ANIMATION;
        verb = endings[report->animation->kind];
        text = *report->animation->name ? report->animation->name : text;
    }
    if (!(kind & watched))
        return;
    const char *name = report->machine ? stance_target_name(from, report->target) : report->user;
    char line[400];
    (void)snprintf(line, sizeof line, "%d:%s%s%s%s", (int)report->tick, name ? name : "",
                   name && *name ? "/" : "", verb, text);
    note(line);
}

void watch(unsigned kinds) {
    (void)stance_stage_remove_observer(stage, log_report, NULL);
    assert_ok(stance_stage_add_observer(stage, log_report, NULL));
    watched = kinds;
}

void check_log(const char *expected, const char *file, int line) {
    _assert_string_equal(log_text, expected, file, line);
    log_text[0] = '\0';
}

void assert_fault(stance_status status, const char *part) {
    int count = faults.count;
    faults.count = 0;
    assert_int_equal(count, 1);
    assert_string_equal(stance_status_name(faults.status), stance_status_name(status));
    assert_contains(faults.message, part);
}

static bool append_to_blob(const void *bytes, size_t size, void *data) {
    blob *to = data;
    uint8_t *grown = realloc(to->bytes, to->size + size);
    assert_non_null(grown);
    memcpy(grown + to->size, bytes, size);
    *to = (blob){grown, to->size + size};
    return true;
}

stance_sink blob_sink(blob *to) {
    return (stance_sink){append_to_blob, to};
}

blob save_of(const stance_stage *of) {
    blob save = {0};
    assert_ok(stance_stage_save(of, blob_sink(&save), NULL));
    return save;
}

blob snapshot_of(const stance_stage *of) {
    blob snapshot = {.size = stance_stage_snapshot_size(of)};
    snapshot.bytes = malloc(snapshot.size);
    assert_ok(stance_stage_snapshot(of, snapshot.bytes, snapshot.size));
    return snapshot;
}
