#include "anim/pose/joints.h"

#include "anim/pose/blend.h"
#include "anim/pose/modify.h"

/* A vector kernel samples about this many joints in the time that one takes by itself. */
enum { JOINTS_FOR_THE_PRICE_OF_ONE = 12 };

static STN_NOINLINE void pick_branch_from_part(const stn_recipe *recipe, const stn_branch *branch,
                                               stn_part_pose *pose) {
    const stance_rig *rig = recipe->rig;
    int root = recipe->setup->root.joint;
    stn_part_pose whole;
    stn_blend_part(recipe, 0, root < 0 || rig->shifts[root], &whole);
    pose->scaled = whole.scaled;
    for (int i = 0; i < branch->count; i++) {
        int joint = branch->joints[i];
        bool shifts = rig->shifts[joint] || joint == root;
        pose->channels[STANCE_TRACK_TRANSLATION][i] =
            (shifts ? whole.channels[STANCE_TRACK_TRANSLATION]
                    : rig->rest[STANCE_TRACK_TRANSLATION])[joint];
        pose->channels[STANCE_TRACK_ROTATION][i] = whole.channels[STANCE_TRACK_ROTATION][joint];
        if (whole.scaled)
            pose->channels[STANCE_TRACK_SCALE][i] = whole.channels[STANCE_TRACK_SCALE][joint];
    }
    stn_part_pose_pad(pose, branch->count);
}

/* `above` is the matrix of the parent of a branch that was cut short, or NULL. */
static void branch_matrices(const stn_recipe *recipe, const stn_branch *branch,
                            const stance_matrix *above, bool has_goal_joints,
                            stance_matrix *matrices) {
    stn_part_pose pose;
    int count = recipe->rig->joint_count;
    if (count <= STN_PART_JOINTS && count < branch->count * JOINTS_FOR_THE_PRICE_OF_ONE &&
        recipe->kernel->width > 0 && !(recipe->extras && recipe->extras->inertia_count))
        pick_branch_from_part(recipe, branch, &pose);
    else
        stn_blend_joints(recipe, branch->joints, branch->count, &pose);
    if (has_goal_joints && stn_recipe_has_goals(recipe))
        stn_modify(
            &(stn_modified){.recipes = recipe, .poses = &pose, .count = 1, .branch = branch});
    recipe->kernel->local_matrices(&pose, branch->count, matrices);
    for (int i = 0; i < branch->count; i++) {
        const stance_matrix *parent =
            branch->parents[i] < 0 ? above : &matrices[branch->parents[i]];
        if (parent)
            matrices[i] = stn_matrix_product(parent, &matrices[i]);
    }
}

/* For a joint that does not fit in a branch with all above it. It goes down a piece at a time,
 * from the lowest joint above it that goals can change. */
static STN_NOINLINE stance_matrix deep_joint_matrix(const stn_recipe *recipe, int joint) {
    stance_matrix matrices[STN_PART_JOINTS];
    stn_branch branch;
    stn_branch_of_goals(recipe, false, &branch);
    int lowest_done = joint;
    while (lowest_done >= 0 && stn_branch_find(&branch, lowest_done) < 0)
        lowest_done = recipe->rig->joints[lowest_done].parent;
    stance_matrix reached = {0};
    if (lowest_done >= 0) {
        branch_matrices(recipe, &branch, NULL, true, matrices);
        reached = matrices[stn_branch_find(&branch, lowest_done)];
    }
    while (lowest_done != joint) {
        stn_branch_below(recipe->rig, lowest_done, joint, &branch);
        branch_matrices(recipe, &branch, lowest_done < 0 ? NULL : &reached, false, matrices);
        reached = matrices[branch.count - 1];
        lowest_done = branch.joints[branch.count - 1];
    }
    return reached;
}

void stn_animator_joints(const stance_animator *animator, double fraction, const int *joints,
                         size_t count, stance_matrix *model) {
    stn_recipe recipe;
    stn_recipe_of_animator(animator, stn_pose_kernel_choose(STANCE_SIMD_BEST), fraction, &recipe);
    for (size_t done = 0; done < count;) {
        stn_branch branch;
        stn_branch_of_goals(&recipe, false, &branch);
        size_t end = done;
        while (end < count && stn_branch_add(recipe.rig, &branch, joints[end]) >= 0)
            end++;
        if (end == done) {
            model[done] = deep_joint_matrix(&recipe, joints[done]);
            done++;
            continue;
        }
        stance_matrix matrices[STN_PART_JOINTS];
        branch_matrices(&recipe, &branch, NULL, true, matrices);
        for (; done < end; done++)
            model[done] = matrices[stn_branch_find(&branch, joints[done])];
    }
}
