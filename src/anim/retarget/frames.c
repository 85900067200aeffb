#include "anim/retarget/frames.h"

#include "anim/rig/clip_sample.h"

stn_joint_frame *stn_frames_take(const stance_rig *rig, stn_clip_scratch *scratch) {
    return stn_clip_scratch_take(scratch, (size_t)rig->joint_count, sizeof(stn_joint_frame));
}

static stn_joint_frame pose_joint_frame(const stance_rig *rig, const stn_clip *clip, double time,
                                        int joint, const stn_joint_frame *parent) {
    stn_quad local[STN_CHANNELS];
    for (int kind = 0; kind < STN_CHANNELS; kind++)
        local[kind] = stn_clip_sample_joint(rig, clip, time, joint, (stance_track_kind)kind);
    stn_dvec offset =
        stn_dvec_scale(parent->scale, stn_dvec_read(local[STANCE_TRACK_TRANSLATION].v));
    stn_dquat rotation = stn_dquat_unit(stn_dquat_read(local[STANCE_TRACK_ROTATION].v));
    return (stn_joint_frame){
        stn_dvec_add(parent->position, stn_dquat_turn(parent->rotation, offset)),
        stn_dquat_product(parent->rotation, rotation),
        stn_dvec_scale(parent->scale, stn_dvec_read(local[STANCE_TRACK_SCALE].v))};
}

void stn_frames_pose(const stance_rig *rig, int clip, double time, stn_dquat turn,
                     stn_joint_frame *frames) {
    const stn_clip *keys = &rig->clips[clip];
    stn_joint_frame top = stn_frame_turned(turn);
    time = stn_clip_clamp_time(keys, time);
    for (int joint = 0; joint < rig->joint_count; joint++)
        if (rig->joints[joint].parent < 0)
            frames[joint] = pose_joint_frame(rig, keys, time, joint, &top);
    for (int i = 0; i < rig->link_count; i++) {
        stn_joint_link link = rig->links[i];
        frames[link.joint] = pose_joint_frame(rig, keys, time, link.joint, &frames[link.parent]);
    }
}

static double undo_frame_scale(double value, double scale) {
    return scale != 0 ? value / scale : 0;
}

stn_dvec stn_frame_local_offset(const stn_joint_frame *frame, stn_dvec offset) {
    stn_dvec local = stn_dquat_turn(stn_dquat_inverse(frame->rotation), offset);
    return (stn_dvec){undo_frame_scale(local.x, frame->scale.x),
                      undo_frame_scale(local.y, frame->scale.y),
                      undo_frame_scale(local.z, frame->scale.z)};
}

bool stn_joint_is_within(const stance_rig *rig, int joint, int top) {
    while (joint >= 0 && joint != top)
        joint = rig->joints[joint].parent;
    return joint >= 0;
}

/* Each walk goes on from the other's start when it runs out, so both cover the same distance. */
int stn_joints_fork(const stance_rig *rig, int a, int b) {
    if (a < 0 || b < 0)
        return -1;
    int first = a;
    int second = b;
    while (first != second) {
        first = first < 0 ? b : rig->joints[first].parent;
        second = second < 0 ? a : rig->joints[second].parent;
    }
    return first;
}
