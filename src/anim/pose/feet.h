/* Planted feet. A clip is made for level ground at the character's own height. Each foot is moved
 * up or down by how far the real ground differs, so a foot that the clip lifts stays lifted. */
#ifndef STN_ANIM_POSE_FEET_H
#define STN_ANIM_POSE_FEET_H

#include "anim/pose/modify.h"

/* The group's first `count` goals are its feet. */
void stn_plant_group_feet(const stn_goal_group *group, int count);

#endif
