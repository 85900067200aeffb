/* Plays random games, and prints the hash of each one's log after every step, or the whole log of
 * one.
 *
 *   compare FIRST END [WITHOUT]     the seeds from FIRST up to END
 *   compare --log SEED [WITHOUT]
 *
 * WITHOUT is a mask of the features in game.h that no game may use. */
#include "game.h"

#include <stance/figure.h>
#include <stdlib.h>
#include <string.h>

enum { TICKS = 120, MOST_TARGETS = 160, CHARTS = GAME_BLOCKS + 1, FIGURE_JOINTS = 32 };

typedef struct {
    game *played;
    char *text;
    stance_script *script;
    stance_chart *charts[CHARTS];
    size_t chart_count;
    stance_stage *stage;
    stance_machine *lone[CHARTS];
    stance_target targets[MOST_TARGETS];
    size_t target_count;
    void *snapshot;
    size_t snapshot_size;
} match;

static stance_rig *load_figure(const char *path, void *data) {
    (void)path, (void)data;
    return stance_figure_create(NULL);
}

/* It may be asked any number of times, so it leaves no mark. */
static double ask(stance_machine *machine, const stance_argument *arguments, size_t count,
                  void *data) {
    (void)count, (void)data;
    return arguments[0].number + stance_machine_get(machine, "b");
}

static stance_script *load_script(const match *run) {
    static const stance_script_function functions[] = {{.name = "ask", .function = ask}};
    return stance_script_load(run->text, strlen(run->text),
                              &(stance_script_desc){.functions = functions,
                                                    .function_count = COUNT_OF(functions),
                                                    .load_model = load_figure,
                                                    .on_fault = log_fault,
                                                    .fault_data = run->played});
}

static stance_target any_target(const match *run) {
    return run->target_count > 0 ? run->targets[roll(run->played, run->target_count)] : 0;
}

static void list_targets(match *run) {
    run->target_count = stance_stage_targets(run->stage, NULL, run->targets, MOST_TARGETS);
}

static void spawn(match *run) {
    game *played = run->played;
    stance_spawn desc = {.position.x = (float)roll(played, 200) / 10};
    desc.position.z = (float)roll(played, 200) / 10;
    stance_chart *chart = run->charts[roll(played, run->chart_count)];
    stance_target target = stance_stage_spawn(run->stage, chart, &desc);
    stance_target_set(run->stage, target, "foe", any_target(run));
    stance_target_set(run->stage, target, "a", roll(played, 12));
    list_targets(run);
}

static bool write_to_file(const void *bytes, size_t size, void *data) {
    return fwrite(bytes, 1, size, data) == size;
}

static void save_and_load(const match *run) {
    char *bytes = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&bytes, &size);
    stance_stage_save(run->stage, (stance_sink){write_to_file, out}, NULL);
    (void)fclose(out);
    log_line(run->played, "load: %d", stance_stage_load(run->stage, bytes, size).ok);
    free(bytes);
}

static void reload(match *run) {
    stance_script *fresh = load_script(run);
    if (!stance_script_reload(run->script, fresh, run->stage).ok)
        abort();
    stance_script_destroy(run->script);
    run->script = fresh;
    for (size_t i = 0; i < GAME_BLOCKS; i++)
        run->charts[i] = stance_script_chart(fresh, i);
    run->snapshot_size = 0;
}

static void go_back_in_time(match *run) {
    uint32_t kind = roll(run->played, 100);
    if (kind < 3) {
        free(run->snapshot);
        run->snapshot_size = stance_stage_snapshot_size(run->stage);
        run->snapshot = malloc(run->snapshot_size);
        stance_stage_snapshot(run->stage, run->snapshot, run->snapshot_size);
    } else if (kind < 6 && run->snapshot_size > 0) {
        log_line(run->played, "restore: %d",
                 stance_stage_restore(run->stage, run->snapshot, run->snapshot_size).ok);
    } else if (kind == 6) {
        save_and_load(run);
    } else if (kind == 7 && one_in(run->played, 3)) {
        reload(run);
    }
    list_targets(run);
}

static void make_calls(match *run) {
    game *played = run->played;
    for (uint32_t i = roll(played, 3 + run->target_count / 16); i > 0; i--) {
        stance_target target = any_target(run);
        if (!target || one_in(played, 2))
            call_target(played, run->stage, target, any_target(run));
        else
            call_machine(played, stance_target_machine(run->stage, target));
    }
    if (uses(played, USES_SPAWNS) && one_in(played, 10))
        stance_stage_remove(run->stage, any_target(run));
    if (uses(played, USES_SPAWNS) && one_in(played, 10) && run->target_count < MOST_TARGETS)
        spawn(run);
    if (uses(played, USES_ROLLBACK))
        go_back_in_time(run);
}

static void log_drawing(const match *run, stance_target target) {
    double fraction = uses(run->played, USES_FRACTIONS) ? 0.5 : 1;
    stance_placement drawn = stance_target_placement(run->stage, target, fraction);
    log_line(run->played, "%d is drawn at %a %a %a", target, drawn.position.x, drawn.position.z,
             drawn.yaw);
    const stance_animator *animator = stance_target_animator(run->stage, target);
    stance_matrix model[FIGURE_JOINTS] = {0};
    /* Corrected: the pose of a target that has yet to be ticked. */
    stance_playing_clip oldest = {0};
    if (!animator || (stance_animator_playing(animator, 0, &oldest, 1) <= 1 && oldest.clip == 0) ||
        !stance_animator_sample(animator, 0.5, &(stance_pose){.model = model}).ok)
        return;
    uint32_t sum = 0;
    for (size_t at = 0; at < sizeof model; at += sizeof sum) {
        uint32_t word;
        memcpy(&word, (const char *)model + at, sizeof word);
        sum = sum * 31 + word;
    }
    log_line(run->played, "pose %08x", sum);
}

static void log_machine(game *played, const stance_machine *machine) {
    log_line(played, "%d in %s for %a: %a %a %a", stance_machine_target(machine),
             stance_machine_current_path(machine), stance_machine_state_time(machine),
             stance_machine_get(machine, "a"), stance_machine_get(machine, "b"),
             stance_machine_get(machine, "n"));
}

static void play_tick(match *run) {
    game *played = run->played;
    make_calls(run);
    stance_stage_tick(run->stage);
    list_targets(run);
    for (size_t i = 0; played->log && i < run->target_count; i++) {
        game shown = *played; /* only to show where a hash comes from */
        log_machine(&shown, stance_target_machine(run->stage, run->targets[i]));
    }
    log_line(played, "hash %016llx", (unsigned long long)stance_stage_hash(run->stage));
    log_drawing(run, any_target(run));
    for (size_t i = 0; i < run->chart_count; i++) {
        if (one_in(played, 4))
            call_machine(played, run->lone[i]);
        stance_machine_update(run->lone[i], one_in(played, 8) ? 0.05 : 1.0 / 60);
        log_machine(played, run->lone[i]);
    }
}

/* Corrected: the stage's own events no longer take a machine's room. So in a game that has any,
 * nothing is compared from the step in which the older version runs out of it. */
static bool is_past_comparing(const game *played) {
    return played->overflowed &&
           (uses_models(played) || uses(played, USES_TWEENS) || uses(played, USES_MOTIONS) ||
            uses(played, USES_SHAPES) || uses(played, USES_INPUT) || uses(played, USES_NESTING));
}

static void play(game *played, unsigned long seed, stance_thread_pool *pool) {
    match run = {.played = played, .chart_count = GAME_BLOCKS};
    size_t size = 0;
    FILE *out = open_memstream(&run.text, &size);
    write_script(played, out);
    (void)fclose(out);
    if (played->log)
        (void)fputs(run.text, played->log);
    run.script = load_script(&run);
    stance_script *lone_script = load_script(&run);
    if (!run.script) {
        (void)fprintf(stderr, "%s\n", stance_last_error());
        exit(1);
    }
    for (size_t i = 0; i < GAME_BLOCKS; i++)
        run.charts[i] = stance_script_chart(run.script, i);
    if (uses(played, USES_CALLBACKS))
        run.charts[run.chart_count++] = make_chart(played);

    stance_stage_desc desc = {
        .seed = roll(played, 100), .on_fault = log_fault, .fault_data = played};
    desc.rate = one_in(played, 4) ? 25 : 60;
    desc.simd = (stance_simd)roll(played, STANCE_SIMD_AVX2);
    if (one_in(played, 4))
        desc.tasks = stance_thread_pool_hook(pool);
    run.stage = stance_stage_create(&desc);
    /* Without an observer, prints would go to stdout. */
    bool observed = one_in(played, 2) || strstr(run.text, "PRINT");
    if (observed)
        stance_stage_add_observer(run.stage, log_report, played);
    for (size_t i = 0; i < run.chart_count; i++) {
        stance_stage_add_chart(run.stage, run.charts[i]);
        run.lone[i] = stance_machine_create(
            i < GAME_BLOCKS ? stance_script_chart(lone_script, i) : run.charts[i], NULL);
        if (observed)
            stance_machine_add_observer(run.lone[i], log_notice, played);
        stance_machine_start(run.lone[i]);
    }
    for (uint32_t i = one_in(played, 8) ? 150 : 3 + roll(played, 12); i > 0; i--)
        spawn(&run);
    for (int tick = 0; tick < TICKS; tick++) {
        log_line(played, "step %d", tick);
        play_tick(&run);
        if (is_past_comparing(played))
            break;
        printf("seed %lu step %d features %06x log %016llx\n", seed, tick, played->features,
               (unsigned long long)played->log_hash);
    }

    stance_stage_destroy(run.stage);
    for (size_t i = 0; i < run.chart_count; i++)
        stance_machine_destroy(run.lone[i]);
    stance_chart_destroy(run.charts[GAME_BLOCKS]);
    stance_script_destroy(run.script);
    stance_script_destroy(lone_script);
    free(run.snapshot);
    free(run.text);
}

/* Corrected: what each of these pairs does together. A game keeps one of the two. */
static void choose_features(game *played, uint32_t without) {
    static const struct {
        feature first, second;
        uint32_t only_with; /* any one of these */
    } corrected[] = {
        {USES_RELEASES, USES_PAUSES, 1U << USES_INPUT},
        {USES_FROZEN_TIME, USES_MOTIONS, 1U << USES_CLIPS | 1U << USES_GAITS},
        {USES_BUFFERS, USES_OTHER, 1U << USES_GATES},
        {USES_REPEATS, USES_FRACTIONS, 1U << USES_TWEENS},
        {USES_FROZEN_TIME, USES_FRACTIONS, 1U << USES_TWEENS},
    };
    played->features = roll(played, 1U << FEATURE_COUNT);
    if (one_in(played, 3))
        played->features &= roll(played, 1U << FEATURE_COUNT);
    played->features &= ~without;
    for (size_t i = 0; i < COUNT_OF(corrected); i++)
        if (uses(played, corrected[i].first) && uses(played, corrected[i].second) &&
            (played->features & corrected[i].only_with))
            played->features &=
                ~(1U << (one_in(played, 2) ? corrected[i].first : corrected[i].second));
}

int main(int count, char **words) {
    if (count < 3) {
        (void)fputs("Usage: compare FIRST END [WITHOUT] | compare --log SEED [WITHOUT]\n", stderr);
        return 2;
    }
    bool logs = strcmp(words[1], "--log") == 0;
    unsigned long first = strtoul(words[logs ? 2 : 1], NULL, 0);
    unsigned long end = logs ? first + 1 : strtoul(words[2], NULL, 0);
    uint32_t without = count > 3 ? (uint32_t)strtoul(words[3], NULL, 0) : 0;
    stance_thread_pool *pool = stance_thread_pool_create(&(stance_thread_pool_desc){.threads = 2});
    for (unsigned long seed = first; seed < end; seed++) {
        game played = {.random = seed * 0x9e3779b97f4a7c15U, .log = logs ? stdout : NULL};
        choose_features(&played, without);
        play(&played, seed, pool);
    }
    stance_thread_pool_destroy(pool);
    return 0;
}
