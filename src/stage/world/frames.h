/* Between a target's own space and the world. */
#ifndef STN_STAGE_WORLD_FRAMES_H
#define STN_STAGE_WORLD_FRAMES_H

#include "stage/world/place.h"

/* Both work in place. */
void stn_point_to_world(stn_target_ref ref, double point[3]);
void stn_point_from_world(stn_target_ref ref, double point[3]);

#endif
