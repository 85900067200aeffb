/* Whole characters: they wander with a gait, punch whom they bump into, and are posed each tick. */
#include "bench.h"
#include "brawl_by_hand.h"
#include "brawler.h"

#include <math.h>
#include <stance/figure.h>
#include <stance/lens.h>
#include <stance/stage.h>
#include <stdlib.h>
#include <string.h>

enum { GAME_SIDE = 100, GAME_WARM_UP = 120, GAME_TICKS = 180 };

typedef struct {
    stance_thread_pool *pool;
    stance_stage *stage;
    stance_target *targets;
    size_t bytes;
} game;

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
        self->targets[i] =
            stance_stage_spawn(self->stage, chart,
                               &(stance_spawn){.position = {(float)(i % side) * BRAWL_SPACING, 0,
                                                            (float)rank * BRAWL_SPACING}});
        ok = self->targets[i] != 0;
    }
    return ok;
}

static void close_game(game *self) {
    stance_stage_destroy(self->stage);
    stance_thread_pool_destroy(self->pool);
    free(self->targets);
}

static void count_game(const game *self, size_t count, brawl_tally *tally) {
    tally->footsteps = 0;
    for (size_t i = 0; i < count; i++) {
        stance_machine *machine = stance_target_machine(self->stage, self->targets[i]);
        stance_vec3 from = stance_target_placement(self->stage, self->targets[i], 0).position;
        stance_vec3 to = stance_target_position(self->stage, self->targets[i]);
        tally->in_state[stance_machine_current_id(machine) - 1]++;
        tally->footsteps += stance_machine_get(machine, "steps");
        tally->metres += hypotf(to.x - from.x, to.z - from.z);
    }
}

/* The brawl by hand keeps floats, so in time the two part ways, and only their totals agree. */
static bool agrees(const char *what, double staged, double by_hand) {
    double allowed = bench_is_quick() ? 0.05 : 0.01;
    return (staged > 0 && fabs(staged - by_hand) <= allowed * staged) ||
           bench_fail("%s came to %.0f on the stage and %.0f by hand", what, staged, by_hand);
}

static bool did_the_same_work(const game *staged, brawl *by_hand, size_t count) {
    brawl_tally ours = {0}, theirs = {0};
    for (int tick = 0; tick < GAME_WARM_UP + GAME_TICKS; tick++) {
        if (!stance_stage_tick(staged->stage).ok)
            return bench_fail("%s", stance_last_error());
        brawl_tick(by_hand);
        count_game(staged, count, &ours);
        brawl_count(by_hand, &theirs);
    }
    bool same = agrees("footsteps", ours.footsteps, theirs.footsteps) &&
                agrees("metres", ours.metres, theirs.metres);
    for (int state = 0; same && state < BRAWL_STATES; state++)
        same = agrees(bench_brawler_states[state], ours.in_state[state], theirs.in_state[state]);
    return same;
}

/* One tick, and the poses too if there are matrices. False if the stage refuses. */
static bool play_frame(const game *self, size_t count, stance_matrix *matrices) {
    return stance_stage_tick(self->stage).ok &&
           (!matrices || stance_stage_sample(self->stage, self->targets, count, 0.5,
                                             &(stance_pose){.model = matrices})
                             .ok);
}

/* Gives the median times of the games on one thread and on two, and then of the brawl by hand. They
 * take turns in stretches of ticks, so that each runs with its own data in the caches. */
static bool race_games(const game *games, brawl *by_hand, size_t count, stance_matrix *matrices,
                       double medians[3]) {
    enum { STRETCH = 20 };
    double ns[3][GAME_TICKS];
    for (int turn = 0; turn < 3 * GAME_TICKS / STRETCH; turn++) {
        int runner = turn % 3, first = turn / 3 * STRETCH;
        for (int tick = first; tick < first + STRETCH; tick++) {
            double start = bench_nanoseconds();
            if (runner == 2)
                brawl_tick(by_hand);
            else if (!play_frame(&games[runner], count, matrices))
                return bench_fail("%s", stance_last_error());
            ns[runner][tick] = (bench_nanoseconds() - start) / (double)count;
        }
    }
    for (int runner = 0; runner < 3; runner++)
        medians[runner] = bench_median(ns[runner], GAME_TICKS);
    return stance_stage_hash(games[0].stage) == stance_stage_hash(games[1].stage) ||
           bench_fail("one thread and two did not play the same game");
}

static bool measure_games(const char *scene, const game *games, brawl *by_hand, size_t count,
                          stance_matrix *matrices) {
    double ticks[3] = {0}, frames[3] = {0};
    bool ok = did_the_same_work(&games[0], by_hand, count);
    for (int tick = 0; ok && tick < GAME_WARM_UP + GAME_TICKS; tick++)
        ok = play_frame(&games[1], count, NULL);
    if (!ok || !race_games(games, by_hand, count, NULL, ticks) ||
        !race_games(games, by_hand, count, matrices, frames))
        return false;
    const char *unit = "a character a tick";
    const bench_result results[] = {
        {scene, unit, frames[0], .bytes = (double)games[0].bytes / (double)count},
        {"game-2-threads", unit, frames[1], .baseline = "one thread", .baseline_ns = frames[0]},
        {"game-no-poses", unit, ticks[0], .baseline = "by hand", .baseline_ns = ticks[2]},
        {"game-no-poses-2-threads", unit, ticks[1], .baseline = "one thread",
         .baseline_ns = ticks[0]}};
    for (size_t i = 0; i < STN_COUNT(results); i++)
        bench_report(&results[i]);
    return true;
}

/* The second game has a Lens that no browser has opened. */
static bool measure_lens(const char *scene, const game *games, brawl *by_hand, size_t count,
                         stance_matrix *matrices) {
#ifdef BENCH_HAS_LENS
    if (!stance_lens_stage(games[1].stage, &(stance_lens_desc){.quiet = true}))
        return bench_fail("%s", stance_last_error());
    double ticks[3] = {0}, frames[3] = {0};
    if (!race_games(games, by_hand, count, NULL, ticks) ||
        !race_games(games, by_hand, count, matrices, frames) ||
        !race_games(games, by_hand, count, NULL, ticks))
        return false;
    const char *unit = "a character a tick";
    bench_report(&(bench_result){scene, unit, frames[1], "no Lens", .baseline_ns = frames[0]});
    bench_report(
        &(bench_result){"game-lens-no-poses", unit, ticks[1], "no Lens", .baseline_ns = ticks[0]});
#else
    (void)scene, (void)games, (void)by_hand, (void)count, (void)matrices;
#endif
    return true;
}

bool bench_game(const char *scene) {
    bool with_lens = strcmp(scene, "game-lens") == 0;
    uint32_t side = bench_is_quick() ? GAME_SIDE / 5 : GAME_SIDE;
    size_t count = (size_t)side * side;
    game games[2] = {0};
    stance_rig *rig = stance_figure_create(NULL);
    stance_chart *chart = stance_chart_create(&(stance_chart_desc){.name = "Brawler"});
    stance_matrix *matrices =
        rig ? calloc(count * (size_t)stance_rig_joint_count(rig), sizeof *matrices) : NULL;
    brawl *by_hand = brawl_create(side);
    bool ready = matrices && by_hand && chart && bench_build_brawler(chart, rig) &&
                 open_game(&games[0], chart, side, 1) &&
                 open_game(&games[1], chart, side, with_lens ? 1 : 2);
    bool ok =
        ready && (with_lens ? measure_lens : measure_games)(scene, games, by_hand, count, matrices);
    if (!ready)
        bench_fail("%s", stance_last_error());
    close_game(&games[0]);
    close_game(&games[1]);
    brawl_destroy(by_hand);
    free(matrices);
    stance_chart_destroy(chart);
    stance_rig_destroy(rig);
    return ok;
}
