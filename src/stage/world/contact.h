/* Which targets touch, by their shapes or as the game says. */
#ifndef STN_STAGE_WORLD_CONTACT_H
#define STN_STAGE_WORLD_CONTACT_H

#include "stage/world/stage.h"

/* Begins or ends a contact that the game tells of. */
stance_result stn_stage_set_touch(stance_stage *stage, stance_target a, stance_target b,
                                  bool touching);
bool stn_stage_in_contact(const stance_stage *stage, stance_target a, stance_target b);
/* Ends the contacts of targets that have gone. */
void stn_stage_prune_contacts(stance_stage *stage);
void stn_stage_find_overlaps(stance_stage *stage);

#endif
