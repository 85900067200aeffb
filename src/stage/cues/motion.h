/* The cue that moves a target. */
#ifndef STN_STAGE_CUES_MOTION_H
#define STN_STAGE_CUES_MOTION_H

#include "stage/cues/kinds.h"

typedef enum { STN_GO_POINT, STN_GO_TOWARD, STN_GO_PATH, STN_GO_ROOT, STN_GO_WARP } stn_motion_mode;

enum {
    STN_MOTION_AWAY = STN_PLAN_FIRST_OWN,
    STN_MOTION_LOST = STN_PLAN_FIRST_OWN << 1 /* a running warp has said that its target is gone */
};

enum {
    STN_MOTION_X,
    STN_MOTION_Y,
    STN_MOTION_Z,
    STN_MOTION_DISTANCE,
    STN_MOTION_TURN,
    STN_MOTION_SPEED,
    STN_MOTION_TOWARD,
    STN_MOTION_NUMBERS
};

extern const stn_cue_type stn_motion_cue;

/* Moves the target by root motion, as far as the game allows. */
void stn_take_root_step(stn_target_ref ref, const stn_cue_instance *instance,
                        stance_root_motion motion);
/* As stance_target_goal. */
bool stn_target_goal(stn_target_ref ref, stance_vec3 *goal);
/* The row's `advance` for the `advanced` instances of some rows of a block, whose headings are
 * found together. Gives the rows whose motion has ended. */
uint64_t stn_advance_motions(stn_group *group, uint32_t block, uint64_t rows, stn_cue_step *steps);

#endif
