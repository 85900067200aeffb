#include "anim/pose/joints.h"

#include "anim/pose/blend.h"
#include "anim/pose/branch.h"

/* `above` is the matrix of the parent of a branch that was cut short, or NULL. */
static void branch_matrices(const stn_recipe *recipe, const stn_branch *branch,
                            const stance_matrix *above, stance_matrix *matrices) {
    stn_part_pose pose;
    stn_blend_joints(recipe, branch->joints, branch->count, &pose);
    recipe->kernel->local_matrices(&pose, branch->count, matrices);
    for (int i = 0; i < branch->count; i++) {
        const stance_matrix *parent =
            branch->parents[i] < 0 ? above : &matrices[branch->parents[i]];
        if (parent)
            matrices[i] = stn_matrix_product(parent, &matrices[i]);
    }
}

/* For a joint with more ancestors than a branch holds. */
static STN_NOINLINE stance_matrix deep_joint_matrix(const stn_recipe *recipe, int joint) {
    stance_matrix matrices[STN_PART_JOINTS];
    stance_matrix reached = {0};
    int lowest_done = -1;
    while (lowest_done != joint) {
        stn_branch branch;
        stn_branch_below(recipe->rig, lowest_done, joint, &branch);
        branch_matrices(recipe, &branch, lowest_done < 0 ? NULL : &reached, matrices);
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
        branch.count = 0;
        size_t end = done;
        while (end < count && stn_branch_add(recipe.rig, &branch, joints[end]) >= 0)
            end++;
        if (end == done) {
            model[done] = deep_joint_matrix(&recipe, joints[done]);
            done++;
            continue;
        }
        stance_matrix matrices[STN_PART_JOINTS];
        branch_matrices(&recipe, &branch, NULL, matrices);
        for (; done < end; done++)
            model[done] = matrices[stn_branch_find(&branch, joints[done])];
    }
}
