/* The steps that every pose goes through, alone or in a batch:
 *
 *     sample -> blend -> modifiers -> model -> skinning
 *
 * The first three work on local transforms, on the stack. */
#ifndef STN_ANIM_POSE_PIPELINE_H
#define STN_ANIM_POSE_PIPELINE_H

#include "anim/pose/recipe.h"

enum { STN_STACK_MATRICES = 512 }; /* for skinning when the caller has no use for the model pose */

/* How many items one character takes in the skinning buffer. */
static inline size_t stn_pose_skin_size(const stance_rig *rig, const stance_pose *pose) {
    return pose->skinning ? (size_t)rig->skins[pose->skin].joint_count : 0;
}

/* Fills the share of the buffers that belongs to the character at `index`. */
void stn_pipeline_run(const stn_recipe *recipe, const stance_pose *all, size_t index);

/* Only the last two steps, from the caller's local transforms. */
void stn_pipeline_run_from_local(const stn_pose_kernel *kernel, const stance_rig *rig,
                                 const stance_pose *all, size_t index);

/* How many characters can go down the tree together, one in each lane of the kernel. */
static inline size_t stn_pipeline_width(const stn_pose_kernel *kernel, const stance_rig *rig,
                                        const stance_pose *all) {
    return kernel->width > 0 && stn_rig_part_count(rig) == 1 && all->model ? (size_t)kernel->width
                                                                           : 1;
}

/* The same bits for that many characters, from `first` on. */
void stn_pipeline_run_abreast(const stn_recipe *recipes, const stance_pose *all, size_t first);

#endif
