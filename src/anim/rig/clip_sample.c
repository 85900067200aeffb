#include "anim/pose/kernel.h"

#include <string.h>

void stn_part_pose_fill_scales(stn_part_pose *pose, int joint_count) {
    for (int i = 0; !pose->scaled && i < stn_whole_vectors(joint_count); i++)
        pose->channels[STANCE_TRACK_SCALE][i] = (stn_quad){{1, 1, 1, 0}};
    pose->scaled = true;
}

/* The fourth number belongs to the next track, and nothing looks at it. */
static stn_quad sample_clip_vector(const stn_clip_part *part, stn_key_span keys, int track) {
    const float *column = part->vectors + 3 * (size_t)track;
    size_t row = 3 * (size_t)part->vector_count;
    stn_quad from, to;
    memcpy(&from, column + (size_t)keys.key * row, sizeof from);
    memcpy(&to, column + (size_t)keys.next * row, sizeof to);
    return stn_quad_weigh(from, 1.0F - (float)keys.fraction, to, (float)keys.fraction);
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
            sample_clip_vector(tracks, keys, i);
    for (int i = 0; i < tracks->loose_count; i++) {
        const stance_track_desc *track = &tracks->loose[i];
        pose->channels[track->kind][track->joint % STN_PART_JOINTS] = stn_track_sample(track, time);
    }
}

static int find_rotation_track(const stn_rotation_rows *rows, int joint) {
    const uint8_t *found = rows->count ? memchr(rows->joints, joint, (size_t)rows->count) : NULL;
    return found ? (int)(found - rows->joints) : -1;
}

stn_quad stn_clip_sample_joint(const stance_rig *rig, const stn_clip *clip, double time, int joint,
                               stance_track_kind kind) {
    if (!clip->parts || !rig->moves[joint] ||
        (kind == STANCE_TRACK_TRANSLATION && !rig->shifts[joint]))
        return rig->rest[kind][joint];
    const stn_clip_part *part = &clip->parts[joint / STN_PART_JOINTS];
    if (kind == STANCE_TRACK_SCALE && !part->scaled)
        return rig->rest[kind][joint];

    int within = joint % STN_PART_JOINTS;
    for (int precise = 0; kind == STANCE_TRACK_ROTATION && precise < 2; precise++) {
        int track = find_rotation_track(precise ? &part->precise : &part->packed, within);
        if (track < 0)
            continue;
        stn_slerp slerp;
        stn_slerp_prepare(stn_clip_keys_at(clip, time), &slerp);
        return precise ? stn_sample_precise_track(&part->precise, &slerp, track)
                       : stn_sample_packed_track(&part->packed, &slerp, track);
    }
    for (int i = part->constant_count + part->vector_count - 1; i >= 0; i--) {
        if (part->slots[i] != (int)kind * STN_PART_STRIDE + within)
            continue;
        if (i < part->constant_count)
            return part->constants[i];
        return sample_clip_vector(part, stn_clip_keys_at(clip, time), i - part->constant_count);
    }
    for (int i = 0; i < part->loose_count; i++)
        if (part->loose[i].joint == joint && part->loose[i].kind == kind)
            return stn_track_sample(&part->loose[i], time);
    return rig->rest[kind][joint];
}
