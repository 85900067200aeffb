/* Random play that goes deep, where a whole search cannot. It keeps each moment that is roughly
 * unlike those before, plays on from the least used of them, and probes the targets in each. */
#ifndef STANCE_CLI_WANDER_H
#define STANCE_CLI_WANDER_H

#include "base/map.h"
#include "prove/findings.h"

typedef struct {
    moment kept;
    trail inputs;
    uint32_t uses;
    play_style style; /* that led here */
} landmark;

/* A state that a probe found no way out of, but could not call stuck. */
typedef struct {
    uint64_t key;
    const stance_chart *chart;
    stance_state_id state;
    bool was_left;   /* at some other moment */
    uint32_t tries;  /* of the full probe */
    landmark latest; /* where it awaits the full probe, if `target` is not 0 */
    stance_target target;
    uint64_t next_try; /* the step before which it is not probed again */
} doubt;

/* The highest or the lowest that a variable has been, with a landmark of its own. */
typedef struct {
    const variable_facts *variable;
    double value; /* negated for the lowest */
    bool is_lowest;
    uint32_t landmark;
} extreme;

enum { WANDER_MOST_EXTREMES = 64 };

/* Starts as all zero. */
typedef struct {
    landmark *landmarks;
    uint32_t count, capacity;
    uint32_t *firsts; /* the landmarks at which some block first had some state or some value */
    uint32_t first_count, first_capacity;
    size_t kept_bytes;
    stn_map seen;
    play_style style; /* of the present run */
    extreme extremes[WANDER_MOST_EXTREMES];
    uint32_t extreme_count;
    doubt *doubts;
    uint32_t doubt_count, doubt_capacity;
    uint64_t playing_steps, probing_steps, doubting_steps;
} wanderer;

/* One run, from one landmark. */
void wander(wanderer *walk, explorer *self, finding_list *findings);
void wander_release(wanderer *walk);

#endif
