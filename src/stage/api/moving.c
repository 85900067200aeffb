/* The public calls for turns and knockbacks by hand, and for a motion's goal. */
#include "stage/api/cues.h"
#include "stage/cues/motion.h"

#include <stance/moving.h>

stance_result stance_target_turn(stance_stage *stage, stance_target target,
                                 const stance_turn *turn) {
    return stn_submit_cue(stage, target, turn, (stance_cue_desc){.turn = turn});
}

stance_result stance_target_knockback(stance_stage *stage, stance_target target,
                                      const stance_knockback *knockback) {
    return stn_submit_cue(stage, target, knockback, (stance_cue_desc){.knockback = knockback});
}

stance_result stance_target_cancel_turn(stance_stage *stage, stance_target target) {
    return stn_submit_cancel(stage, target, STN_CUE_TURN, NULL);
}

stance_result stance_target_cancel_knockback(stance_stage *stage, stance_target target) {
    return stn_submit_cancel(stage, target, STN_CUE_KNOCKBACK, NULL);
}

bool stance_target_goal(const stance_stage *stage, stance_target target, stance_vec3 *goal) {
    stn_target_ref ref = stn_stage_ask(stage, target);
    if (ref.group && !goal)
        (void)stn_stage_missing(stage, "the place for the goal");
    return ref.group && goal && stn_target_goal(ref, goal);
}
