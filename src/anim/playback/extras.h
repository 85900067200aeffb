/* The state that most animators never need: inertial fades, and goals to look at, reach or stand
 * on. Like the rest it is plain data, and all zero is none. A holder of many animators keeps it
 * apart, and only for those that may use it. */
#ifndef STN_ANIM_PLAYBACK_EXTRAS_H
#define STN_ANIM_PLAYBACK_EXTRAS_H

#include "anim/playback/state.h"
#include "anim/rig/quad.h"

enum { STN_MOST_INERTIAS = 4, STN_INERTIA_PLAYBACKS = 8 };

/* An inertial fade. The new clip takes over at once, and the gap between the two poses at that
 * instant dies away. The gap is not kept: sampling works it out again from what was playing. */
typedef struct {
    float age, length;
    float drift[4]; /* root motion a second that the old clips had over the new: x, y, z and yaw */
    uint8_t layer;
    uint8_t old_count, count; /* the old playbacks come first, and then the new */
    uint8_t unused;
    stn_fading_playback playbacks[STN_INERTIA_PLAYBACKS];
} stn_inertia;

/* They are solved in this order, so that a hand stays put as the body moves. */
typedef enum { STN_GOAL_FOOT, STN_GOAL_LOOK, STN_GOAL_REACH } stn_goal_kind;

typedef struct {
    stance_vec3 point;
    float weight;
} stn_goal_place;

typedef struct {
    stn_goal_place wanted, now, before; /* as for a layer's controls */
    float fade;
    float level;     /* how far it has faded in, from 0 to 1 */
    float strength;  /* the wanted weight, as far as it has glided */
    float glide;     /* seconds left for the point and the weight to get to what is wanted */
    float limits[2]; /* a look's yaw and pitch as the tangents of their halves, a reach's softness,
                      * or a foot's highest step */
    stance_vec3 pole;
    /* From the rest pose. For a look, ahead and up in the joint's frame. For a limb, the way that
     * its middle sticks out in the upper joint's frame, and then its end's height and its length.
     */
    stn_quad rest[2];
    uint16_t joint;
    uint8_t kind, chain, ending;
    uint8_t depth;               /* how many joints there are from the top down to it */
    uint8_t to_middle, to_upper; /* how far above it the two joints of a limb are that bend */
} stn_goal;

typedef struct stn_anim_extras {
    uint32_t inertia_count, goal_count;
    int32_t pelvis;                          /* the joint that planted feet hang from */
    stn_goal goals[STANCE_MAX_GOALS];        /* in the order of stn_goal_key */
    stn_inertia inertias[STN_MOST_INERTIAS]; /* oldest first */
} stn_anim_extras;

static inline uint32_t stn_goal_key(const stn_goal *goal) {
    return (uint32_t)goal->kind << 16 | goal->joint;
}

static inline bool stn_extras_are_in_use(const stn_anim_extras *extras) {
    return extras && (extras->inertia_count || extras->goal_count);
}

#endif
