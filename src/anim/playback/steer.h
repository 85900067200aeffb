/* Advancing a lead that does more than run forwards through its whole clip: one that runs
 * backwards, there and back, or through a part, or a blend space with points out of phase. */
#ifndef STN_ANIM_PLAYBACK_STEER_H
#define STN_ANIM_PLAYBACK_STEER_H

#include "anim/playback/advance.h"
#include "anim/rig/blend_space.h"

/* A part of a clip, in its seconds. */
typedef struct {
    double low, high;
} stn_time_range;

/* Settles the range and the direction of an action that was asked for. Returns its first time. */
double stn_action_settle(const stn_clip *clip, stn_action_state *action);

/* For an action that has been settled. */
static inline stn_time_range stn_action_range(const stn_clip *clip,
                                              const stn_action_state *action) {
    if (!(action->options & STN_ACTION_RANGED))
        return (stn_time_range){0, clip->length};
    return (stn_time_range){stn_at_most(action->start, clip->length),
                            stn_at_most(action->end, clip->length)};
}

static inline double stn_action_signed_rate(const stn_action_state *action) {
    return action->options & STN_ACTION_FLIPPED ? -action->rate : action->rate;
}

/* Whether its lead wraps round the whole clip. */
static inline bool stn_action_wraps(const stn_action_state *action) {
    return action->mode == STANCE_PLAY_LOOP && !(action->options & STN_ACTION_RANGED);
}

/* What became of a lead in a step. */
typedef struct {
    double seconds; /* fewer than the step's if the action is over */
    bool ended;
    stn_travel travel; /* at its full weight */
} stn_lead_step;

/* Fires its markers too. `rate` is in the units of the lead's time, and may be negative. */
stn_lead_step stn_lead_steer(stn_layer_update *update, const stn_blend *blend, double rate,
                             double seconds);

#endif
