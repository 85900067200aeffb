/* A sphere that holds all of a target's hurtboxes, found without sampling its pose.
 *
 * The anchor is the lowest joint above all the hurtboxes whose ancestors never turn, such as the
 * hips. A mix of clips puts it between where they each do, and however the joints below it turn,
 * they cannot be further from it than their bones are long. */
#ifndef STN_STAGE_STRIKES_REACH_H
#define STN_STAGE_STRIKES_REACH_H

#include "anim/rig/blend_space.h"
#include "stage/strikes/placing.h"

#define STN_REACH_WITH_EXTRAS 1.5F

/* About a point straight above the target's position. */
typedef struct {
    float height, radius;
} stn_reach;

typedef struct stn_hurt_bounds {
    uint32_t hurtbox_count; /* of the chart, like the rig's clips, when it was made */
    int clip_count;
    stn_reach from_anchor;
    float furthest; /* of the strays */
    float strays[]; /* by clip: how far the anchor gets from that height above the origin */
} stn_hurt_bounds;

/* Brings the group's bounds up to date with its chart and its rigs. False when out of memory. */
bool stn_group_measure_reach(stn_group *group);
/* The largest radius that stn_target_reach can give in a measured group, without goals or inertia.
 */
float stn_group_longest_reach(const stn_group *group);
/* For a target with no animator, and for hurtboxes on no joint. */
stn_reach stn_chart_plain_reach(const stance_chart *chart);

static inline float stn_stray_of_layer(const stance_rig *rig, const stn_hurt_bounds *bounds,
                                       const stn_layer_state *layer) {
    float stray = bounds->strays[layer->lead.clip];
    for (int i = 0; i < layer->fading_count; i++) {
        float other = bounds->strays[layer->fading[i].clip];
        stray = other > stray ? other : stray;
    }
    const stn_blend_space *space = rig->clips[layer->lead.clip].space;
    for (int i = 0; space && i < space->point_count; i++)
        stray = fmaxf(stray, bounds->strays[space->clips[i]]);
    return stray;
}

/* For a target with an animator, in a group that has been measured. An additive layer moves the
 * anchor by the difference of two poses. Planted feet and an inertial fade move it too. */
static inline stn_reach stn_target_reach(stn_target_ref ref) {
    const stance_animator *animator = stn_target_animator(ref);
    const stn_anim_setup *setup = animator->setup;
    const stn_hurt_bounds *bounds = stn_target_rig_binding(ref)->hurt_bounds;
    stn_reach reach = bounds->from_anchor;
    for (int number = 0; number < setup->layer_count; number++) {
        const stn_layer_setup *layer = &setup->layers[number];
        float stray = stn_stray_of_layer(setup->rig, bounds, &animator->state->layers[number]);
        reach.radius += layer->additive ? 2 * stray + bounds->strays[layer->reference] : stray;
    }
    reach.radius *= animator->state->has_extras ? STN_REACH_WITH_EXTRAS : 1;
    return reach;
}

#endif
