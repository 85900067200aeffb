/* The stage that is being explored, a tick at a time, and the budget that those ticks come from. */
#ifndef STANCE_CLI_EXPLORER_H
#define STANCE_CLI_EXPLORER_H

#include "play/player.h"
#include "prove/moves.h"

#include <math.h>

#define NO_MOVE UINT32_MAX

/* The handles that have a bit of their own in a set of targets. The `watched` one has bit 0. */
enum { EXPLORER_MOST_TRACKED = 63 };

typedef struct {
    uint32_t tick, move;
} input;

/* The inputs that lead from the start to some moment. A tick may have several. Starts as all zero.
 */
typedef struct {
    input *items;
    uint32_t count, capacity;
} trail;

/* A snapshot of the stage. Starts as all zero. */
typedef struct {
    void *bytes;
    size_t size;
} moment;

typedef struct {
    uint64_t id; /* the same for the same fault; 0 for none */
    stance_status status;
    stance_target target;
    bool is_excused; /* the explorer's own inputs piled up in a frozen target */
    char message[STN_ERROR_SIZE];
} step_fault;

typedef struct {
    cli_player player;
    stance_stage *stage;
    survey survey;
    move_list moves;
    bool is_duel; /* its targets are given each other before the start */
    trail setup;  /* the moves that do that */
    moment start;
    trail trail;         /* to the present moment, for whoever keeps it up */
    target_list targets; /* as of explorer_list_targets */
    uint64_t random;

    uint64_t steps, most_steps;
    double started, most_seconds, told; /* with no limit, `most_seconds` is infinite */
    bool is_out_of_time;
    char failure[256];      /* why it had to give up, or "" */
    bool has_untracked;     /* there has been a target with no bit */
    bool met_chance;        /* a state that does was entered, since a probe last cleared this */
    uint32_t finding_count; /* for telling of progress */

    stance_target watched; /* by a probe, which may also make the moves of last resort */
    bool keeps_to_watched; /* the other targets get no moves */

    /* What the last step did. */
    bool is_under_way; /* it has had moves, but not yet its tick */
    uint64_t moved;    /* the targets that changed state */
    step_fault fault;
} explorer;

/* Once the player has its targets. False after printing why. */
bool explorer_open(explorer *self);
void explorer_release(explorer *self);

static inline bool explorer_can_go_on(const explorer *self) {
    return self->steps < self->most_steps && !self->is_out_of_time && !self->failure[0];
}

/* With the last error as the cause. */
void explorer_give_up(explorer *self);

static inline uint32_t explorer_tick(const explorer *self) {
    return (uint32_t)stance_stage_ticks(self->stage);
}

static inline uint32_t explorer_ticks_in(const explorer *self, double seconds) {
    return (uint32_t)(seconds * fmin(self->survey.rate, 240)) + 1;
}

bool explorer_may_make(const explorer *self, uint32_t chosen);
/* A step is any number of moves and then a tick. `chosen` may be NO_MOVE. */
void explorer_make(explorer *self, uint32_t chosen);
void explorer_step(explorer *self, uint32_t chosen);
/* Runs the step of the present tick, and moves `next` past its inputs. */
void explorer_follow(explorer *self, const trail *inputs, uint32_t *next);
/* Goes back to the start, and plays the inputs up to tick `end`. */
void explorer_play(explorer *self, const trail *inputs, uint32_t end);

moment explorer_keep(explorer *self);
void explorer_return(explorer *self, moment kept);
void moment_release(moment *kept);

/* From 0 to below `bound`. The numbers are the same on every run. */
uint32_t explorer_draw(explorer *self, uint32_t bound);

/* A way of playing at random: some of the moves, at some pace. */
typedef struct {
    uint64_t choice;
    uint32_t share, pace; /* quarters of the inputs, or 0 for just one; ticks between moves */
    bool has_bursts;      /* of several moves on one tick */
    bool has_habits;      /* each input keeps to one of its values */
} play_style;

play_style explorer_draw_style(explorer *self);
/* Adds its inputs to `inputs`, which may be NULL. */
void explorer_step_at_random(explorer *self, play_style style, trail *inputs);

void explorer_list_targets(explorer *self);
/* 0 for a target that is not tracked. */
uint64_t explorer_bit(const explorer *self, stance_target target);

bool trail_add(trail *inputs, input added);
bool trail_copy(trail *to, const trail *from);

#endif
