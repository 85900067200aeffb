/* Goals: where a joint looks or reaches, or that a foot is planted, and how far that has faded in.
 * Playback only keeps them. Sampling solves them. */
#ifndef STN_ANIM_PLAYBACK_GOALS_H
#define STN_ANIM_PLAYBACK_GOALS_H

#include "anim/playback/animator.h"

#define STN_FURTHEST_GOAL 1e6
#define STN_DEFAULT_GOAL_FADE 0.25F
enum { STN_DEFAULT_LOOK_CHAIN = 3 };

/* A goal, with its defaults filled in and its numbers in range. */
typedef struct {
    stn_goal_kind kind;
    int joint;
    int chain; /* for a look; cut to the joints that there are */
    stn_goal_place place;
    float fade;
    float limits[2];
    stance_vec3 pole;
    bool glides; /* the point is a new thing, to which it goes over the fade */
} stn_goal_request;

/* A look's `limits` for its angles, and a reach's for its softness. Zero gives the default. */
void stn_look_limits(double yaw, double pitch, float limits[2]);
void stn_reach_limits(double softness, float limits[2]);

/* Begins the goal, or changes the one of that kind that the joint has. With no room for it, even
 * in place of one that is fading out, it is STANCE_TOO_LARGE. */
stance_result stn_animator_set_goal(const stance_animator *animator,
                                    const stn_goal_request *request);
/* After an update: this is where it should have been wanted. */
void stn_animator_correct_goal(const stance_animator *animator, stn_goal_kind kind, int joint,
                               stance_vec3 point);
/* Fades out that kind of goal on a joint, or with -1 on all. A negative `fade` is its own. */
void stn_animator_end_goals(const stance_animator *animator, stn_goal_kind kind, int joint,
                            float fade);

/* Puts it in its place in the order. There must be room. */
stn_goal *stn_extras_insert_goal(stn_anim_extras *extras, const stn_goal *goal);

void stn_goals_advance(const stance_rig *rig, stn_anim_extras *extras, double seconds);

#endif
