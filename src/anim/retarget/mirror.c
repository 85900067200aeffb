#include "anim/retarget/mirror.h"

#include "anim/retarget/track_map.h"

#include <string.h>

static void pair_twin_joints(int *twins, int a, int b) {
    if (a >= 0 && b >= 0 && twins[a] == a && twins[b] == b) {
        twins[a] = b;
        twins[b] = a;
    }
}

/* Two joints are twins only if their parents are, or are one and the same. */
static void pair_joints_upward(const stance_rig *rig, int *twins, int a, int b) {
    for (; a != b && a >= 0 && b >= 0; a = rig->joints[a].parent, b = rig->joints[b].parent) {
        if (twins[a] != a || twins[b] != b)
            return;
        pair_twin_joints(twins, a, b);
    }
}

static int *find_twin_joints(const stance_rig *rig, const stn_physique *body,
                             stn_clip_scratch *scratch) {
    int *twins = stn_clip_scratch_take(scratch, (size_t)rig->joint_count, sizeof *twins);
    if (!twins)
        return NULL;
    for (int joint = 0; joint < rig->joint_count; joint++)
        twins[joint] = joint;
    for (int bone = STN_BONE_SHOULDER; body && !stn_bone_side(bone); bone++)
        pair_joints_upward(rig, twins, body->bones.joints[bone],
                           body->bones.joints[stn_bone_on(bone, 1)]);
    for (int joint = 0; joint < rig->joint_count; joint++) {
        const char *name = stn_name_mirrored(rig->joints[joint].name, scratch);
        if (!name)
            return NULL;
        if (name != rig->joints[joint].name)
            pair_twin_joints(twins, joint,
                             (int)stn_names_find(&rig->names, STN_JOINT_NAMES, name, strlen(name)) -
                                 1);
    }
    return twins;
}

/* Exporters number their joints: "LeftArm_09" and "RightArm_06". */
static bool pair_numbered_twins(const stance_rig *rig, int *twins, stn_clip_scratch *scratch) {
    stn_names stems = {0};
    bool sound = true;
    for (int i = 0; sound && i < rig->link_count; i++) {
        stn_joint_link link = rig->links[i];
        const char *name = rig->joints[link.joint].name;
        size_t size = strlen(name);
        while (size > 0 && name[size - 1] >= '0' && name[size - 1] <= '9')
            size--;
        const char *stem = stn_arena_copy(&scratch->arena, scratch->allocator, name, size);
        const char *other = stem ? stn_name_mirrored(stem, scratch) : NULL;
        sound = other != NULL;
        if (!sound || other == stem || twins[link.joint] != link.joint)
            continue;
        uint32_t twin = stn_names_find(&stems, (uint32_t)twins[link.parent], other, strlen(other));
        if (twin)
            pair_twin_joints(twins, link.joint, (int)twin - 1);
        else if (!stn_names_find(&stems, link.parent, stem, size))
            sound = stn_names_add(&stems, scratch->allocator, link.parent, stem, link.joint + 1U);
    }
    stn_names_release(&stems, scratch->allocator);
    return sound;
}

/* X, unless the twins lie along Z. */
static stn_dvec find_mirror_plane(const stance_rig *rig, const int *twins,
                                  const stn_joint_frame *rest) {
    double x_lead = 0;
    for (int joint = 0; joint < rig->joint_count; joint++) {
        stn_dvec gap = stn_dvec_minus(rest[joint].position, rest[twins[joint]].position);
        x_lead += fabs(gap.x) - fabs(gap.z);
    }
    return x_lead >= 0 ? (stn_dvec){1, 0, 0} : (stn_dvec){0, 0, 1};
}

/* From the reflected axes of `from` to those of its twin. Either may be -1, above the roots. */
static stn_dquat twin_axes(stn_dvec plane, const stn_joint_frame *rest, int from, int twin) {
    stn_track_map reflect = {plane, STN_DQUAT_IDENTITY, STN_DQUAT_IDENTITY, {0, 0, 0}};
    stn_dquat own = from >= 0 ? rest[from].rotation : STN_DQUAT_IDENTITY;
    return stn_dquat_product(stn_dquat_inverse(stn_map_rotation(&reflect, own)),
                             twin >= 0 ? rest[twin].rotation : STN_DQUAT_IDENTITY);
}

bool stn_mirror_tracks(const stance_rig *rig, const stn_physique *body, stn_unpacked_clip *clip,
                       stn_clip_scratch *scratch) {
    int *twins = find_twin_joints(rig, body, scratch);
    stn_joint_frame *rest = stn_frames_take(rig, scratch);
    if (!twins || !rest || !pair_numbered_twins(rig, twins, scratch))
        return false;
    stn_frames_pose(rig, 0, 0, STN_DQUAT_IDENTITY, rest);
    stn_dvec plane = find_mirror_plane(rig, twins, rest);
    const stn_quad *offsets = rig->rest[STANCE_TRACK_TRANSLATION];
    for (int i = 0; i < clip->track_count; i++) {
        stance_track_desc *track = &clip->tracks[i];
        int from = track->joint;
        int twin = twins[from];
        if (track->kind == STANCE_TRACK_MORPH)
            continue;
        stn_track_map map = {.plane = plane, .after = twin_axes(plane, rest, from, twin)};
        map.before = stn_dquat_inverse(
            twin_axes(plane, rest, rig->joints[from].parent, rig->joints[twin].parent));
        map.offset = stn_dvec_minus(stn_dvec_read(offsets[twin].v),
                                    stn_map_vector(&map, stn_dvec_read(offsets[from].v)));
        track->joint = twin;
        if (!stn_map_track(&map, track, scratch))
            return false;
    }
    return true;
}
