#include "player.h"

#include <math.h>
#include <string.h>

enum { TICKS_TO_DECIDE = 6, MOST_TARGETS = 128, ARROWS = KEY_LEFT | KEY_RIGHT | KEY_UP | KEY_DOWN };

/* Where something is, from the hero. */
typedef struct {
    double x, z, distance;
} sighting;

typedef struct {
    sighting enemy, danger, potion;
} view;

static double get(const test_fight *fight, stance_target target, const char *variable) {
    return stance_machine_get(stance_target_machine(fight->stage, target), variable);
}

static void keep_nearer(sighting *kept, sighting seen) {
    if (seen.distance < kept->distance)
        *kept = seen;
}

static view look_around(const test_fight *fight) {
    sighting nothing = {.distance = INFINITY};
    view all = {nothing, nothing, nothing};
    stance_vec3 hero = stance_target_position(fight->stage, fight->hero);
    stance_target targets[MOST_TARGETS];
    size_t count = stance_stage_targets(fight->stage, NULL, targets, MOST_TARGETS);
    for (size_t i = 0; i < count && i < MOST_TARGETS; i++) {
        stance_vec3 at = stance_target_position(fight->stage, targets[i]);
        sighting seen = {at.x - hero.x, at.z - hero.z, hypotf(at.x - hero.x, at.z - hero.z)};
        const char *tag = stance_target_tag(fight->stage, targets[i]);
        const char *kind = stance_chart_name(stance_target_chart(fight->stage, targets[i]));
        bool is_enemy = strcmp(tag, "Enemy") == 0;
        if (is_enemy)
            keep_nearer(&all.enemy, seen);
        if (strcmp(tag, "Potion") == 0)
            keep_nearer(&all.potion, seen);
        double range = strcmp(kind, "King") == 0 ? 9 : 2.8;
        if (is_enemy && seen.distance < range && get(fight, targets[i], "warning") > 0.75)
            keep_nearer(&all.danger, seen);
        if (strcmp(tag, "Missile") == 0 && seen.distance < 2.5)
            keep_nearer(&all.danger, seen);
    }
    return all;
}

static fight_keys arrows_toward(double x, double z) {
    double least = 0.38 * hypot(x, z);
    return (fight_keys)((x < -least) * KEY_LEFT | (x > least) * KEY_RIGHT | (z < -least) * KEY_UP |
                        (z > least) * KEY_DOWN);
}

fight_keys player_decide(const test_fight *fight, player_style style, fight_keys held) {
    uint64_t tick = stance_stage_ticks(fight->stage);
    if (tick % TICKS_TO_DECIDE != 0)
        return held & ARROWS;
    view seen = look_around(fight);
    double stamina = get(fight, fight->hero, "stamina");
    if (style == PLAYER_CAREFUL && isfinite(seen.danger.distance) && stamina >= 30)
        return KEY_ROLL | arrows_toward(seen.danger.z, -seen.danger.x);
    if (style == PLAYER_CAREFUL && isfinite(seen.potion.distance) &&
        get(fight, fight->hero, "hp") < 70)
        return arrows_toward(seen.potion.x, seen.potion.z);
    if (seen.enemy.distance < 2.4)
        return tick / TICKS_TO_DECIDE % 3 == 0 ? KEY_ATTACK : 0;
    if (style == PLAYER_CAREFUL && seen.enemy.distance < 6 && stamina > 90)
        return KEY_LUNGE;
    return arrows_toward(seen.enemy.x, seen.enemy.z);
}
