/* The orders in which the kernels go down a rig's tree. */
#ifndef STN_ANIM_RIG_LINKS_H
#define STN_ANIM_RIG_LINKS_H

#include "anim/rig/rig.h"

/* Fills in the links, the depth and the walk. A cycle is a fault. */
stance_result stn_rig_link(stance_rig *rig);

/* Turns each joint's local matrix into its model-space one, in place. */
void stn_rig_descend(const stance_rig *rig, stance_matrix *matrices);
/* Model-space matrices at rest, one for each joint. */
void stn_rig_rest_matrices(const stance_rig *rig, stance_matrix *matrices);

#endif
