/* The `battle` scene in plain C: an array of structs, a switch, a uniform grid for each army, and
 * joints sampled from float keys. A fist is swept from where it was a tick ago. */
#ifndef BENCH_BATTLE_BY_HAND_H
#define BENCH_BATTLE_BY_HAND_H

#include <stance/rig.h>

enum { BATTLE_MARCH, BATTLE_ATTACK, BATTLE_REEL, BATTLE_STATES };

/* What a battle has come to so far. */
typedef struct {
    double in_state[BATTLE_STATES]; /* summed over the ticks */
    double survivors;
    double health; /* theirs */
} battle_tally;

typedef struct battle battle;

/* The first half are one army, and the second half the other. NULL when out of memory. */
battle *battle_create(const stance_rig *figure, const stance_vec3 *positions, uint32_t count);
void battle_destroy(battle *self);
void battle_tick(battle *self);
void battle_count(const battle *self, battle_tally *tally);

#endif
