/* Finding which joint each bone of a humanoid is. The user's map comes first, then the names, and
 * the tree fills in the rest. */
#ifndef STN_ANIM_RETARGET_HUMANOID_H
#define STN_ANIM_RETARGET_HUMANOID_H

#include "anim/retarget/bones.h"
#include "anim/retarget/survey.h"

/* STANCE_UNSUPPORTED, naming the bones, unless it finds the hips and four whole limbs. */
stance_result stn_humanoid_find(const stn_survey *survey, stance_humanoid *humanoid);

#endif
