/* An act is a cue that is running, or waiting its turn, on one target. A target's acts are a list,
 * oldest first, which also has an entry for each visit of a state that has started any. */
#ifndef STN_ACT_H
#define STN_ACT_H

#include "stage/order.h"

/* Saves store these numbers. */
typedef enum {
    STN_ACT_WAITING, /* for the act `after` */
    STN_ACT_DELAYED, /* a tween that has yet to take hold of its value */
    STN_ACT_RUNNING, /* for a visit: it is owed a `done` */
    STN_ACT_RESTING, /* a clip that holds its last pose, or a visit that is owed nothing */
    STN_ACT_SHELVED, /* a loop that another clip has interrupted */
    STN_ACT_ENDED    /* to be taken off the list */
} stn_act_phase;

enum { STN_ACT_VISIT = STN_CUE_KINDS, STN_POINTS_PER_PAGE = 9 };

typedef struct {
    uint32_t next, serial;
    uint32_t visit; /* its serial; 0 when detached */
    stance_state_id state;
    uint32_t after;
    uint32_t cue;  /* 0 for one that was started by hand */
    uint32_t what; /* the clip, the value tweened, or the path's first page */
    uint32_t point, point_count;
    uint16_t phase, layer;
    double elapsed;
    uint64_t generation;
    stn_cue_plan plan;
} stn_act;

/* A stretch of a path. These share the acts' pool. */
typedef struct {
    uint32_t next;
    stance_vec3 points[STN_POINTS_PER_PAGE];
} stn_path_page;

static inline stn_act *stn_act_at(stn_seat seat, uint32_t index) {
    return index ? stn_pool_at(&seat.group->parts.acts, index) : NULL;
}

static inline stn_act *stn_first_act(stn_seat seat) {
    const stn_act_list *list = stn_seat_part(seat, STN_COLUMN_ACTS);
    return list ? stn_act_at(seat, list->first) : NULL;
}

#define STN_EACH_ACT(act, seat)                                                                    \
    for (stn_act * (act) = stn_first_act(seat); (act); (act) = stn_act_at(seat, (act)->next))

static inline bool stn_act_is(const stn_act *act, unsigned kind) {
    return act->plan.kind == kind && act->phase != STN_ACT_ENDED;
}

static inline bool stn_act_is_over(const stn_act *act) {
    return act->phase == STN_ACT_ENDED || act->phase == STN_ACT_RESTING;
}

static inline bool stn_act_moves(const stn_act *act) {
    return act->plan.kind == STN_CUE_MOTION ||
           (act->plan.kind == STN_CUE_TWEEN && act->what < STN_FIRST_VARIABLE);
}

static inline const stn_cue *stn_act_cue(stn_seat seat, const stn_act *act) {
    return act->cue ? stn_cues_of(seat.group->chart)->cues[act->cue - 1] : NULL;
}

/* A row's animator with room for the few events of one call, which observers hear afterwards. */
typedef struct {
    stance_animator animator;
    stn_anim_queue queue;
    stn_anim_event items[2 * (STANCE_MAX_LAYERS + 1)];
} stn_performer;

/* ---- act.c ---- */

/* Starts a cue for the active `state`, or with 0 for none. */
stance_result stn_seat_start_cue(stn_seat seat, stance_state_id state, const stn_cue *cue);
/* Begins an act whose turn has come. */
stance_result stn_act_begin(stn_seat seat, stn_act *act, stn_performer *performer);
void stn_seat_end_visit(stn_seat seat, stance_state_id state);
stance_result stn_seat_cancel(stn_seat seat, stn_cue_kind kind, const char *name);
/* Ends the acts before `act` that move the same thing. */
void stn_act_take_over(stn_seat seat, const stn_act *act);
/* Reads the expression for one of its numbers, if it has one. */
bool stn_act_read(stn_seat seat, stn_act *act, unsigned number);
double stn_act_evaluate(stn_seat seat, const stn_act *act, const stn_expression *expression);
/* Whether something finite that it started has yet to end. */
bool stn_visit_is_busy(stn_seat seat, const stn_act *visit);
/* Raises `done` where it is owed, and drops the acts that have ended. */
void stn_seat_tidy_acts(stn_seat seat);

/* ---- act_list.c ---- */

/* Room for this many acts and a path of this many points. */
bool stn_seat_reserve_acts(stn_seat seat, uint32_t acts, uint32_t points);
/* Needs that room. `last` is the list's last act, or NULL. A path's points are left to fill in. */
stn_act *stn_seat_append_act(stn_seat seat, stn_act *last, const stn_act *act);
stance_vec3 *stn_act_point(stn_seat seat, const stn_act *act, uint32_t point);
stn_act *stn_seat_find_act(stn_seat seat, uint32_t serial);
void stn_seat_drop_ended_acts(stn_seat seat);

/* ---- play.c ---- */

void stn_performer_open(stn_performer *performer, stn_seat seat);
/* Tells the rules and the observers of the events in a queue, and empties it. */
void stn_seat_announce(stn_seat seat, stn_anim_queue *queue);
stance_result stn_play_begin(stn_seat seat, stn_act *act, stn_performer *performer);
/* Cancels its clip if that is what the layer plays. */
void stn_play_stop(const stn_act *act, stn_performer *performer);
/* Before the animator's update: feeds it the expressions, and resumes a shelved loop. */
void stn_play_steer(stn_seat seat, stn_act *act, stn_performer *performer);
/* After it. True when the act has just come to its end. */
bool stn_play_follow(stn_seat seat, stn_act *act);
stance_result stn_seat_set_control(stn_seat seat, const stn_order *order);

/* ---- tween.c and motion.c ---- */

void stn_tween_begin(stn_seat seat, stn_act *act);
void stn_tween_advance(stn_seat seat, stn_act *act, double seconds);

void stn_motion_begin(stn_seat seat, stn_act *act);
/* Reads what may change from tick to tick. */
void stn_motion_aim(stn_seat seat, stn_act *act);
/* Gives the distance moved. */
double stn_motion_advance(stn_seat seat, stn_act *act, double seconds);
void stn_motion_follow_root(stn_seat seat, const stn_act *act);

/* ---- advance.c ---- */

enum { STN_MOST_ANIM_EVENTS = 4096 }; /* of one animator in one tick */

void stn_stage_advance(stance_stage *stage);

#endif
