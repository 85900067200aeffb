/* Sampling one clip for all the joints of one part of a rig, or for a list of joints. */
#ifndef STN_ANIM_POSE_SAMPLE_PART_H
#define STN_ANIM_POSE_SAMPLE_PART_H

#include "anim/rig/clip.h"

/* What to sample. The translations outside `translated` must be at rest, and are left unwritten. */
typedef struct {
    const struct stn_pose_kernel *kernel;
    const stance_rig *rig;
    int part, joint_count;
    stn_joint_range translated;
    const uint16_t *joints; /* in place of a part, these joints of any parts, one after another */
} stn_sampler;

void stn_clip_sample(const stn_sampler *sampler, const stn_clip *clip, double time,
                     stn_key_span keys, stn_part_pose *pose);

/* A mask of the whole rig, as the sampler's joints see it. `room` holds a part. */
static inline const float *stn_sampler_mask(const stn_sampler *sampler, const float *mask,
                                            float *room) {
    if (!sampler->joints)
        return mask + (size_t)sampler->part * STN_PART_JOINTS;
    for (int i = 0; i < stn_whole_vectors(sampler->joint_count); i++)
        room[i] = i < sampler->joint_count ? mask[sampler->joints[i]] : 0;
    return room;
}

void stn_part_pose_read(stn_part_pose *pose, const stance_transform *local, int joint_count);

/* Makes the joints past the count safe for a kernel to touch. */
void stn_part_pose_pad(stn_part_pose *pose, int joint_count);

/* Writes the scales of a pose that has none. */
void stn_part_pose_fill_scales(stn_part_pose *pose, int joint_count);

#endif
