/* A sphere that holds all of a target's hurtboxes, found without sampling its pose.
 *
 * The anchor is the lowest joint above all the hurtboxes whose ancestors never turn, such as the
 * hips. A mix of clips puts it between where they each do, and however the joints below it turn,
 * they cannot be further from it than their bones are long. */
#ifndef STN_STAGE_STRIKES_REACH_H
#define STN_STAGE_STRIKES_REACH_H

#include "stage/strikes/placing.h"

/* About a point straight above the target's position. */
typedef struct {
    float height, radius;
} stn_reach;

/* Brings the group's bounds up to date with its chart and its rigs. False when out of memory. */
bool stn_group_measure_reach(stn_group *group);
/* For a target with no animator, and for hurtboxes on no joint. */
stn_reach stn_chart_plain_reach(const stance_chart *chart);
/* For a target with an animator, in a group that has been measured. */
stn_reach stn_target_reach(stn_target_ref ref);

#endif
