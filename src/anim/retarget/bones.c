#include "anim/retarget/bones.h"

#include "anim/rig/rig.h"
#include "base/text.h"

#include <string.h>

#define BONES_OF_FINGER(name) name "1", name "2", name "3"
#define BONES_OF_SIDE(side)                                                                        \
    side "Shoulder", side "UpperArm", side "Forearm", side "Hand", side "Thigh", side "Shin",      \
        side "Foot", side "Toes", BONES_OF_FINGER(side "Thumb"), BONES_OF_FINGER(side "Index"),    \
        BONES_OF_FINGER(side "Middle"), BONES_OF_FINGER(side "Ring"),                              \
        BONES_OF_FINGER(side "Little")

static const char *const humanoid_bone_names[STANCE_HUMANOID_BONES] = {"Root",
                                                                       "Hips",
                                                                       "Spine",
                                                                       "Chest",
                                                                       "Neck",
                                                                       "Head",
                                                                       BONES_OF_SIDE("Left"),
                                                                       BONES_OF_SIDE("Right")};

const char *stance_humanoid_bone_name(int bone) {
    return bone >= 0 && bone < STANCE_HUMANOID_BONES ? humanoid_bone_names[bone] : "";
}

int stn_bone_parent(int bone) {
    int left = stn_bone_left_twin(bone);
    if (left == STN_BONE_SHOULDER)
        return STN_BONE_CHEST;
    if (left == STN_BONE_THIGH)
        return STN_BONE_HIPS;
    if (left >= STN_BONE_THUMB && (left - STN_BONE_THUMB) % STN_FINGER_BONES == 0)
        return stn_bone_on(STN_BONE_HAND, stn_bone_side(bone));
    return bone - 1;
}

static int find_humanoid_bone(const char *name) {
    stn_speller speller = stn_speller_start(name, strlen(name));
    for (int bone = 0; bone < STANCE_HUMANOID_BONES; bone++) {
        const char *known = humanoid_bone_names[bone];
        if (stn_text_equal_folded(name, strlen(name), known, strlen(known)))
            return bone;
        stn_speller_offer(&speller, known);
    }
    stn_set_error("a humanoid has no bone named \"%s\"", name);
    stn_speller_suggest(&speller);
    if (!speller.best)
        stn_append_error("; its bones have names such as Hips, Head, LeftHand and RightFoot");
    return -1;
}

stance_result stance_rig_map_bone(stance_rig *rig, const char *bone, const char *joint) {
    stn_clear_error();
    if (!rig || !bone || !joint)
        return stn_fault(rig ? &rig->faults : NULL, STANCE_BAD_ARGUMENT,
                         "stance_rig_map_bone needs a rig, a bone and a joint");
    int index = find_humanoid_bone(bone);
    int found = index >= 0 && *joint ? stance_rig_find_joint(rig, joint) : -1;
    if (index < 0 || (found < 0 && *joint))
        return stn_failure(STANCE_UNKNOWN_NAME);
    if (!rig->mapped_bones) {
        rig->mapped_bones =
            stn_arena_allocate(&rig->arena, &rig->allocator, STANCE_HUMANOID_BONES, sizeof(int));
        if (!rig->mapped_bones)
            return stn_out_of_memory();
        for (int i = 0; i < STANCE_HUMANOID_BONES; i++)
            rig->mapped_bones[i] = STN_BONE_UNMAPPED;
    }
    rig->mapped_bones[index] = found;
    return stn_ok();
}
