/* Sampling one clip for all the joints of one part of a rig. */
#ifndef STN_ANIM_POSE_SAMPLE_PART_H
#define STN_ANIM_POSE_SAMPLE_PART_H

#include "anim/rig/clip.h"

/* What to sample. The translations outside `translated` must be at rest, and are left unwritten. */
typedef struct {
    const struct stn_pose_kernel *kernel;
    const stance_rig *rig;
    int part, joint_count;
    stn_joint_range translated;
} stn_sampler;

void stn_clip_sample(const stn_sampler *sampler, const stn_clip *clip, double time,
                     stn_key_span keys, stn_part_pose *pose);

/* Writes the scales of a pose that has none. */
void stn_part_pose_fill_scales(stn_part_pose *pose, int joint_count);

#endif
