/* A sphere that holds all of a target's hurtboxes, found without sampling its pose.
 *
 * The anchor is the lowest joint above all the hurtboxes whose ancestors never turn, such as the
 * hips. A mix of clips puts it between where they each do, and however the joints below it turn,
 * they cannot be further from it than their bones are long. */
#ifndef STN_STAGE_STRIKES_REACH_H
#define STN_STAGE_STRIKES_REACH_H

#include "anim/rig/blend_space.h"
#include "stage/strikes/placing.h"

typedef struct stn_hurt_bounds {
    uint32_t hurtbox_count; /* of the chart, like the rig's clips, when it was made */
    int clip_count;
    stn_reach from_anchor;
    float strays[]; /* by clip: how far the anchor gets from that height above the origin */
} stn_hurt_bounds;

/* Brings the group's bounds and its targets' reaches up to date, and gives the longest radius of
 * those. It looks only at the animators whose clips have changed. False when out of memory. */
bool stn_group_measure_reach(stn_group *group, float *longest);
/* For a target with no animator, and for hurtboxes on no joint. */
stn_reach stn_chart_plain_reach(const stance_chart *chart);

/* In a group that has been measured. NULL for a target with no animator. */
static inline const stn_reach *stn_target_reach(stn_target_ref ref) {
    const stn_reach *reaches = ref.group->parts.reaches;
    return reaches && (stn_target_turns(ref)->measured & stn_turn_bit(ref.row)) ? &reaches[ref.row]
                                                                                : NULL;
}

#endif
