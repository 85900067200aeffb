/* The cue that moves a target. */
#ifndef STN_STAGE_CUES_MOTION_H
#define STN_STAGE_CUES_MOTION_H

#include "stage/cues/kinds.h"
#include "stage/world/handle_table.h"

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

/* Makes where `other` is now the goal. */
STN_INLINE void stn_motion_aim_at(stn_target_ref ref, stn_cue_instance *motion,
                                  stn_target_ref other) {
    static const stn_transform origin;
    const stn_transform *place = stn_target_column(other, STN_COLUMN_PLACE);
    const double *now = (place ? place : &origin)->at;
    double *goal = motion->numbers + STN_MOTION_X;
    uint64_t has_moved = (now[0] != goal[0]) | (now[1] != goal[1]) | (now[2] != goal[2]);
    memcpy(goal, now, 3 * sizeof *goal);
    uint64_t *pursuing = &stn_target_turns(ref)->pursuing;
    *pursuing = (*pursuing & ~stn_turn_bit(ref.row)) | has_moved << ref.row % STN_TURN_ROWS;
}

/* Steers the usual chase, once it has been steered before: at a fixed speed, after a target that is
 * still there. For any other motion it changes nothing and gives false. */
STN_INLINE bool stn_motion_keep_pursuing(stn_target_ref ref, stn_cue_instance *motion) {
    const stn_cue *cue = stn_instance_cue(ref, motion);
    const stn_expression *toward = cue ? cue->expressions[STN_MOTION_TOWARD] : NULL;
    if (motion->mode != STN_GO_TOWARD || (cue && (cue->varying & 1U << STN_MOTION_SPEED)) ||
        (toward && toward->root->op != STN_OP_VARIABLE))
        return false;
    double sought = toward ? stn_store_get(ref.group->store, ref.row, toward->root->id)
                           : motion->numbers[STN_MOTION_TOWARD];
    stn_target_ref other = stn_stage_lookup(ref.group->stage, stn_target_from_number(sought));
    if (!other.group)
        return false;
    motion->numbers[STN_MOTION_TOWARD] = sought;
    stn_motion_aim_at(ref, motion, other);
    return true;
}

#endif
