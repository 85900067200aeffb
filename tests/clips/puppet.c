#include "puppet.h"

#include <math.h>
#include <stance/figure.h>
#include <stdio.h>
#include <string.h>

/* The trunk's names, and then a side's, in which %s stands for the side. */
static const struct {
    const char *sides[2], *names;
} namings[PUPPET_NAMINGS] = {
    {{"mixamorig:Left", "mixamorig:Right"},
     "Armature,mixamorig:Hips,mixamorig:Spine,mixamorig:Spine1,mixamorig:Spine2,mixamorig:Neck,"
     "mixamorig:Head,%sShoulder,%sArm,%sForeArm,%sHand,%sHandIndex1,%sHandIndex2,%sUpLeg,%sLeg,"
     "%sFoot,%sToeBase,%sToe_End"},
    {{"left", "right"},
     "root,hips,spine,chest,upperChest,neck,head,%sShoulder,%sUpperArm,%sLowerArm,%sHand,"
     "%sIndexProximal,%sIndexIntermediate,%sUpperLeg,%sLowerLeg,%sFoot,%sToes,%sToesEnd"},
    {{"J_Bip_L_", "J_Bip_R_"},
     "Root,J_Bip_C_Hips,J_Bip_C_Spine,J_Bip_C_Chest,J_Bip_C_UpperChest,J_Bip_C_Neck,J_Bip_C_Head,"
     "%sShoulder,%sUpperArm,%sLowerArm,%sHand,%sIndex1,%sIndex2,%sUpperLeg,%sLowerLeg,%sFoot,"
     "%sToeBase,%sToeBase_end"},
    {{"L", "R"},
     "root,spine,spine.001,spine.002,spine.003,spine.004,spine.006,shoulder.%s,upper_arm.%s,"
     "forearm.%s,hand.%s,f_index.01.%s,f_index.02.%s,thigh.%s,shin.%s,foot.%s,toe.%s,toe.%s_end"},
    {{"Bip01 L ", "Bip01 R "},
     "Bip01,Bip01 Pelvis,Bip01 Spine,Bip01 Spine1,Bip01 Spine2,Bip01 Neck,Bip01 Head,%sClavicle,"
     "%sUpperArm,%sForearm,%sHand,%sFinger1,%sFinger11,%sThigh,%sCalf,%sFoot,%sToe0,%sToe0Nub"},
    {{"l", "r"},
     "Genesis,hip,abdomenLower,abdomenUpper,chestLower,neckLower,head,%sCollar,%sShldrBend,"
     "%sForearmBend,%sHand,%sIndex1,%sIndex2,%sThighBend,%sShin,%sFoot,%sToe,%sBigToe"},
    {{"left_", "right_"},
     "root,pelvis,spine1,spine2,spine3,neck,head,%scollar,%sshoulder,%selbow,%swrist,%sindex1,"
     "%sindex2,%ship,%sknee,%sankle,%sfoot,%sfoot_end"},
    {{"l", "r"},
     "scene,root,lowerback,upperback,thorax,lowerneck,head,%sclavicle,%shumerus,%sradius,%swrist,"
     "%sindex,%sindex2,%sfemur,%stibia,%sfoot,%stoes,%stoes_end"},
};

static const struct {
    int parent;
    stance_vec3 place;
} layout[PUPPET_TRUNK + PUPPET_SIDE] = {
    {-1, {0, 0, 0}},
    {0, {0, 1, 0}},
    {1, {0, 1.1F, -0.01F}},
    {2, {0, 1.22F, -0.02F}},
    {3, {0, 1.35F, -0.02F}},
    {4, {0, 1.52F, -0.02F}},
    {5, {0, 1.62F, 0}},
    {4, {0.05F, 1.45F, 0}},
    {7, {0.18F, 1.44F, 0}},
    {8, {0.45F, 1.44F, -0.01F}},
    {9, {0.72F, 1.44F, 0}},
    {10, {0.81F, 1.44F, 0.02F}},
    {11, {0.85F, 1.44F, 0.02F}},
    {1, {0.1F, 0.94F, 0}},
    {13, {0.1F, 0.5F, 0.02F}},
    {14, {0.1F, 0.1F, -0.02F}},
    {15, {0.1F, 0.02F, 0.11F}},
    {16, {0.1F, 0.02F, 0.19F}},
};

static int left_twin(int joint) {
    return joint >= PUPPET_TRUNK + PUPPET_SIDE ? joint - PUPPET_SIDE : joint;
}

static void name_joint(puppet_naming naming, int joint, char name[40]) {
    snprintf(name, 40, "Bone.%03d", joint);
    const char *at = namings[naming].names;
    if (!at)
        return;
    for (int i = 0; i < left_twin(joint); i++)
        at = strchr(at, ',') + 1;
    char format[40];
    snprintf(format, sizeof format, "%.*s", (int)strcspn(at, ","), at);
    snprintf(name, 40, format, namings[naming].sides[joint != left_twin(joint)]);
}

static stance_vec3 place_joint(const puppet_desc *desc, int joint) {
    int twin = left_twin(joint);
    double x = layout[twin].place.x, y = layout[twin].place.y, z = layout[twin].place.z;
    if (twin > PUPPET_UPPER_ARM && twin < PUPPET_THIGH) {
        double out = (x - 0.18) / sqrt(1 + desc->droop * desc->droop);
        x = 0.18 + out;
        y -= out * desc->droop;
    }
    if (layout[twin].place.y > 0.2)
        y += (desc->legs - 1) * (twin == PUPPET_SHIN ? 0.4 : 0.84);
    double facing = desc->backwards ? -desc->unit : desc->unit;
    return (stance_vec3){(float)(x * facing * (twin == joint ? 1 : -1)), (float)(y * desc->unit),
                         (float)(z * facing)};
}

static stance_quat product(stance_quat a, stance_quat b) {
    return (stance_quat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                         a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
                         a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x,
                         a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

static stance_quat axes_of(const puppet_desc *desc, int joint) {
    if (!desc->axes || joint < 0)
        return (stance_quat){0, 0, 0, 1};
    float v[4], squares = 0;
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t mixed = (desc->axes * 977 + (uint32_t)joint * 4 + i) * 0x9e3779b1U;
        mixed = (mixed ^ mixed >> 15) * 0x85ebca6bU;
        v[i] = (float)(mixed >> 22) - 511.5F;
        squares += v[i] * v[i];
    }
    float length = sqrtf(squares);
    return (stance_quat){v[0] / length, v[1] / length, v[2] / length, v[3] / length};
}

stance_rig *puppet_create(puppet_desc desc) {
    desc.unit = desc.unit > 0 ? desc.unit : 1;
    desc.legs = desc.legs > 0 ? desc.legs : 1;
    int parents[PUPPET_JOINTS];
    char texts[PUPPET_JOINTS][80];
    const char *names[PUPPET_JOINTS];
    stance_transform rest[PUPPET_JOINTS];
    for (int joint = 0; joint < PUPPET_JOINTS; joint++) {
        int parent = layout[left_twin(joint)].parent;
        parent += parent >= PUPPET_TRUNK ? joint - left_twin(joint) : 0;
        parents[joint] = parent = desc.loose_feet && left_twin(joint) == PUPPET_FOOT ? 0 : parent;
        char name[40];
        name_joint(desc.naming, joint, name);
        snprintf(texts[joint], sizeof texts[joint], "%s%s", desc.prefix ? desc.prefix : "", name);
        names[joint] = texts[joint];
        stance_vec3 at = place_joint(&desc, joint);
        stance_vec3 from = place_joint(&desc, parent < 0 ? 0 : parent);
        stance_quat above = axes_of(&desc, parent);
        stance_quat back = {-above.x, -above.y, -above.z, above.w};
        stance_quat offset = product(
            product(back, (stance_quat){at.x - from.x, at.y - from.y, at.z - from.z, 0}), above);
        rest[joint] = (stance_transform){
            {offset.x, offset.y, offset.z}, product(back, axes_of(&desc, joint)), {1, 1, 1}};
    }
    return stance_rig_create(&(stance_rig_desc){.joint_count = PUPPET_JOINTS,
                                                .parents = parents,
                                                .names = names,
                                                .rest = rest,
                                                .allocator = desc.allocator});
}

uint64_t puppet_baked_hash(void) {
    stance_rig *figure = stance_figure_create(NULL);
    stance_rig *rig = puppet_create((puppet_desc){PUPPET_VRM, 1, 0.8, 0.7, .axes = 5});
    stance_derived_clip_desc derived = {"Other", "Walk_RM", 0.3, 0.9, true};
    bool baked =
        stance_rig_add_clips(rig, figure, NULL).ok && stance_rig_derive_clip(rig, &derived).ok;
    uint64_t hash = 0;
    for (int clip = 1; baked && clip <= stance_rig_clip_count(rig); clip++) {
        for (int step = 0; step < 12; step++) {
            stance_transform local[PUPPET_JOINTS];
            uint32_t words[sizeof local / 4];
            stance_rig_sample(rig, clip, step * 0.083, &(stance_pose){.local = local});
            memcpy(words, local, sizeof words);
            for (size_t i = 0; i < sizeof words / 4; i++)
                hash = (hash ^ words[i]) * UINT64_C(0x100000001b3);
        }
    }
    stance_rig_destroy(rig);
    stance_rig_destroy(figure);
    return hash;
}
