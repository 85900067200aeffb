#include "anim/pose/joints.h"

#include "anim/pose/blend.h"
#include "anim/pose/modify.h"

/* `above` is the matrix of the parent of a branch that was cut short, or NULL. */
static void branch_matrices(const stn_recipe *recipe, const stn_branch *branch,
                            const stance_matrix *above, bool has_goal_joints,
                            stance_matrix *matrices) {
    stn_part_pose pose;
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
