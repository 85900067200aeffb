/* Which targets touch, by their shapes or as the game says. */
#ifndef STN_STAGE_WORLD_CONTACT_H
#define STN_STAGE_WORLD_CONTACT_H

#include "stage/tick/command.h"

stance_result stn_stage_apply_contact(stance_stage *stage, const stn_command *contact);
/* Ends the contacts of targets that have gone. */
void stn_stage_prune_contacts(stance_stage *stage);
void stn_stage_find_overlaps(stance_stage *stage);

#endif
