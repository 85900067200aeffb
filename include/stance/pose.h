/* Changing a pose: by hand, by looking and reaching, by planting its feet, or with a ragdoll's.
 * Nothing here allocates. */
#ifndef STANCE_POSE_H
#define STANCE_POSE_H

#include <stance/animator.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    STANCE_MAX_GOALS = 8, /* looks, reaches and planted feet of one character at once */
    STANCE_MAX_FEET = 4
};

/* ---- Joints and matrices. Any number of threads may call these at once. ---- */

/* Writes the model-space matrix of each of `joints`, with the same bits as stance_animator_sample
 * gives. Only those joints and their ancestors are worked out. */
STANCE_API stance_result stance_animator_sample_joints(const stance_animator *animator,
                                                       double fraction, const int *joints,
                                                       size_t count, stance_matrix *model);

/* Reads the pose's `local`, which you may have edited, and fills its `model` and `skinning`. The
 * buffers hold `characters` poses one after another. A rotation may have any length but zero. */
STANCE_API stance_result stance_pose_from_local(const stance_rig *rig, const stance_pose *pose,
                                                size_t characters);
/* The other way, for one character. A shear is lost. */
STANCE_API stance_result stance_pose_to_local(const stance_rig *rig, const stance_matrix *model,
                                              stance_transform *local);

/* ---- Goals. Each fades in from the next update and lasts until it is stopped. Call again to move
 * it. Points are in the character's own space. Goals are in snapshots. ---- */

typedef struct {
    stance_vec3 point;
    const char *joint; /* by default the one whose name ends in "head" */
    int chain;         /* how many joints share the turn, from that one up; 3 */
    /* How far it may turn from where its clips point it: 80 and 50 degrees, given in radians. */
    double max_yaw, max_pitch;
    double weight; /* 1 */
    double fade;   /* in and out; 0.25 s */
    bool no_fade;
    bool glide; /* the point is a new thing, so go to it over the fade */
} stance_look;

/* Turns the side of the joint that faces +Z at rest towards the point. */
STANCE_API stance_result stance_animator_look_at(stance_animator *animator,
                                                 const stance_look *look);

typedef struct {
    const char *joint; /* a hand or a foot; the elbow and shoulder, or knee and hip, bend */
    stance_vec3 point;
    stance_vec3 pole; /* the way that the elbow or knee should point; by default as in the clips */
    double softness;  /* the part of its length over which it eases into full stretch; 0.004 */
    double weight;    /* 1 */
    double fade;      /* in and out; 0.25 s */
    bool no_fade;
    bool glide;
} stance_reach;

STANCE_API stance_result stance_animator_reach(stance_animator *animator,
                                               const stance_reach *reach);

typedef struct {
    const char *joints[STANCE_MAX_FEET]; /* the ankles; by default those with the usual names */
    double max_step;                     /* metres up or down; half of the leg's length */
    double weight;                       /* 1 */
    double fade;                         /* in and out; 0.25 s */
    bool no_fade;
} stance_feet;

/* It shows only in a pose that is given a `ground`. `feet` may be NULL. */
STANCE_API stance_result stance_animator_plant_feet(stance_animator *animator,
                                                    const stance_feet *feet);

/* Each fades out. A joint of NULL means every one. */
STANCE_API stance_result stance_animator_stop_looking(stance_animator *animator, const char *joint);
STANCE_API stance_result stance_animator_stop_reaching(stance_animator *animator,
                                                       const char *joint);
STANCE_API stance_result stance_animator_stop_planting(stance_animator *animator);

typedef struct {
    const char *kind; /* "look", "reach" or "foot" */
    int joint;
    stance_vec3 point; /* in the character's own space; a foot has none */
    double weight;     /* as far as it has faded in */
} stance_goal_info;

/* Writes the goals, those that are fading out too, and returns how many there are. */
STANCE_API int stance_animator_goals(const stance_animator *animator, stance_goal_info *goals,
                                     int capacity);

/* ---- What is only drawn. Arrays have an item for each character of a batch. ---- */

typedef struct {
    float height;       /* in the world */
    stance_vec3 normal; /* of any length; it starts out as straight up */
} stance_ground_hit;

/* Finds the ground at a foot, which is in the world and may be under it. Returns false for none.
 * It is called on the threads that sample. */
typedef bool stance_ground_fn(stance_vec3 foot, size_t character, stance_ground_hit *hit,
                              void *data);

typedef struct {
    stance_vec3 position;
    float yaw;
} stance_placement;

/* Where a character's feet last found the ground. Start it as all zero. */
typedef struct {
    float feet[STANCE_MAX_FEET][3];
    uint32_t known;
} stance_footing;

typedef struct stance_ground {
    stance_ground_fn *find;
    void *data;
    const stance_placement
        *placements;          /* NULL for the origin, or on a stage for its targets' own */
    stance_footing *footings; /* with these, a foot takes a step smoothly; may be NULL */
    double seconds;           /* since they were last used */
} stance_ground;

/* A pose from elsewhere, such as a ragdoll's. It goes over everything else. */
typedef struct stance_outside_pose {
    const stance_transform *local; /* one for each joint of each character */
    const float *mask;             /* from 0 to 1 for each joint; NULL for all of them */
    const float *weights;          /* from 0 to 1; NULL for 1 */
    bool fades_out; /* it gives way as the base layer's newest clip fades in, such as a get-up */
} stance_outside_pose;

#ifdef __cplusplus
}
#endif

#endif
