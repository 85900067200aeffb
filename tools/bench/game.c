/* Whole characters: they wander with a gait, punch whom they bump into, and are posed each tick. */
#include "bench.h"

#include <stance/figure.h>
#include <stance/stage.h>
#include <stdlib.h>

enum { GAME_SIDE = 100, GAME_WARM_UP = 120, GAME_TICKS = 180 };

typedef struct {
    stance_thread_pool *pool;
    stance_stage *stage;
    stance_target *targets;
    size_t bytes;
    double tick_ns[GAME_TICKS], frame_ns[GAME_TICKS];
} game;

static bool add_brawler_rules(stance_chart *chart) {
    const stance_statement step = {.kind = STANCE_DO_SET, .name = "steps", .value = "steps + 1"};
    const stance_statement spot = {.kind = STANCE_DO_SET, .name = "foe", .value = "other"};
    const stance_statement strike = {.kind = STANCE_DO_SEND, .name = "hit", .value = "foe"};
    const stance_rule_desc rules[] = {
        {.to = "Hurt", .event = "hit", .force = true},
        {.event = "marker.footstep", .statements = {&step, 1}},
        {.from = "Rest", .to = "Wander", .after = 0.5},
        {.from = "Wander", .to = "Attack", .event = "collide.Brawler", .statements = {&spot, 1}},
        {.from = "Wander", .to = "Rest", .event = "done"},
        {.from = "Attack",
         .event = "marker.hit",
         .when = "distance(foe) < 1",
         .statements = {&strike, 1}},
        {.sources = STANCE_NAMES("Attack", "Hurt"), .to = "Wander", .event = "done"}};
    bool ok = true;
    for (size_t i = 0; ok && i < STN_COUNT(rules); i++)
        ok = stance_chart_add_rule(chart, &rules[i]).ok;
    return ok;
}

static bool build_brawler(stance_chart *chart, const stance_rig *rig) {
    static const char *const states[] = {"Wander", "Rest", "Attack", "Hurt"};
    bool ok =
        stance_chart_add_variable(chart, &(stance_variable_desc){.name = "steps"}).ok &&
        stance_chart_add_variable(chart, &(stance_variable_desc){.name = "foe", .integer = true})
            .ok;
    for (size_t i = 0; ok && i < STN_COUNT(states); i++)
        ok = stance_chart_add_state(chart, &(stance_state_desc){.name = states[i]}).ok;
    stance_motion wander = {
        .face = true,
        .expressions = {.x = "x + rnd(-4, 4)", .z = "z + rnd(-4, 4)", .speed = "1 + self % 4"}};
    return ok && add_brawler_rules(chart) &&
           stance_chart_set_target_defaults(
               chart, &(stance_target_defaults){.rig = rig, .shape.radius = 0.4F})
               .ok &&
           stance_chart_add_gait(chart, "Rest", NULL).ok &&
           stance_chart_add_gait(chart, "Wander", NULL).ok &&
           stance_chart_add_motion(chart, "Wander", &wander).ok &&
           stance_chart_add_play(chart, "Attack", &(stance_play){.clip = "Punch"}).ok &&
           stance_chart_add_play(chart, "Hurt", &(stance_play){.clip = "Hit"}).ok &&
           stance_chart_add_lock(chart, &(stance_lock_desc){"Attack", .until = "marker.recover"})
               .ok;
}

static bool open_game(game *self, stance_chart *chart, uint32_t side, int threads) {
    self->pool = stance_thread_pool_create(&(stance_thread_pool_desc){.threads = threads});
    self->targets = calloc((size_t)side * side, sizeof *self->targets);
    if (!self->pool || !self->targets)
        return false;
    self->stage = stance_stage_create(
        &(stance_stage_desc){.tasks = stance_thread_pool_hook(self->pool),
                             .allocator = bench_counting_allocator(&self->bytes),
                             .on_fault = stance_fault_abort});
    bool ok = self->stage && stance_stage_reserve(self->stage, chart, side * side, 0).ok;
    for (uint32_t i = 0; ok && i < side * side; i++) {
        uint32_t rank = i / side;
        self->targets[i] = stance_stage_spawn(
            self->stage, chart,
            &(stance_spawn){.position = {(float)(i % side) * 3, 0, (float)rank * 3}});
        ok = self->targets[i] != 0;
    }
    return ok;
}

static bool play_frame(game *self, size_t count, stance_matrix *matrices, int sample) {
    double start = bench_nanoseconds();
    bool ok = stance_stage_tick(self->stage).ok;
    self->tick_ns[sample] = (bench_nanoseconds() - start) / (double)count;
    ok = ok && stance_stage_sample(self->stage, self->targets, count, 0.5,
                                   &(stance_pose){.model = matrices})
                   .ok;
    self->frame_ns[sample] = (bench_nanoseconds() - start) / (double)count;
    return ok;
}

static bool race_games(const char *scene, game *games, size_t count, stance_matrix *matrices) {
    for (int tick = 0; tick < GAME_WARM_UP + GAME_TICKS; tick++)
        for (int i = 0; i < 2; i++)
            if (!play_frame(&games[i], count, matrices, tick % GAME_TICKS))
                return bench_fail("%s", stance_last_error());
    if (stance_stage_hash(games[0].stage) != stance_stage_hash(games[1].stage))
        return bench_fail("one thread and two did not play the same game");
    double alone = bench_median(games[0].frame_ns, GAME_TICKS);
    const char *unit = "a character a tick";
    bench_report(&(bench_result){.scene = scene,
                                 .unit = unit,
                                 .ns = alone,
                                 .bytes = (double)games[0].bytes / (double)count});
    bench_report(&(bench_result){.scene = "game-2-threads",
                                 .unit = unit,
                                 .ns = bench_median(games[1].frame_ns, GAME_TICKS),
                                 .baseline = "one thread",
                                 .baseline_ns = alone});
    bench_report(&(bench_result){
        .scene = "game-no-poses", .unit = unit, .ns = bench_median(games[0].tick_ns, GAME_TICKS)});
    return true;
}

bool bench_game(const char *scene) {
    uint32_t side = bench_is_quick() ? GAME_SIDE / 5 : GAME_SIDE;
    size_t count = (size_t)side * side;
    game games[2] = {0};
    stance_rig *rig = stance_figure_create(NULL);
    stance_chart *chart = stance_chart_create(&(stance_chart_desc){.name = "Brawler"});
    stance_matrix *matrices =
        rig ? calloc(count * (size_t)stance_rig_joint_count(rig), sizeof *matrices) : NULL;
    bool ready = matrices && chart && build_brawler(chart, rig) &&
                 open_game(&games[0], chart, side, 1) && open_game(&games[1], chart, side, 2);
    bool ok =
        ready ? race_games(scene, games, count, matrices) : bench_fail("%s", stance_last_error());
    for (int i = 0; i < 2; i++) {
        stance_stage_destroy(games[i].stage);
        stance_thread_pool_destroy(games[i].pool);
        free(games[i].targets);
    }
    free(matrices);
    stance_chart_destroy(chart);
    stance_rig_destroy(rig);
    return ok;
}
