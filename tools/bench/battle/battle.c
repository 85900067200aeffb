/* Two armies, ten ranks deep, that find their nearest enemies and fight with hitboxes. */
#include "bench.h"
#include "by_hand.h"

#include <math.h>
#include <stance/basic.h>
#include <stance/figure.h>
#include <stdlib.h>

enum {
    BATTLE_ARMY = 5000,
    BATTLE_RANKS = 10,
    BATTLE_GROWTH = 10,
    BATTLE_TICKS = 360,
    BATTLE_STRETCH = 20
};

#define ARMY(name, enemy)                                                                          \
    "STATE " name " EXTENDS Soldier\n"                                                             \
    "  HITBOX fist SPHERE 0.15 ON \"RightHand\" DURING swing AGAINST " enemy "\n"                  \
    "  March: foe = NEAREST(" enemy ", 30)\n"                                                      \
    "    MOVE TOWARD foe SPEED 3 WITHIN 0.9 FACING\n"                                              \
    "    WHEN DONE GOTO Attack\n"                                                                  \
    "    WHEN AFTER 0.5 GOTO March REENTER\n"                                                      \
    "ENDSTATE\n"

static const char armies[] = "STATE Soldier ABSTRACT\n"
                             "  MODEL \"figure\"\n"
                             "  VAR hp = 4, foe AS TARGET\n"
                             "  WINDOW swing IN \"Punch\" FROM 0.15 TO 0.35\n"
                             "  HURTBOX body CAPSULE 0.25 FROM \"Hips\" TO \"Head\"\n"
                             "  GAIT \"Idle\", \"Walk\", \"Run\"\n"
                             "  WHEN STRIKE DO SEND hit TO OTHER\n"
                             "  WHEN EVENT hit AND hp <= 1 DO REMOVE\n"
                             "  WHEN EVENT hit GOTO Reel REENTER\n"
                             "  Attack: PLAY \"Punch\"\n"
                             "    WHEN DONE GOTO March\n"
                             "  Reel: hp -= 1 : PLAY \"Hit\"\n"
                             "    WHEN DONE GOTO March\n"
                             "ENDSTATE\n" ARMY("Red", "Blue") ARMY("Blue", "Red");

static const char *const state_names[BATTLE_STATES] = {"March", "Attack", "Reel"};

typedef struct {
    uint32_t count;
    stance_stage *stage;
    battle *by_hand;
    size_t bytes;
    double staged_ns, by_hand_ns;
    battle_tally staged_tally, by_hand_tally;
} war;

static stance_rig *make_figure(const char *path, void *data) {
    (void)path, (void)data;
    return stance_figure_create(NULL);
}

static bool muster(war *self, const stance_script *script, uint32_t army) {
    stance_chart *charts[] = {stance_script_find_chart(script, "Red"),
                              stance_script_find_chart(script, "Blue")};
    stance_vec3 *positions = calloc(2 * (size_t)army, sizeof *positions);
    uint64_t seed = 1;
    self->count = 2 * army;
    self->stage = stance_stage_create(&(stance_stage_desc){
        .allocator = bench_counting_allocator(&self->bytes), .on_fault = stance_fault_abort});
    bool ok = positions && self->stage &&
              stance_stage_reserve(self->stage, charts[0], army, 0).ok &&
              stance_stage_reserve(self->stage, charts[1], army, 0).ok;
    for (uint32_t i = 0; ok && i < self->count; i++) {
        uint32_t file = i % army / BATTLE_RANKS, rank = i % army % BATTLE_RANKS;
        positions[i].x = 2 * ((float)file - (float)army / (2 * BATTLE_RANKS)) + bench_random(&seed);
        positions[i].z = (i < army ? -1.0F : 1.0F) * (1 + 2 * (float)rank + bench_random(&seed));
        ok = stance_stage_spawn(self->stage, charts[i / army],
                                &(stance_spawn){.position = positions[i]}) != 0;
    }
    self->by_hand =
        ok ? battle_create(stance_chart_target_defaults(charts[0]).rig, positions, self->count)
           : NULL;
    free(positions);
    return self->by_hand != NULL;
}

static void count_staged(const war *self, battle_tally *tally) {
    tally->survivors = tally->health = 0;
    for (stance_target target = 1; target <= (stance_target)self->count; target++) {
        const stance_machine *machine = stance_target_machine(self->stage, target);
        for (int state = 0; machine && state < BATTLE_STATES; state++)
            tally->in_state[state] += stance_machine_is_active(machine, state_names[state]);
        tally->survivors += machine != NULL;
        tally->health += machine ? stance_machine_get(machine, "hp") : 0;
    }
}

/* Each side runs for a stretch, so that it has its own data in the caches. */
static bool fight_a_stretch(war *self) {
    bool ok = true;
    double start = bench_nanoseconds();
    for (int tick = 0; ok && tick < BATTLE_STRETCH; tick++)
        ok = stance_stage_tick(self->stage).ok;
    double between = bench_nanoseconds();
    for (int tick = 0; tick < BATTLE_STRETCH; tick++)
        battle_tick(self->by_hand);
    self->by_hand_ns += (bench_nanoseconds() - between) / BATTLE_TICKS / self->count;
    self->staged_ns += (between - start) / BATTLE_TICKS / self->count;
    count_staged(self, &self->staged_tally);
    battle_count(self->by_hand, &self->by_hand_tally);
    return ok;
}

/* The two round differently, and one blow changes all that follow, so only their totals agree. */
static bool totals_agree(const char *what, double staged, double by_hand) {
    double allowed = bench_is_quick() ? 0.15 : 0.03;
    return (staged > 0 && fabs(staged - by_hand) <= allowed * staged) ||
           bench_fail("%s came to %.0f on the stage and %.0f by hand", what, staged, by_hand);
}

static bool fought_alike(const war *self) {
    const battle_tally *ours = &self->staged_tally, *theirs = &self->by_hand_tally;
    bool same = totals_agree("survivors", ours->survivors, theirs->survivors);
    same &= totals_agree("health", ours->health, theirs->health);
    for (int state = 0; state < BATTLE_STATES; state++)
        same &= totals_agree(state_names[state], ours->in_state[state], theirs->in_state[state]);
    return same;
}

static void report_wars(const char *scene, const war *wars) {
    const char *unit = "a soldier a tick";
    bench_report(&(bench_result){.scene = scene,
                                 .unit = unit,
                                 .ns = wars[0].staged_ns,
                                 .baseline = "by hand",
                                 .baseline_ns = wars[0].by_hand_ns,
                                 .bytes = (double)wars[0].bytes / wars[0].count});
    bench_report_growth(&(bench_result){.scene = "battle-ten-times",
                                        .unit = unit,
                                        .ns = wars[1].staged_ns,
                                        .baseline = "a tenth as many",
                                        .baseline_ns = wars[0].staged_ns},
                        wars[1].count);
}

bool bench_battle(const char *scene) {
    uint32_t army = bench_is_quick() ? BATTLE_ARMY / 25 : BATTLE_ARMY;
    war wars[2] = {0};
    stance_script *script = stance_script_load(armies, sizeof armies - 1,
                                               &(stance_script_desc){.load_model = make_figure});
    bool ok =
        script && muster(&wars[0], script, army) && muster(&wars[1], script, army * BATTLE_GROWTH);
    for (int tick = 0; ok && tick < BATTLE_TICKS; tick += BATTLE_STRETCH)
        ok = fight_a_stretch(&wars[0]) && fight_a_stretch(&wars[1]);
    ok = ok ? fought_alike(&wars[0]) && fought_alike(&wars[1])
            : bench_fail("%s", stance_last_error());
    if (ok)
        report_wars(scene, wars);
    for (int i = 0; i < 2; i++) {
        stance_stage_destroy(wars[i].stage);
        battle_destroy(wars[i].by_hand);
    }
    stance_script_destroy(script);
    return ok;
}
