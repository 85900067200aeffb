#include "anim/pose/sample_part.h"

#include "anim/pose/kernel.h"
#include "anim/rig/clip_sample.h"

void stn_part_pose_fill_scales(stn_part_pose *pose, int joint_count) {
    for (int i = 0; !pose->scaled && i < stn_whole_vectors(joint_count); i++)
        pose->channels[STANCE_TRACK_SCALE][i] = (stn_quad){{1, 1, 1, 0}};
    pose->scaled = true;
}

void stn_clip_sample(const stn_sampler *sampler, const stn_clip *clip, double time,
                     stn_key_span keys, stn_part_pose *pose) {
    static const stn_clip_part still = {0};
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
