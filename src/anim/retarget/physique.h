/* A humanoid measured for retargeting. Its space is turned so that it stands up Y and faces +Z. */
#ifndef STN_ANIM_RETARGET_PHYSIQUE_H
#define STN_ANIM_RETARGET_PHYSIQUE_H

#include "anim/retarget/humanoid.h"

typedef struct {
    const stance_rig *rig;
    stance_humanoid bones;
    /* The reference pose is the rest pose, or if that does not stand, the start of this clip. */
    int reference_clip;
    stn_dquat upright;          /* from the rig's own space */
    stn_joint_frame *reference; /* by joint */
    /* By bone, the turn from the reference pose to a T pose with flat hands and feet. */
    stn_dquat straighten[STANCE_HUMANOID_BONES];
    int palms[2]; /* what turns each hand: its own joint, or one below a separate wrist */
    double leg_length;
    double sole;    /* the height at which the reference pose stands */
    bool has_floor; /* its clips stand there too; otherwise only they can tell where */
} stn_physique;

/* STANCE_UNSUPPORTED, with the cause, for a rig that is no humanoid. */
stance_result stn_physique_measure(const stance_rig *rig, stn_clip_scratch *scratch,
                                   stn_physique *body);

static inline stn_dvec stn_bone_place(const stn_physique *body, const stn_joint_frame *frames,
                                      int bone) {
    return frames[body->bones.joints[bone]].position;
}

/* From a long bone's joint to the next. */
static inline stn_dvec stn_bone_span(const stn_physique *body, const stn_joint_frame *frames,
                                     int bone) {
    return stn_dvec_minus(stn_bone_place(body, frames, bone + 1),
                          stn_bone_place(body, frames, bone));
}

/* Halfway between a left bone and its twin. */
static inline stn_dvec stn_bones_middle(const stn_physique *body, const stn_joint_frame *frames,
                                        int bone) {
    return stn_dvec_mix(stn_bone_place(body, frames, bone),
                        stn_bone_place(body, frames, stn_bone_on(bone, 1)), 0.5);
}

/* The toes, or for a foot that has none the ankle. */
static inline int stn_physique_toes(const stn_physique *body, int side) {
    int toes = stn_bone_on(STN_BONE_TOES, side);
    return body->bones.joints[toes] >= 0 ? toes : toes - 1;
}

#endif
