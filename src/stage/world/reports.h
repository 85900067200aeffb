/* Tells the stage's hooks and observers what has happened. */
#ifndef STN_STAGE_WORLD_REPORTS_H
#define STN_STAGE_WORLD_REPORTS_H

#include "stage/world/stage.h"

/* These fill in the tick, and the second the target too. */
void stn_stage_report(stance_stage *stage, stance_report report);
void stn_target_report(stn_target_ref ref, stance_report report);
/* Has the group's store pass its notices on, if the stage has observers. */
bool stn_group_listen(stn_group *group);

#endif
