/* Calls at random, to a stage, a lone machine and an animator, from outside and from callbacks. */
#include "draw.h"
#include "stage/world/stage.h"

#include <stance/debugger.h>
#include <stance/figure.h>
#include <stance/strike.h>
#include <stance/trace.h>

enum {
    CHARTS = 2,
    MOST_TARGETS = 8,
    CROWD = 20,
    MOST_CALLS = 150,
    MOST_WAITING = 8192,
    SEED_SIZE = 4000,
    FUTURE_TICKS = 12,
    MOST_WORK = 100000,
    BYTES_PER_WORK = 64
};

typedef struct {
    fuzz_dice dice;
    stance_stage *stage;
    stance_chart *charts[CHARTS], *lone_chart;
    stance_machine *lone;
    stance_animator *animator;
    stance_trace *trace;
    stn_writer traced, recording, save;
    bool is_recording;
    void *snapshot;
    size_t snapshot_size;
    uint64_t snapshot_hash;
    size_t work;
} call_run;

static const stance_rig *the_rig(void) {
    static const stance_blend_point points[] = {
        {"Walk_RM", 0, 1}, {"WalkBack_RM", 0, -1}, {"StrafeLeft_RM", 1, 0}};
    static stance_rig *rig;
    if (!rig) {
        rig = stance_figure_create(&(stance_figure_desc){.on_fault = fuzz_ignore_fault});
        REQUIRE(
            stance_rig_add_blend_space(rig, &(stance_blend_space_desc){"Travel", 3, points}).ok);
        for (int clip = 1; clip < stance_rig_clip_count(rig); clip++)
            REQUIRE(stance_rig_add_window(rig, stance_rig_clip(rig, clip).name,
                                          &(stance_window){"swing", 0, 0.3})
                        .ok);
    }
    return rig;
}

static void spawn(call_run *run, fuzz_dice *dice) {
    if (stance_stage_targets(run->stage, NULL, NULL, 0) >= MOST_TARGETS)
        return;
    uint32_t chart = draw_below(dice, CHARTS * 3 + 1);
    stance_spawn desc = {.name = draw_word(dice)};
    desc.position = draw_point(dice);
    desc.rig = draw_flag(dice) ? the_rig() : NULL;
    stance_target target = stance_stage_spawn(
        run->stage, chart < CHARTS * 3 ? run->charts[chart % CHARTS] : NULL, &desc);
    stance_target_set(run->stage, target, "foe", 1);
}

/* The row may be free, or another target's. */
static void write_through_array(call_run *run, fuzz_dice *dice) {
    stance_chart *chart = DRAW_FROM(dice, run->charts);
    uint32_t rows = stance_stage_row_count(run->stage, chart), row = draw_below(dice, MOST_TARGETS);
    const char *variable = draw_variable(dice);
    int32_t value = (int32_t)draw_below(dice, 12) - 2;
    float *reals = row < rows ? stance_stage_floats(run->stage, chart, variable) : NULL;
    int32_t *integers = row < rows ? stance_stage_integers(run->stage, chart, variable) : NULL;
    if (reals)
        reals[row] += (float)value;
    if (integers)
        integers[row] = value;
}

/* Nothing that a sink tries may change the stage. */
static void call_from_sink(call_run *run) {
    fuzz_dice dice = run->dice;
    dice.at = (size_t)(stance_stage_ticks(run->stage) * 7 % 256);
    uint64_t hash = stance_stage_hash(run->stage);
    spawn(run, &dice);
    call_target(&dice, run->stage);
    REQUIRE(!stance_stage_tick(run->stage).ok && !stance_stage_destroy(run->stage).ok);
    REQUIRE(!stance_stage_load(run->stage, run->save.bytes, run->save.size).ok);
    REQUIRE(stance_stage_hash(run->stage) == hash);
}

static bool write_recording(const void *bytes, size_t size, void *data) {
    call_run *run = data;
    call_from_sink(run);
    stn_write_bytes(&run->recording, bytes, size);
    return true;
}

static bool write_trace(const void *bytes, size_t size, void *data) {
    call_run *run = data;
    call_from_sink(run);
    if (run->trace)
        REQUIRE(stance_trace_flush(run->trace).ok && !stance_trace_close(run->trace).ok);
    stn_write_bytes(&run->traced, bytes, size);
    return true;
}

/* What it does follows from the machine's own random stream, so a replay does the same. */
static void call_from_callback(stance_machine *machine, void *data) {
    call_run *run = data;
    fuzz_dice dice = run->dice;
    dice.at = (size_t)(stance_machine_random(machine) * 256);
    /* Calls that breed calls would take minutes to reach the stage's own limit. */
    bool reaches_out =
        stance_machine_stage(machine) && run->stage->world.signals.size < MOST_WAITING;
    uint32_t kind = reaches_out ? draw_below(&dice, 20) : 0;
    if (kind < 6)
        call_machine(&dice, machine);
    else if (kind < 14)
        call_target(&dice, run->stage);
    else if (kind == 14)
        spawn(run, &dice);
    else if (kind > 15)
        write_through_array(run, &dice);
    else
        REQUIRE(!stance_stage_tick(run->stage).ok && !stance_stage_destroy(run->stage).ok);
}

/* Endless changes and heaps of targets or cues are slow by nature, so such a run is cut short. */
static void count_work(stance_stage *stage, const stance_report *report, void *data) {
    call_run *run = data;
    size_t targets =
        report->kind == STANCE_REPORT_TICK_ENDS ? stance_stage_targets(stage, NULL, NULL, 0) : 1;
    run->work += targets * targets;
}

static void ignore_notice(const stance_machine *machine, const stance_notice *notice, void *data) {
    (void)machine, (void)data;
    REQUIRE(notice->text);
}

static void toggle_recording(call_run *run) {
    run->is_recording = !run->is_recording;
    if (run->is_recording) {
        REQUIRE(
            stance_stage_start_recording(run->stage, (stance_sink){write_recording, run}, NULL).ok);
        return;
    }
    REQUIRE(stance_stage_tick(run->stage).ok && stance_stage_stop_recording(run->stage).ok);
    uint64_t hash = stance_stage_hash(run->stage);
    REQUIRE(stance_stage_replay(run->stage, run->recording.bytes, run->recording.size, NULL).ok);
    REQUIRE(stance_stage_hash(run->stage) == hash);
    run->recording.size = 0;
}

static void toggle_trace(call_run *run) {
    stance_trace_desc desc = {.sink = {write_trace, run}, .ring_ticks = draw_below(&run->dice, 3)};
    REQUIRE(stance_trace_close(run->trace).ok);
    run->trace = run->trace ? NULL : stance_trace_stage(run->stage, &desc);
}

static void take_snapshot(call_run *run) {
    free(run->snapshot);
    run->snapshot_size = stance_stage_snapshot_size(run->stage);
    run->snapshot = malloc(run->snapshot_size);
    run->snapshot_hash = stance_stage_hash(run->stage);
    run->save.size = 0;
    REQUIRE(stance_stage_snapshot(run->stage, run->snapshot, run->snapshot_size).ok);
    REQUIRE(stance_stage_save(run->stage, fuzz_sink(&run->save), NULL).ok);
}

static void roll_back(call_run *run) {
    if (!run->snapshot)
        return;
    REQUIRE(stance_stage_restore(run->stage, run->snapshot, run->snapshot_size).ok);
    REQUIRE(stance_stage_hash(run->stage) == run->snapshot_hash);
}

static void reload(call_run *run) {
    stance_chart **chart = &DRAW_FROM(&run->dice, run->charts);
    stance_chart *fresh =
        draw_chart(&run->dice, stance_chart_name(*chart), the_rig(), call_from_callback, run);
    stance_chart *old = *chart;
    uint64_t before = stance_stage_hash(run->stage);
    *chart = fresh;
    if (stance_stage_reload(run->stage, old, fresh).ok) {
        stance_chart_destroy(old);
        free(run->snapshot);
        run->snapshot = NULL;
    } else {
        REQUIRE(stance_stage_hash(run->stage) == before);
        stance_chart_destroy(fresh);
        *chart = old;
    }
}

static void roll_back_lone(call_run *run) {
    size_t size = stance_machine_snapshot_size(run->lone);
    void *snapshot = malloc(size);
    stance_state_id current = stance_machine_current_id(run->lone);
    REQUIRE(stance_machine_snapshot(run->lone, snapshot, size).ok);
    call_machine(&run->dice, run->lone);
    REQUIRE(stance_machine_restore(run->lone, snapshot, size).ok);
    REQUIRE(stance_machine_current_id(run->lone) == current);
    free(snapshot);
}

static uint64_t hash_after_rewind(stance_stage *stage) {
    stn_writer traced = fuzz_writer();
    stance_debugger *debugger =
        stance_debug_stage(stage, &(stance_debugger_desc){.trace = fuzz_sink(&traced)});
    uint64_t start = stance_stage_ticks(stage);
    char rewind[32];
    (void)snprintf(rewind, sizeof rewind, "rewind %llu",
                   (unsigned long long)start + FUTURE_TICKS / 2);
    REQUIRE(debugger && stance_debugger_watch(debugger, true).ok);
    fuzz_hash_after(stage, FUTURE_TICKS);
    REQUIRE(stance_debugger_command(debugger, rewind, (stance_sink){0}).ok);
    REQUIRE(stance_debugger_let_go(debugger).ok);
    uint64_t hash = fuzz_hash_after(stage, (int)(start + FUTURE_TICKS - stance_stage_ticks(stage)));
    REQUIRE(stance_debugger_close(debugger).ok);
    stn_writer_release(&traced);
    return hash;
}

/* A new stage has nothing left over that could stand in for what a save leaves out. With no
 * observer, it also takes the quickest paths. */
static void check_on_new_stage(call_run *run, bool debugged) {
    stance_stage *first = run->stage;
    take_snapshot(run);
    uint64_t later = fuzz_hash_after(first, FUTURE_TICKS);
    run->stage = stance_stage_create(
        &(stance_stage_desc){.simd = debugged ? STANCE_SIMD_SCALAR : STANCE_SIMD_BEST,
                             .allocator = fuzz_allocator(),
                             .on_fault = fuzz_ignore_fault});
    for (int i = CHARTS; i-- > 0;)
        stance_stage_add_chart(run->stage, run->charts[i]);
    REQUIRE(stance_stage_add_rig(run->stage, the_rig(), NULL).ok);
    REQUIRE(stance_stage_load(run->stage, run->save.bytes, run->save.size).ok);
    REQUIRE(stance_stage_hash(run->stage) == run->snapshot_hash);
    REQUIRE(later ==
            (debugged ? hash_after_rewind(run->stage) : fuzz_hash_after(run->stage, FUTURE_TICKS)));
    fuzz_look_at_targets(run->stage);
    REQUIRE(stance_stage_destroy(run->stage).ok);
    run->stage = first;
}

/* Enough of one chart for its rules to run on whole columns. */
static void spawn_crowd(call_run *run) {
    if (stance_stage_targets(run->stage, NULL, NULL, 0) < MOST_TARGETS)
        stance_stage_populate(run->stage, DRAW_FROM(&run->dice, run->charts), CROWD);
}

static void make_rare_call(call_run *run) {
    fuzz_dice *dice = &run->dice;
    uint32_t kind = draw_below(dice, 8);
    stance_target target = (stance_target)draw_below(dice, 6);
    if (kind == 0)
        spawn_crowd(run);
    else if (kind == 1)
        fuzz_look_at_targets(run->stage);
    else if (kind == 2)
        stance_target_set_held(run->stage, target ? target : STANCE_EVERY_TARGET, "up",
                               draw_below(dice, 2));
    else if (kind == 3 && !run->is_recording)
        check_on_new_stage(run, draw_flag(dice));
    else
        fuzz_hash_after(run->stage, 3);
}

static void make_call(call_run *run) {
    fuzz_dice *dice = &run->dice;
    uint32_t kind = draw_below(dice, 64);
    switch (kind) {
    case 0:
        if (is_long_input(dice))
            make_rare_call(run);
        REQUIRE(stance_stage_tick(run->stage).ok);
        break;
    case 1:
        toggle_recording(run);
        break;
    case 2:
        toggle_trace(run);
        break;
    case 3:
        take_snapshot(run);
        break;
    case 4:
        roll_back(run);
        break;
    case 5:
        stance_stage_load(run->stage, run->save.bytes, run->save.size);
        break;
    case 6:
        reload(run);
        break;
    case 7:
        fuzz_check_stage(run->stage, 2);
        break;
    case 8:
        roll_back_lone(run);
        break;
    case 9:
        write_through_array(run, dice);
        break;
    default:
        if (kind < 22)
            REQUIRE(stance_stage_tick(run->stage).ok);
        else if (kind < 26)
            spawn(run, dice);
        else if (kind < 32)
            call_animator(dice, run->animator);
        else if (kind < 40)
            call_machine(dice, run->lone);
        else
            call_target(dice, run->stage);
    }
}

/* Gives the machine's save after a few calls, which are the same each time. */
static stn_writer lone_future(const call_run *run, stance_machine *machine) {
    fuzz_dice dice = {run->dice.bytes, run->dice.size, 0};
    stn_writer save = fuzz_writer();
    for (int i = 0; i < FUTURE_TICKS; i++) {
        stance_machine_update(machine, 0.02);
        call_machine(&dice, machine);
    }
    REQUIRE(stance_machine_save(machine, fuzz_sink(&save)).ok);
    return save;
}

static void check_on_new_machine(const call_run *run) {
    stance_machine *second = stance_machine_create(run->lone_chart, NULL);
    stn_writer save = fuzz_writer();
    REQUIRE(second && stance_machine_save(run->lone, fuzz_sink(&save)).ok);
    REQUIRE(stance_machine_load(second, save.bytes, save.size).ok);
    stn_writer expected = lone_future(run, run->lone), found = lone_future(run, second);
    REQUIRE(found.size == expected.size && memcmp(found.bytes, expected.bytes, found.size) == 0);
    REQUIRE(stance_machine_destroy(second).ok);
    stn_writer_release(&save);
    stn_writer_release(&expected);
    stn_writer_release(&found);
}

static bool run_calls(const uint8_t *bytes, size_t size) {
    call_run run = {.dice = {bytes, size, 0},
                    .stage = fuzz_stage(),
                    .traced = fuzz_writer(),
                    .recording = fuzz_writer(),
                    .save = fuzz_writer()};
    for (int i = 0; i < CHARTS; i++) {
        run.charts[i] =
            draw_chart(&run.dice, i ? "Two" : "One", the_rig(), call_from_callback, &run);
        stance_stage_add_chart(run.stage, run.charts[i]);
    }
    REQUIRE(stance_stage_add_observer(run.stage, count_work, &run).ok);
    run.lone_chart = draw_chart(&run.dice, "Lone", the_rig(), call_from_callback, &run);
    run.lone = stance_machine_create(run.lone_chart, NULL);
    stance_animator_desc desc = fuzz_animator_desc();
    desc.allocator = fuzz_allocator();
    desc.event_capacity = 4;
    desc.drop_oldest = draw_flag(&run.dice);
    run.animator = stance_animator_create(the_rig(), &desc);
    REQUIRE(run.animator && stance_machine_add_observer(run.lone, ignore_notice, NULL).ok);
    spawn(&run, &run.dice);
    if (is_long_input(&run.dice) && draw_flag(&run.dice))
        spawn_crowd(&run);
    /* Only some runs, since a load also clears away what the calls before it may have spoilt. */
    bool loads_after_each_call = size > 0 && bytes[size - 1] % 4 == 3;
    for (int i = 0; i < MOST_CALLS && run.dice.at < size && run.work < MOST_WORK; i++) {
        make_call(&run);
        run.work += stance_stage_snapshot_size(run.stage) / BYTES_PER_WORK;
        if (loads_after_each_call && !run.is_recording)
            fuzz_check_stage(run.stage, 0);
    }
    if (run.is_recording)
        toggle_recording(&run);
    if (run.work < MOST_WORK)
        check_on_new_stage(&run, size % 4 == 1);
    check_on_new_machine(&run);

    REQUIRE(stance_stage_destroy(run.stage).ok && stance_machine_destroy(run.lone).ok);
    stance_animator_destroy(run.animator);
    stance_chart_destroy(run.lone_chart);
    for (int i = 0; i < CHARTS; i++)
        stance_chart_destroy(run.charts[i]);
    stn_writer_release(&run.traced);
    stn_writer_release(&run.recording);
    stn_writer_release(&run.save);
    free(run.snapshot);
    return true;
}

static void offer_noise(fuzz_seed_fn *offer) {
    uint8_t bytes[SEED_SIZE];
    uint64_t seed = 1;
    for (int i = 0; i < 100; i++) {
        for (size_t at = 0; at < sizeof bytes; at++)
            bytes[at] = (uint8_t)test_random_below(&seed, 256);
        offer(bytes, i % 2 ? sizeof bytes : 1500);
    }
}

const fuzz_target fuzz_calls = {"calls", run_calls, offer_noise};
