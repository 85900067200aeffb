#include "anim/kernel.h"

#include <string.h>

void stn_part_pose_fill_scales(stn_part_pose *pose, int joint_count) {
    for (int i = 0; !pose->scaled && i < stn_whole_vectors(joint_count); i++)
        pose->channels[STANCE_TRACK_SCALE][i] = (stn_quad){{1, 1, 1, 0}};
    pose->scaled = true;
}

/* The fourth number belongs to the next track, and nothing looks at it. */
static stn_quad sample_clip_vector(const stn_clip_part *part, const stn_slerp *slerp, int track) {
    const float *column = part->vectors + 3 * (size_t)track;
    size_t row = 3 * (size_t)part->vector_count;
    stn_quad from, to;
    memcpy(&from, column + (size_t)slerp->key * row, sizeof from);
    memcpy(&to, column + (size_t)slerp->next * row, sizeof to);
    return stn_quad_weigh(from, slerp->terms[0][0], to, slerp->terms[0][1]);
}

void stn_clip_sample(const stn_pose_kernel *kernel, const stance_rig *rig, const stn_clip *clip,
                     double time, int part, stn_part_pose *pose) {
    static const stn_clip_part still = {0};
    const stn_clip_part *tracks = clip->parts ? &clip->parts[part] : &still;
    /* First, so that the copying hides the wait for it. */
    stn_slerp slerp = stn_slerp_prepare(
        clip->key_count ? stn_find_keys(clip->times, clip->key_count, time) : (stn_key_span){0});

    pose->scaled = rig->scaled || tracks->scaled;
    size_t first = (size_t)part * STN_PART_JOINTS;
    for (int kind = 0; kind < STANCE_TRACK_SCALE + pose->scaled; kind++)
        kernel->copy(pose->channels[kind], rig->rest[kind] + first, stn_rig_part_size(rig, part));
    for (int i = 0, count = tracks->constant_count; i < count; i++)
        pose->slots[tracks->slots[i]] = tracks->constants[i];

    if (tracks->packed.count)
        kernel->sample_packed(&tracks->packed, &slerp, pose->channels[STANCE_TRACK_ROTATION]);
    if (tracks->precise.count)
        kernel->sample_precise(&tracks->precise, &slerp, pose->channels[STANCE_TRACK_ROTATION]);
    for (int i = 0; i < tracks->vector_count; i++)
        pose->slots[tracks->slots[tracks->constant_count + i]] =
            sample_clip_vector(tracks, &slerp, i);
    for (int i = 0; i < tracks->loose_count; i++) {
        const stance_track_desc *track = &tracks->loose[i];
        pose->channels[track->kind][track->joint % STN_PART_JOINTS] = stn_track_sample(track, time);
    }
}

static int find_rotation_track(const stn_rotation_rows *rows, int joint) {
    const uint8_t *found = rows->count ? memchr(rows->joints, joint, (size_t)rows->count) : NULL;
    return found ? (int)(found - rows->joints) : -1;
}

static stn_slerp clip_slerp_at(const stn_clip *clip, double time) {
    return stn_slerp_prepare(stn_find_keys(clip->times, clip->key_count, time));
}

stn_quad stn_clip_sample_joint(const stance_rig *rig, const stn_clip *clip, double time, int joint,
                               stance_track_kind kind) {
    if (!clip->parts || (kind == STANCE_TRACK_TRANSLATION && !rig->shifts[joint]))
        return rig->rest[kind][joint];
    const stn_clip_part *part = &clip->parts[joint / STN_PART_JOINTS];
    if (kind == STANCE_TRACK_SCALE && !part->scaled)
        return rig->rest[kind][joint];

    int within = joint % STN_PART_JOINTS;
    for (int precise = 0; kind == STANCE_TRACK_ROTATION && precise < 2; precise++) {
        int track = find_rotation_track(precise ? &part->precise : &part->packed, within);
        if (track < 0)
            continue;
        stn_slerp slerp = clip_slerp_at(clip, time);
        return precise ? stn_sample_precise_track(&part->precise, &slerp, track)
                       : stn_sample_packed_track(&part->packed, &slerp, track);
    }
    for (int i = part->constant_count + part->vector_count - 1; i >= 0; i--) {
        if (part->slots[i] != (int)kind * STN_PART_STRIDE + within)
            continue;
        if (i < part->constant_count)
            return part->constants[i];
        stn_slerp slerp = clip_slerp_at(clip, time);
        return sample_clip_vector(part, &slerp, i - part->constant_count);
    }
    for (int i = 0; i < part->loose_count; i++)
        if (part->loose[i].joint == joint && part->loose[i].kind == kind)
            return stn_track_sample(&part->loose[i], time);
    return rig->rest[kind][joint];
}
