#include "anim/pose/sample_part.h"

#include "anim/pose/kernel.h"
#include "anim/rig/clip_sample.h"

void stn_part_pose_pad(stn_part_pose *pose, int joint_count) {
    for (int i = joint_count; i < stn_whole_vectors(joint_count); i++)
        for (int kind = 0; kind < STN_CHANNELS; kind++)
            pose->channels[kind][i] = (stn_quad){{0, 0, 0, 1}};
}

void stn_part_pose_read(stn_part_pose *pose, const stance_transform *local, int joint_count) {
    for (int i = 0; i < joint_count; i++) {
        const stance_transform *own = &local[i];
        pose->channels[STANCE_TRACK_TRANSLATION][i] =
            (stn_quad){{own->translation.x, own->translation.y, own->translation.z, 0}};
        pose->channels[STANCE_TRACK_ROTATION][i] =
            (stn_quad){{own->rotation.x, own->rotation.y, own->rotation.z, own->rotation.w}};
        pose->channels[STANCE_TRACK_SCALE][i] =
            (stn_quad){{own->scale.x, own->scale.y, own->scale.z, 0}};
    }
    pose->scaled = true;
    stn_part_pose_pad(pose, joint_count);
}

void stn_part_pose_fill_scales(stn_part_pose *pose, int joint_count) {
    for (int i = 0; !pose->scaled && i < stn_whole_vectors(joint_count); i++)
        pose->channels[STANCE_TRACK_SCALE][i] = (stn_quad){{1, 1, 1, 0}};
    pose->scaled = true;
}

static bool sample_listed_rotation(const stn_clip_part *tracks, const stn_slerp *slerp, int within,
                                   stn_quad *rotation) {
    int track = stn_find_rotation_track(&tracks->packed, within);
    if (track >= 0) {
        *rotation = stn_sample_packed_track(&tracks->packed, slerp, track);
        return true;
    }
    track = stn_find_rotation_track(&tracks->precise, within);
    if (track >= 0)
        *rotation = stn_sample_precise_track(&tracks->precise, slerp, track);
    return track >= 0;
}

static STN_NOINLINE void sample_listed_joints(const stn_sampler *sampler, const stn_clip *clip,
                                              double time, stn_key_span keys, stn_part_pose *pose) {
    const stance_rig *rig = sampler->rig;
    stn_slerp slerp;
    stn_slerp_prepare(keys, &slerp);
    pose->scaled = rig->scaled;
    for (int part = 0; clip->parts && part < stn_rig_part_count(rig); part++)
        pose->scaled |= clip->parts[part].scaled;
    for (int i = 0; i < sampler->joint_count; i++) {
        int joint = sampler->joints[i];
        stn_quad *rotation = &pose->channels[STANCE_TRACK_ROTATION][i];
        if (!clip->parts || !sample_listed_rotation(&clip->parts[joint / STN_PART_JOINTS], &slerp,
                                                    joint % STN_PART_JOINTS, rotation))
            *rotation = stn_clip_sample_joint(rig, clip, time, joint, STANCE_TRACK_ROTATION);
        pose->channels[STANCE_TRACK_TRANSLATION][i] =
            rig->shifts[joint]
                ? stn_clip_sample_joint(rig, clip, time, joint, STANCE_TRACK_TRANSLATION)
                : rig->rest[STANCE_TRACK_TRANSLATION][joint];
        if (pose->scaled)
            pose->channels[STANCE_TRACK_SCALE][i] =
                stn_clip_sample_joint(rig, clip, time, joint, STANCE_TRACK_SCALE);
    }
    stn_part_pose_pad(pose, sampler->joint_count);
}

void stn_clip_sample(const stn_sampler *sampler, const stn_clip *clip, double time,
                     stn_key_span keys, stn_part_pose *pose) {
    static const stn_clip_part still = {0};
    if (sampler->joints) {
        sample_listed_joints(sampler, clip, time, keys, pose);
        return;
    }
    const stn_pose_kernel *kernel = sampler->kernel;
    const stance_rig *rig = sampler->rig;
    const stn_clip_part *tracks = clip->parts ? &clip->parts[sampler->part] : &still;
    stn_slerp slerp;
    stn_slerp_prepare(keys, &slerp);

    pose->scaled = rig->scaled || tracks->scaled;
    size_t first = (size_t)sampler->part * STN_PART_JOINTS;
    stn_joint_range moved = sampler->translated;
    kernel->copy(pose->channels[STANCE_TRACK_TRANSLATION] + moved.first,
                 rig->rest[STANCE_TRACK_TRANSLATION] + first + moved.first, moved.count);
    for (int kind = STANCE_TRACK_ROTATION; kind < STANCE_TRACK_SCALE + pose->scaled; kind++)
        kernel->copy(pose->channels[kind], rig->rest[kind] + first, sampler->joint_count);
    const uint16_t *slot = tracks->slots;
    const stn_quad *constants = tracks->constants;
    for (int i = 0, count = tracks->constant_count; i < count; i++)
        pose->slots[slot[i]] = constants[i];

    if (tracks->packed.count)
        kernel->sample_packed(&tracks->packed, &slerp, pose->channels[STANCE_TRACK_ROTATION]);
    if (tracks->precise.count)
        kernel->sample_precise(&tracks->precise, &slerp, pose->channels[STANCE_TRACK_ROTATION]);
    for (int i = 0; i < tracks->vector_count; i++)
        pose->slots[tracks->slots[tracks->constant_count + i]] =
            stn_sample_vector_track(tracks, keys, i);
    for (int i = 0; i < tracks->loose_count; i++) {
        const stance_track_desc *track = &tracks->loose[i];
        pose->channels[track->kind][track->joint % STN_PART_JOINTS] = stn_track_sample(track, time);
    }
}
