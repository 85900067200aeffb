/* Random calls from outside and from every kind of callback. However they fall, a replay, a
 * rollback and a load must each agree with the run that made them. */
#include "fixture.h"

static const char *const states[] = {"A", "B", "Left", "L1", "L2", "Right", "R1", "R2"};
static const char *const clips[] = {"Walk", "Punch", "Flinch"};
static const char *const values[] = {"a", "n", "x", "yaw"};
static stance_chart *charts[2];

static stance_target any_target(stance_stage *on, uint64_t *seed) {
    const stance_chart *of = charts[test_random_below(seed, 2)];
    return stance_stage_target_at(on, of,
                                  test_random_below(seed, stance_stage_row_count(on, of) + 1));
}

static void play_something(stance_stage *on, stance_target target, uint64_t *seed) {
    static const stance_vec3 path[12] = {{1, 0, 0}, [10] = {0, 0, 1}};
    uint32_t bits = test_random_below(seed, 1 << 20), pick = bits >> 8;
    bool chained = bits % 4 == 0, detached = bits / 4 % 4 == 0, flag = bits / 16 % 2,
         forever = bits / 32 % 8 == 0;
    double seconds = pick / 4 % 4 * 0.05;
    stance_motion motion = {
        .speed = 5, .face = flag, .forever = forever, .chained = chained, .detached = detached};
    switch (test_random_below(seed, 8)) {
    case 0:
    case 1:
        stance_target_play(on, target,
                           &(stance_play){clips[pick % 3], (stance_play_mode)(pick / 3 % 3),
                                          flag ? "top" : NULL, .priority = (int)(pick % 5),
                                          .chained = chained, .detached = detached});
        break;
    case 2:
    case 3:
        stance_target_tween(on, target,
                            &(stance_tween){values[pick % 4], pick % 7, seconds, flag * 0.1,
                                            .yoyo = flag, .forever = forever, .chained = chained,
                                            .detached = detached});
        break;
    case 4:
        motion.path = path;
        motion.path_count = 12;
        stance_target_move(on, target, &motion);
        break;
    case 5:
        motion.toward = any_target(on, seed);
        stance_target_move(on, target, &motion);
        break;
    case 6:
        stance_target_cancel_play(on, target, flag ? "top" : NULL);
        break;
    default:
        stance_target_cancel_tween(on, target, NULL);
        stance_target_cancel_motion(on, target);
    }
}

static void call_machine(stance_machine *machine, uint64_t *seed) {
    uint32_t pick = test_random_below(seed, 8);
    switch (machine ? test_random_below(seed, 5) : 5) {
    case 0:
        stance_machine_queue(machine, states[pick], &(stance_request){.lifetime_updates = 3});
        break;
    case 1:
        stance_machine_set_paused(machine, pick == 0);
        break;
    case 2:
        stance_machine_set_time_scale(machine, pick * 0.5);
        break;
    case 3:
        (pick ? stance_machine_start : stance_machine_stop)(machine);
        break;
    case 4:
        stance_machine_post(machine, "poke", &(stance_message){"abc", 4, .delay_updates = pick});
        break;
    default:
        break;
    }
}

static void call_something(stance_stage *on, stance_target self, uint64_t *seed) {
    stance_target target = self && test_random_below(seed, 2) ? self : any_target(on, seed);
    uint32_t pick = test_random_below(seed, 8), kind = test_random_below(seed, 16);
    if (kind < 2 && stance_stage_targets(on, NULL, NULL, 0) < 20) {
        target = stance_stage_spawn(
            on, charts[pick % 2],
            &(stance_spawn){.position.x = (float)pick, .tag = pick > 5 ? "odd" : NULL});
        kind = 3 + test_random_below(seed, 13);
    }
    stance_target other = any_target(on, seed);
    if (kind == 2)
        stance_stage_remove(on, target);
    else if (kind == 3)
        stance_target_change(on, target, states[pick], &(stance_request){.reenter = pick % 2});
    else if (kind == 4)
        stance_target_send(on, target, "poke", NULL);
    else if (kind == 5)
        stance_target_set_held(on, pick < 2 ? STANCE_EVERY_TARGET : target, "go", pick % 2);
    else if (kind == 6 && other != target)
        stance_stage_set_contact(on, target, other, pick % 2);
    else if (kind == 7)
        stance_target_set_shape(on, target, &(stance_shape){.radius = (float)pick / 4});
    else if (kind == 8)
        stance_target_set(on, target, "a", pick);
    else if (kind < 11)
        call_machine(stance_target_machine(on, target), seed);
    else
        play_something(on, target, seed);
}

static void act_on_a_whim(stance_machine *machine, void *data) {
    (void)data;
    uint64_t seed = (uint64_t)(stance_machine_random(machine) * 1e15);
    if (test_random_below(&seed, 4) == 0)
        call_something(stance_machine_stage(machine), stance_machine_target(machine), &seed);
}

static void react_to_report(stance_stage *on, const stance_report *report, void *data) {
    (void)data;
    uint64_t seed = report->tick * 1000003 + (uint64_t)report->target * 31 + report->kind;
    if (report->kind != STANCE_REPORT_NOTICE && report->kind <= STANCE_REPORT_REMOVED &&
        test_random_below(&seed, 8) == 0)
        call_something(on, report->target, &seed);
}

static void build_charts(void) {
    static const char *const parents[] = {NULL, NULL, "B", "Left", "Left", "B", "Right", "Right"};
    for (int i = 0; i < 2; i++) {
        chart = charts[i] = make_chart(i ? "Second" : "First");
        set_defaults(.rig = rig, .shape.radius = (float)i,
                     .animator = {.layer_count = 1, .layers = &(stance_layer_desc){.name = "top"}});
        for (int state = 0; state < 8; state++)
            add_state(.name = states[state], .parent = parents[state], .parallel = state == 1,
                      .enter = act_on_a_whim, .exit = act_on_a_whim);
        assert_ok(stance_chart_add_gait(chart, "A", &(stance_gait){.speed = "a"}));
        add_play("L1", .clip = "Flinch", .layer = "top", .expressions.weight = "a");
        add_tween("R1", .value = "b", .seconds = 0.1, .chained = true, .expressions.to = "rnd");
        add_rule(.from = "A", .to = "B", .when = "held(go) or a > 5");
        add_rule(.from = "L1", .to = "L2", .event = "done");
        add_rule(.from = "R1", .to = "R2", .event = "done");
        add_rule(.from = "B", .to = "A", .events = STANCE_NAMES("collide.odd", "poke", "released"));
        add_rule(.event = "marker", .action = act_on_a_whim);
    }
}

static stance_stage *make_reacting_stage(bool reversed) {
    stance_stage *made = make_stage((stance_stage_desc){0});
    assert_ok(stance_stage_add_chart(made, charts[reversed]));
    assert_ok(stance_stage_add_chart(made, charts[!reversed]));
    assert_ok(stance_stage_add_observer(made, react_to_report, NULL));
    return made;
}

static uint64_t run_frame(stance_stage *on, uint64_t seed) {
    assert_ok(stance_stage_tick(on));
    for (int i = 0; i < 3; i++)
        call_something(on, 0, &seed);
    return stance_stage_hash(on);
}

TEST(replay_rollback_and_loading_agree_with_a_run_of_random_calls) {
    build_charts();
    stance_stage *rolled = make_reacting_stage(false), *loaded = make_reacting_stage(true);
    for (uint64_t run = 0; run < 3; run++) {
        stance_stage *live = make_reacting_stage(false);
        blob recording = {0};
        uint64_t hash = 0;
        assert_ok(stance_stage_start_recording(live, blob_sink(&recording), NULL));
        for (uint64_t seed = run * 1000; seed < run * 1000 + 300; seed++) {
            blob snapshot = snapshot_of(live), save = save_of(live);
            assert_ok(stance_stage_restore(rolled, snapshot.bytes, snapshot.size));
            assert_ok(stance_stage_load(loaded, save.bytes, save.size));
            hash = run_frame(live, seed);
            assert_int_equal(run_frame(rolled, seed), hash);
            assert_int_equal(run_frame(loaded, seed), hash);
            free(snapshot.bytes);
            free(save.bytes);
        }
        assert_true(stance_stage_targets(live, NULL, NULL, 0) > 0);
        assert_ok(stance_stage_destroy(live));
        assert_ok(stance_stage_replay(loaded, recording.bytes, recording.size, NULL));
        assert_int_equal(stance_stage_hash(loaded), hash);
        free(recording.bytes);
    }
    assert_ok(stance_stage_destroy(rolled));
    assert_ok(stance_stage_destroy(loaded));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(replay_rollback_and_loading_agree_with_a_run_of_random_calls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
