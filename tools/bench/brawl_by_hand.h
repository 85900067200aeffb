/* The `game` scene as a programmer would write it with no library: an array of structs, a switch
 * and a uniform grid. */
#ifndef BENCH_BRAWL_BY_HAND_H
#define BENCH_BRAWL_BY_HAND_H

#include <stdbool.h>
#include <stdint.h>

enum { BRAWL_WANDER, BRAWL_REST, BRAWL_ATTACK, BRAWL_HURT, BRAWL_STATES };

#define BRAWL_SPACING 3.0F
#define BRAWL_RADIUS 0.4F

/* Totals over a run, by which two brawls are compared. */
typedef struct {
    double in_state[BRAWL_STATES]; /* characters times ticks */
    double footsteps;
    double metres;
} brawl_tally;

typedef struct brawl brawl;

/* `side` times `side` characters. NULL when out of memory. */
brawl *brawl_create(uint32_t side);
void brawl_destroy(brawl *self);
void brawl_tick(brawl *self);
/* Adds the last tick's states and travel, and sets the footsteps so far. */
void brawl_count(const brawl *self, brawl_tally *tally);

#endif
