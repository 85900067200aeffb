#include "anim/retarget/match.h"

#include <string.h>

static bool index_bare_names(const stance_rig *rig, const stance_allocator *allocator,
                             stn_names *names) {
    for (int joint = 0; joint < rig->joint_count; joint++) {
        const char *bare = stn_joint_bare_name(rig->joints[joint].name);
        if (*bare && !stn_names_find(names, 0, bare, strlen(bare)) &&
            !stn_names_add(names, allocator, 0, bare, (uint32_t)joint + 1))
            return false;
    }
    return true;
}

static int find_matching_joint(const stance_rig *rig, const stn_names *bare_names,
                               const char *name) {
    const char *bare = stn_joint_bare_name(name);
    uint32_t found = stn_names_find_folded(&rig->names, STN_JOINT_NAMES, name, strlen(name));
    return (int)(found ? found : stn_names_find_folded(bare_names, 0, bare, strlen(bare))) - 1;
}

const int *stn_match_joints(const stance_rig *source, const stance_rig *rig,
                            stn_clip_scratch *scratch) {
    int *matches = stn_clip_scratch_take(scratch, (size_t)source->joint_count, sizeof *matches);
    bool *taken = stn_clip_scratch_take(scratch, (size_t)rig->joint_count, sizeof *taken);
    stn_names bare_names = {0};
    bool ready = matches && taken && index_bare_names(rig, scratch->allocator, &bare_names);
    /* Then joints with no name, or with one name among them, match as well. */
    bool same_tree = source->joint_count == rig->joint_count &&
                     source->clips[0].fingerprint == rig->clips[0].fingerprint;
    for (int joint = 0; ready && joint < source->joint_count; joint++) {
        int match =
            same_tree ? joint : find_matching_joint(rig, &bare_names, source->joints[joint].name);
        matches[joint] = match >= 0 && !taken[match] ? match : -1;
        if (match >= 0)
            taken[match] = true;
    }
    stn_names_release(&bare_names, scratch->allocator);
    return ready ? matches : NULL;
}

static stn_joint_frame reference_parent_frame(const stn_physique *body, int joint) {
    int parent = body->rig->joints[joint].parent;
    return parent >= 0 ? body->reference[parent] : stn_frame_turned(body->upright);
}

static bool joint_frames_agree(stn_joint_frame a, stn_joint_frame b, double slack) {
    return stn_dvec_distance(a.position, b.position) <= slack &&
           fabs(stn_dquat_dot(a.rotation, b.rotation)) > 1 - 1e-5 &&
           stn_dvec_distance(a.scale, b.scale) <= 2e-3 * stn_dvec_length(a.scale);
}

static bool has_matching_parent(const stn_physique *source, const stn_physique *target,
                                const int *matches, int joint) {
    int parent = source->rig->joints[joint].parent;
    return matches[joint] >= 0 && parent >= 0 && matches[parent] >= 0 &&
           matches[parent] == target->rig->joints[matches[joint]].parent;
}

/* Rotations at rest may differ, since a clip replaces them. Offsets that agree show that the two
 * have the same lengths and the same axes. */
static bool joint_offsets_agree(const stn_physique *source, const stn_physique *target, int joint,
                                int match, double slack) {
    stn_dvec gap =
        stn_dvec_minus(stn_dvec_read(source->rig->rest[STANCE_TRACK_TRANSLATION][joint].v),
                       stn_dvec_read(target->rig->rest[STANCE_TRACK_TRANSLATION][match].v));
    return stn_dvec_length(stn_dvec_scale(gap, reference_parent_frame(source, joint).scale)) <=
           slack;
}

bool stn_skeletons_agree(const stn_physique *source, const stn_physique *target,
                         const int *matches) {
    const stance_rig *rig = source->rig;
    double slack = 5e-3 * source->leg_length;
    int hips = source->bones.joints[STN_BONE_HIPS];
    for (int bone = STN_BONE_HIPS; bone < STANCE_HUMANOID_BONES; bone++) {
        int joint = source->bones.joints[bone];
        if (joint < 0 || target->bones.joints[bone] < 0)
            continue;
        if (matches[joint] < 0)
            return false;
        for (; joint >= 0 && !stn_joint_is_within(rig, hips, joint);
             joint = rig->joints[joint].parent)
            if (!has_matching_parent(source, target, matches, joint) ||
                !joint_offsets_agree(source, target, joint, matches[joint], slack))
                return false;
    }
    /* Above the topmost joint that moves, only the sum of the transforms matters. */
    int top = hips;
    for (int joint = hips; joint >= 0; joint = rig->joints[joint].parent)
        top = rig->moves[joint] ? joint : top;
    for (int joint = hips; joint != top; joint = rig->joints[joint].parent)
        if (!has_matching_parent(source, target, matches, joint))
            return false;
    return joint_frames_agree(reference_parent_frame(source, top),
                              reference_parent_frame(target, matches[top]), slack);
}
