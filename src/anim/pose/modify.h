/* The modifiers: planted feet, looks and reaches, in that order, on local transforms. */
#ifndef STN_ANIM_POSE_MODIFY_H
#define STN_ANIM_POSE_MODIFY_H

#include "anim/pose/recipe.h"
#include "anim/rig/branch.h"

/* One character, or as many as the kernel has lanes. */
typedef struct {
    const stn_recipe *recipes;
    stn_part_pose *poses; /* all have scales, or none has */
    int count;
    const stn_branch *branch;    /* the joints that the poses hold; NULL for all of the rig's */
    const bool *shifts;          /* the joints whose translations they hold; NULL for all */
    const stance_ground *ground; /* NULL leaves the feet alone */
    size_t first;                /* the index of the first character in its batch */
} stn_modified;

static inline bool stn_recipe_has_goals(const stn_recipe *recipe) {
    return recipe->extras && recipe->extras->goal_count > 0;
}

void stn_modify(const stn_modified *modified);

/* Starts a branch with the joints that the goals need, the feet only `with_feet`. */
void stn_branch_of_goals(const stn_recipe *recipe, bool with_feet, stn_branch *branch);

/* ---- For the modifiers ---- */

/* The characters that have the same goals as `model`, which are solved together. */
typedef struct {
    const stn_modified *all;
    const stn_anim_extras *model;
    unsigned lanes; /* a bit for each */
    int width;      /* a lone character fills every lane */
} stn_goal_group;

/* A joint and all above it, from the top. */
typedef struct {
    int count;
    uint8_t slots[STN_PART_JOINTS];
    const float *still[STN_PART_JOINTS];
} stn_joint_path;

void stn_find_joint_path(const stn_modified *modified, int joint, stn_joint_path *path);
/* Its joints from `first` up to `end`. */
stn_ik_chain stn_path_chain(const stn_modified *modified, const stn_joint_path *path, int first,
                            int end);
/* Their last one's model matrix in each lane. `above` is NULL for the top of the rig. */
void stn_locate_path(const stn_modified *modified, const stn_joint_path *path, int first, int end,
                     const stance_matrix *above, stance_matrix *out);
/* At the instant that is being sampled. */
stn_goal_place stn_goal_place_at(const stn_goal *goal, double back);

/* Gives a lone character's goal to every lane. */
static inline void stn_fill_idle_lanes(const stn_goal_group *group, stn_ik_goal *goals) {
    for (int lane = group->all->count; lane < group->width; lane++)
        goals[lane] = goals[0];
}

#endif
