/* The hand-written battle's animation: two chains of joints, from float keys, with a cross-fade. */
#ifndef BENCH_BATTLE_POSES_H
#define BENCH_BATTLE_POSES_H

#include <stance/rig.h>

enum { BATTLE_WALK, BATTLE_PUNCH, BATTLE_HIT, BATTLE_CLIPS };
enum { BATTLE_HEAD, BATTLE_HAND, BATTLE_CHAINS };
enum { BATTLE_KEY_RATE = 60, BATTLE_MOST_KEYS = BATTLE_KEY_RATE + 2, BATTLE_LONGEST_CHAIN = 6 };

typedef struct {
    stance_vec3 hips;
    stance_quat turns[BATTLE_CHAINS][BATTLE_LONGEST_CHAIN];
} battle_key;

/* Each chain starts at the hips, which are the only joint that shifts. */
typedef struct {
    battle_key keys[BATTLE_CLIPS][BATTLE_MOST_KEYS];
    float lengths[BATTLE_CLIPS];
    stance_vec3 bones[BATTLE_CHAINS][BATTLE_LONGEST_CHAIN];
    int counts[BATTLE_CHAINS];
} battle_poses;

typedef struct {
    float time, fading_time, fade;
    uint8_t clip, fading_clip;
} battle_player;

#define BATTLE_FADE 0.15F

static inline void battle_play(battle_player *player, uint8_t clip) {
    *player = (battle_player){0, player->time, BATTLE_FADE, clip, player->clip};
}

/* True when an action has ended. */
static inline bool battle_advance(const battle_poses *poses, battle_player *player, float seconds) {
    player->time += seconds;
    player->fading_time += seconds;
    player->fade -= seconds;
    bool at_end = player->time >= poses->lengths[player->clip] - 1e-4F;
    if (at_end && player->clip == BATTLE_WALK)
        player->time = 0;
    return at_end && player->clip != BATTLE_WALK;
}

bool battle_copy_keys(battle_poses *poses, const stance_rig *figure);
/* The end of a chain, and the hips, in the soldier's own space. */
stance_vec3 battle_joint(const battle_poses *poses, const battle_player *player, int chain,
                         stance_vec3 *hips);
/* Between the segments from `a` to `b` and from `c` to `d`. */
float battle_squared_gap(stance_vec3 a, stance_vec3 b, stance_vec3 c, stance_vec3 d);

#endif
