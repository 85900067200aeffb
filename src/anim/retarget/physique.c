#include "anim/retarget/physique.h"

enum { MOST_CLIPS_TRIED_FOR_A_STANCE = 16 };

static stn_dvec physique_rise(const stn_physique *body, int from, int to) {
    return stn_dvec_minus(stn_bones_middle(body, body->reference, to),
                          stn_bones_middle(body, body->reference, from));
}

static stn_dvec physique_leftward(const stn_physique *body, int bone) {
    return stn_dvec_minus(stn_bone_place(body, body->reference, bone),
                          stn_bone_place(body, body->reference, stn_bone_on(bone, 1)));
}

/* 1 when the trunk is in line with the legs, and about 0 on all fours. */
static double physique_erectness(const stn_physique *body) {
    return stn_dvec_dot(stn_dvec_unit(physique_rise(body, STN_BONE_FOOT, STN_BONE_THIGH)),
                        stn_dvec_unit(physique_rise(body, STN_BONE_THIGH, STN_BONE_UPPER_ARM)));
}

static stn_dvec physique_up_axis(const stn_physique *body) {
    stn_dvec up = physique_rise(body, STN_BONE_FOOT, STN_BONE_UPPER_ARM);
    if (fabs(up.y) >= fabs(up.x) && fabs(up.y) >= fabs(up.z))
        return (stn_dvec){0, copysign(1, up.y), 0};
    return fabs(up.x) > fabs(up.z) ? (stn_dvec){copysign(1, up.x), 0, 0}
                                   : (stn_dvec){0, 0, copysign(1, up.z)};
}

static bool stands_at_start_of(stn_physique *body, int clip) {
    body->reference_clip = clip;
    stn_frames_pose(body->rig, clip, 0, STN_DQUAT_IDENTITY, body->reference);
    return physique_erectness(body) > 0.7 && physique_up_axis(body).y > 0;
}

/* Some motion capture has every bone along one axis at rest, which is no pose at all. */
static bool choose_reference_pose(stn_physique *body) {
    const stance_rig *rig = body->rig;
    for (int clip = 0; clip <= rig->clip_count && clip <= MOST_CLIPS_TRIED_FOR_A_STANCE; clip++)
        if (stands_at_start_of(body, clip))
            return true;
    stands_at_start_of(body, 0);
    return physique_erectness(body) > 0.4 || rig->mapped_bones;
}

static void turn_physique_upright(stn_physique *body) {
    const double quarter = STN_PI / 2;
    stn_dquat raise = stn_dquat_between(physique_up_axis(body), STN_DVEC_UP);
    stn_dvec left = stn_dvec_add(physique_leftward(body, STN_BONE_THIGH),
                                 physique_leftward(body, STN_BONE_UPPER_ARM));
    double yaw =
        stn_dvec_angle_about(STN_DVEC_UP, stn_dquat_turn(raise, left), (stn_dvec){1, 0, 0});
    /* A body that is a little askew was still made to face along an axis. */
    if (fabs(yaw - round(yaw / quarter) * quarter) < 0.3)
        yaw = round(yaw / quarter) * quarter;
    body->upright = stn_dquat_product(stn_dquat_about(STN_DVEC_UP, yaw), raise);
    stn_frames_pose(body->rig, body->reference_clip, 0, body->upright, body->reference);
}

/* ---- The T pose ---- */

static stn_dvec straightened_offset(const stn_physique *body, int bone, int from, int to) {
    return stn_dquat_turn(body->straighten[bone],
                          stn_dvec_minus(stn_bone_place(body, body->reference, to),
                                         stn_bone_place(body, body->reference, from)));
}

static void straighten_toward(stn_physique *body, int bone, int next, stn_dvec direction) {
    if (body->bones.joints[bone] < 0 || body->bones.joints[next] < 0)
        return;
    stn_dquat swing = stn_dquat_between(straightened_offset(body, bone, bone, next), direction);
    body->straighten[bone] = stn_dquat_product(swing, body->straighten[bone]);
}

/* Palm down, as the knuckles show it. */
static void flatten_hand(stn_physique *body, int side, stn_dvec outward) {
    int hand = stn_bone_on(STN_BONE_HAND, side);
    int index = stn_bone_on(STN_BONE_INDEX, side);
    int little = stn_bone_on(STN_BONE_LITTLE, side);
    straighten_toward(body, hand, stn_bone_on(STN_BONE_MIDDLE, side), outward);
    if (body->bones.joints[index] < 0 || body->bones.joints[little] < 0)
        return;
    double roll = stn_dvec_angle_about(outward, straightened_offset(body, hand, little, index),
                                       (stn_dvec){0, 0, 1});
    body->straighten[hand] =
        stn_dquat_product(stn_dquat_about(outward, roll), body->straighten[hand]);
}

/* Feet are modelled flat on the floor, but for those of legs that were swung wide as a whole. */
static stn_dquat flatten_foot(const stn_physique *body, int foot) {
    stn_dvec leg = stn_dvec_minus(stn_bone_place(body, body->reference, foot),
                                  stn_bone_place(body, body->reference, foot - 2));
    if (fabs(leg.x) < 0.25 * fabs(leg.y))
        return STN_DQUAT_IDENTITY;
    return stn_dquat_between((stn_dvec){leg.x, leg.y, 0}, (stn_dvec){0, -1, 0});
}

static void straighten_physique(stn_physique *body) {
    for (int bone = 0; bone < STANCE_HUMANOID_BONES; bone++) {
        int left = stn_bone_left_twin(bone);
        stn_dvec outward = {stn_bone_side(bone) ? -1 : 1, 0, 0};
        bool inner_finger =
            left >= STN_BONE_INDEX && (left - STN_BONE_INDEX + 1) % STN_FINGER_BONES != 0;
        body->straighten[bone] =
            bone ? body->straighten[stn_bone_parent(bone)] : STN_DQUAT_IDENTITY;
        if (left == STN_BONE_THIGH || left == STN_BONE_SHIN)
            straighten_toward(body, bone, bone + 1, (stn_dvec){0, -1, 0});
        else if (stn_bone_is_long(bone) || inner_finger)
            straighten_toward(body, bone, bone + 1, outward);
        else if (left == STN_BONE_HAND)
            flatten_hand(body, stn_bone_side(bone), outward);
        else if (left == STN_BONE_FOOT)
            body->straighten[bone] = flatten_foot(body, bone);
    }
}

static void measure_physique_legs(stn_physique *body) {
    double lowest = INFINITY;
    for (int side = 0; side < 2; side++) {
        for (int bone = STN_BONE_THIGH; bone <= STN_BONE_SHIN; bone++)
            body->leg_length +=
                stn_dvec_length(stn_bone_span(body, body->reference, stn_bone_on(bone, side))) / 2;
        double toes = stn_bone_place(body, body->reference, stn_physique_toes(body, side)).y;
        lowest = toes < lowest ? toes : lowest;
    }
    bool on_the_floor = lowest > -0.1 * body->leg_length && lowest < 0.45 * body->leg_length;
    body->sole = on_the_floor ? 0 : lowest - 0.02 * body->leg_length;
    body->has_floor = on_the_floor || body->rig->skin_count > 0;
}

static void find_physique_palms(stn_physique *body, const stn_survey *survey) {
    for (int side = 0; side < 2; side++) {
        int hand = body->bones.joints[stn_bone_on(STN_BONE_HAND, side)];
        int next = survey->joints[hand].heir;
        bool is_wrist = next >= 0 && survey->joints[next].meaning.part == STN_NAMED_HAND;
        body->palms[side] = is_wrist ? next : hand;
    }
}

stance_result stn_physique_measure(const stance_rig *rig, stn_clip_scratch *scratch,
                                   stn_physique *body) {
    stn_survey survey;
    *body = (stn_physique){.rig = rig, .reference = stn_frames_take(rig, scratch)};
    if (!body->reference || !stn_survey_make(rig, scratch, &survey))
        return stn_out_of_memory();
    STN_TRY(stn_humanoid_find(&survey, &body->bones));
    if (!choose_reference_pose(body))
        return stn_refuse(STANCE_UNSUPPORTED, "it does not stand on two legs");
    turn_physique_upright(body);
    straighten_physique(body);
    measure_physique_legs(body);
    find_physique_palms(body, &survey);
    if (!(body->leg_length > 0 && isfinite(body->leg_length)))
        return stn_refuse(STANCE_UNSUPPORTED, "its legs have no length");
    return stn_ok();
}

stance_result stance_rig_find_humanoid(const stance_rig *rig, stance_humanoid *humanoid) {
    stn_clear_error();
    if (!rig || !humanoid)
        return stn_fault(rig ? &rig->faults : NULL, STANCE_BAD_ARGUMENT,
                         "stance_rig_find_humanoid needs a rig and a humanoid to fill in");
    stn_clip_scratch scratch = {.allocator = &rig->allocator};
    stn_physique body;
    stance_result result = stn_physique_measure(rig, &scratch, &body);
    for (int bone = 0; bone < STANCE_HUMANOID_BONES; bone++)
        humanoid->joints[bone] =
            result.status == STANCE_OUT_OF_MEMORY ? -1 : body.bones.joints[bone];
    stn_arena_release(&scratch.arena, scratch.allocator);
    return result;
}
