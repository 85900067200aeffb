#include "anim/retarget/key_times.h"

#include "anim/rig/clip_timeline.h"

enum { LEAST_KEYS_A_SECOND = 30, MOST_KEYS_IN_A_SPAN = 32 };
#define MOST_TURN_IN_A_SPAN 0.2 /* radians */

static float *list_own_times(const stn_unpacked_clip *unpacked, float length,
                             stn_clip_scratch *scratch, size_t *count) {
    size_t most = (size_t)unpacked->key_count + 2;
    for (int i = 0; i < unpacked->track_count; i++)
        if (unpacked->planned[i].form == STN_FORM_LOOSE)
            most += 2 * (size_t)unpacked->tracks[i].key_count;
    float *times = stn_clip_scratch_take(scratch, most, sizeof *times);
    if (!times)
        return NULL;
    size_t used = 2;
    times[1] = length;
    for (int key = 0; key < unpacked->key_count; key++)
        times[used++] = unpacked->times[key];
    for (int i = 0; i < unpacked->track_count; i++) {
        const stance_track_desc *track = &unpacked->tracks[i];
        for (int key = 0; unpacked->planned[i].form == STN_FORM_LOOSE && key < track->key_count;
             key++) {
            times[used++] = track->times[key];
            if (track->interpolation == STANCE_INTERPOLATE_STEP)
                times[used++] = track->times[key] - 1e-4F;
        }
    }
    for (size_t i = 0; i < used; i++)
        if (times[i] < 0 || times[i] > length)
            times[i] = 0;
    *count = stn_sort_unique_times(times, used);
    return times;
}

static int count_span_pieces(const stn_physique *body, const stn_joint_frame *before,
                             const stn_joint_frame *after, double duration) {
    double least_cosine = 1;
    for (int bone = 0; bone < STANCE_HUMANOID_BONES; bone++) {
        int joint = body->bones.joints[bone];
        if (joint < 0 || stn_bone_left_twin(bone) >= STN_BONE_THUMB)
            continue;
        double cosine = fabs(stn_dquat_dot(before[joint].rotation, after[joint].rotation));
        least_cosine = cosine < least_cosine ? cosine : least_cosine;
    }
    double by_turn = duration > 0.002 ? 2 * stn_acos(least_cosine) / MOST_TURN_IN_A_SPAN : 0;
    double by_time = duration * LEAST_KEYS_A_SECOND - 0.3;
    double pieces = ceil(by_turn > by_time ? by_turn : by_time);
    if (pieces > MOST_KEYS_IN_A_SPAN)
        return MOST_KEYS_IN_A_SPAN;
    return pieces > 1 ? (int)pieces : 1;
}

const float *stn_retarget_times(const stn_physique *body, int clip,
                                const stn_unpacked_clip *unpacked, stn_clip_scratch *scratch,
                                int *count) {
    size_t own_count = 0;
    const float *own =
        list_own_times(unpacked, (float)body->rig->clips[clip].length, scratch, &own_count);
    uint8_t *pieces = stn_clip_scratch_take(scratch, own_count, 1);
    stn_joint_frame *poses[2] = {stn_frames_take(body->rig, scratch),
                                 stn_frames_take(body->rig, scratch)};
    if (!own || !pieces || !poses[0] || !poses[1])
        return NULL;
    size_t total = 1;
    for (size_t i = 0; i < own_count; i++) {
        stn_frames_pose(body->rig, clip, own[i], STN_DQUAT_IDENTITY, poses[i % 2]);
        if (i > 0)
            pieces[i] = (uint8_t)count_span_pieces(body, poses[0], poses[1], own[i] - own[i - 1]);
        total += pieces[i];
    }
    float *times = stn_clip_scratch_take(scratch, total, sizeof *times);
    if (!times)
        return NULL;
    total = 1;
    for (size_t i = 1; i < own_count; i++)
        for (int left = pieces[i] - 1; left >= 0; left--)
            times[total++] = (float)(own[i] - ((double)own[i] - own[i - 1]) * left / pieces[i]);
    *count = (int)stn_sort_unique_times(times, total);
    return times;
}
