/* What goals need to know of a rig: which joints they are for, and how those lie at rest. */
#ifndef STN_ANIM_PLAYBACK_GOAL_JOINTS_H
#define STN_ANIM_PLAYBACK_GOAL_JOINTS_H

#include "anim/playback/extras.h"
#include "anim/rig/branch.h"

/* The joint for a goal of this kind. A look with no name is for the head. */
stance_result stn_find_goal_joint(const stance_rig *rig, stn_goal_kind kind, const char *name,
                                  int *joint);
/* With no names, the feet are found by their usual ones. `joints` has room for STANCE_MAX_FEET. */
stance_result stn_find_feet(const stance_rig *rig, const char *const *names, int *count,
                            int *joints);

/* At rest, or 0 for a rig with no head. */
float stn_head_height(const stance_rig *rig);

/* Works out the goals' `rest` and `depth`, and the pelvis. STANCE_TOO_LARGE unless the goals'
 * joints and all above them fit in a branch. */
stance_result stn_goals_fit(const stance_rig *rig, stn_anim_extras *extras);

#endif
