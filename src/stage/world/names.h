/* Finds a target by its name. The index is made on the first search, and is not simulation. */
#ifndef STN_STAGE_WORLD_NAMES_H
#define STN_STAGE_WORLD_NAMES_H

#include "stage/world/stage.h"

/* The first target of that name, or 0 with the last error set. */
stance_target stn_stage_find_name(stance_stage *stage, const char *name);
/* For a target that has just come, and one that is about to go. */
void stn_target_enter_name(stn_target_ref ref);
void stn_target_withdraw_name(stn_target_ref ref, stance_target target);

#endif
