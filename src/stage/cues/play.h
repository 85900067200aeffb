/* The cue that plays a clip, and what passes between a target and its animator. */
#ifndef STN_STAGE_CUES_PLAY_H
#define STN_STAGE_CUES_PLAY_H

#include "stage/cues/kinds.h"
#include "stage/world/command_data.h"

/* Its mode is a stance_play_mode, and its `what` the clip. */
enum {
    STN_PLAY_FADE,
    STN_PLAY_RATE,
    STN_PLAY_START,
    STN_PLAY_X,
    STN_PLAY_Y,
    STN_PLAY_WEIGHT,
    STN_PLAY_FADE_OUT,
    STN_PLAY_END,
    STN_PLAY_NUMBERS
};

enum {
    STN_PLAY_HAS_FADE_OUT = STN_PLAN_FIRST_OWN,
    STN_PLAY_HAS_END = STN_PLAN_FIRST_OWN << 1,
    STN_PLAY_INERTIAL = STN_PLAN_FIRST_OWN << 2,
    STN_PLAY_WHOLE_TRAVEL = STN_PLAN_FIRST_OWN << 3,
    STN_PLAY_RATE_EACH_TICK = STN_PLAN_FIRST_OWN << 4,
    STN_PLAY_RATE_IS_BAD = STN_PLAN_FIRST_OWN << 5 /* and that has been reported */
};

extern const stn_cue_type stn_play_cue;

void stn_animator_access_open(stn_animator_access *access, stn_target_ref ref);
/* Tells the rules and the observers of the events in a queue, and empties it. */
void stn_target_announce(stn_target_ref ref, stn_anim_queue *queue);
stance_result stn_target_set_control(stn_target_ref ref, const stn_command *command);

#endif
