/* The bones of a humanoid. Each comes after the one that it hangs from. */
#ifndef STN_ANIM_RETARGET_BONES_H
#define STN_ANIM_RETARGET_BONES_H

#include <stance/clips.h>

/* From the shoulder on these are the left side's. The right side's follow, STN_SIDE_BONES later. */
enum {
    STN_BONE_ROOT,
    STN_BONE_HIPS,
    STN_BONE_SPINE,
    STN_BONE_CHEST,
    STN_BONE_NECK,
    STN_BONE_HEAD,
    STN_BONE_SHOULDER,
    STN_BONE_UPPER_ARM,
    STN_BONE_FOREARM,
    STN_BONE_HAND,
    STN_BONE_THIGH,
    STN_BONE_SHIN,
    STN_BONE_FOOT,
    STN_BONE_TOES,
    STN_BONE_THUMB,
    STN_FINGER_BONES = 3,
    STN_BONE_INDEX = STN_BONE_THUMB + STN_FINGER_BONES,
    STN_BONE_MIDDLE = STN_BONE_INDEX + STN_FINGER_BONES,
    STN_BONE_RING = STN_BONE_MIDDLE + STN_FINGER_BONES,
    STN_BONE_LITTLE = STN_BONE_RING + STN_FINGER_BONES,
    STN_SIDE_BONES = STN_BONE_LITTLE + STN_FINGER_BONES - STN_BONE_SHOULDER,
    STN_BONE_UNMAPPED = -2 /* in a rig's `mapped_bones`, one that the user has said nothing of */
};

_Static_assert(STN_BONE_SHOULDER + 2 * STN_SIDE_BONES == STANCE_HUMANOID_BONES, "two sides");

static inline int stn_bone_on(int left_bone, int side) {
    return left_bone + side * STN_SIDE_BONES;
}

static inline int stn_bone_side(int bone) {
    return bone >= STN_BONE_SHOULDER + STN_SIDE_BONES;
}

static inline int stn_bone_left_twin(int bone) {
    return bone - stn_bone_side(bone) * STN_SIDE_BONES;
}

/* An upper arm, a forearm, a thigh or a shin: the next bone is at its far end. */
static inline bool stn_bone_is_long(int bone) {
    int left = stn_bone_left_twin(bone);
    return left == STN_BONE_UPPER_ARM || left == STN_BONE_FOREARM || left == STN_BONE_THIGH ||
           left == STN_BONE_SHIN;
}

/* -1 for the root. */
int stn_bone_parent(int bone);

#endif
