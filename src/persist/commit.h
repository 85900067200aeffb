/* Replaces a stage's groups all at once, by staged groups that were made ready first. */
#ifndef STN_PERSIST_COMMIT_H
#define STN_PERSIST_COMMIT_H

#include "stage/world/stage.h"

/* Gives the group an empty staged group of `chart`. */
stance_result stn_group_open_staged(stn_group *group, stance_chart *chart);
/* The last step that can fail: it readies the staged groups, and notes who is in each group that
 * is `changing`. */
stance_result stn_commit_prepare(stance_stage *stage);
void stn_commit_abandon(stance_stage *stage);
/* Puts the staged groups in place. */
void stn_commit_apply(stance_stage *stage);
/* Tells observers who came and went, and that the stage has been restored. */
void stn_commit_announce(stance_stage *stage, stn_identity_match match);

#endif
