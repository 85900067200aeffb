#include "anim/rig/clip_sample.h"

#include "anim/rig/rotation_keys.h"
#include "base/assert.h"

stn_quad stn_clip_sample_joint(const stance_rig *rig, const stn_clip *clip, double time, int joint,
                               stance_track_kind kind) {
    STN_ASSERT(joint >= 0 && joint < rig->joint_count && kind != STANCE_TRACK_MORPH);
    if (!clip->parts || !rig->moves[joint] ||
        (kind == STANCE_TRACK_TRANSLATION && !rig->shifts[joint]))
        return rig->rest[kind][joint];
    const stn_clip_part *part = &clip->parts[joint / STN_PART_JOINTS];
    if (kind == STANCE_TRACK_SCALE && !part->scaled)
        return rig->rest[kind][joint];

    int within = joint % STN_PART_JOINTS;
    for (int precise = 0; kind == STANCE_TRACK_ROTATION && precise < 2; precise++) {
        int track = stn_find_rotation_track(precise ? &part->precise : &part->packed, within);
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
        return stn_sample_vector_track(part, stn_clip_keys_at(clip, time),
                                       i - part->constant_count);
    }
    for (int i = 0; i < part->loose_count; i++)
        if (part->loose[i].joint == joint && part->loose[i].kind == kind)
            return stn_track_sample(&part->loose[i], time);
    return rig->rest[kind][joint];
}
