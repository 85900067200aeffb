#include "anim/retarget/humanoid.h"

typedef struct {
    const stn_survey *survey;
    const stance_rig *rig;
    int *bones;
} bone_search;

static stn_named_part part_named(const bone_search *search, int joint) {
    return joint >= 0 ? search->survey->joints[joint].meaning.part : STN_NAMED_NOTHING;
}

static int parent_of_joint(const bone_search *search, int joint) {
    return joint >= 0 ? search->rig->joints[joint].parent : -1;
}

static stn_dvec place_of_joint(const bone_search *search, int joint) {
    return search->survey->joints[joint].position;
}

/* Takes the joint for a bone that has none yet, unless another bone has it. */
static void offer_bone(const bone_search *search, int bone, int joint) {
    const int *mapped = search->rig->mapped_bones;
    if (search->bones[bone] >= 0 || (mapped && mapped[bone] != STN_BONE_UNMAPPED))
        return;
    for (int other = 0; other < STANCE_HUMANOID_BONES; other++)
        if (search->bones[other] == joint)
            return;
    search->bones[bone] = joint;
}

/* Meshes and controls often have a bone's name too. */
static int bone_likelihood(const stn_surveyed_joint *joint) {
    return 4 * joint->skinned + 2 * joint->meaning.deforms + (joint->first_child >= 0);
}

/* The likeliest joint with such a name, and of equals the topmost. `top` may be -1. */
static int find_named_joint(const bone_search *search, stn_named_part part, int side, int top) {
    const stn_surveyed_joint *joints = search->survey->joints;
    int best = -1;
    for (int joint = 0; joint < search->rig->joint_count; joint++) {
        if (joints[joint].meaning.part != part || (int)joints[joint].meaning.side != side)
            continue;
        int lead = best < 0 ? 1 : bone_likelihood(&joints[joint]) - bone_likelihood(&joints[best]);
        if ((lead > 0 || (lead == 0 && joints[joint].depth < joints[best].depth)) &&
            (top < 0 || stn_joint_is_within(search->rig, joint, top)))
            best = joint;
    }
    return best;
}

/* The child of `top` that leads to `joint`, or -1. */
static int first_joint_toward(const bone_search *search, int top, int joint) {
    while (joint >= 0 && parent_of_joint(search, joint) != top)
        joint = parent_of_joint(search, joint);
    return top >= 0 ? joint : -1;
}

static bool limb_is_whole(const int *limb) {
    return limb[0] >= 0 && limb[1] >= 0 && limb[2] >= 0;
}

static void find_limb_by_names(const bone_search *search, int upper, stn_named_part part) {
    const stn_survey *survey = search->survey;
    const int *limb = &search->bones[upper];
    for (int i = 0; i < 3; i++) {
        int joint =
            find_named_joint(search, (stn_named_part)((int)part + i), stn_bone_side(upper), -1);
        bool is_mesh = joint >= 0 && i > 0 && limb[i - 1] >= 0 && !survey->joints[joint].skinned &&
                       survey->joints[limb[i - 1]].skinned &&
                       !stn_joint_is_within(search->rig, joint, limb[i - 1]);
        offer_bone(search, upper + i, is_mesh ? -1 : joint);
    }
    for (int i = 1; i >= 0; i--)
        offer_bone(search, upper + i, stn_survey_above(survey, limb[i + 1]));
    for (int i = 1; i < 3; i++)
        offer_bone(search, upper + i, stn_survey_below(survey, limb[i - 1]));
}

static void find_humanoid_limbs(const bone_search *search) {
    bool whole = true;
    for (int side = 0; side < 2; side++) {
        int arm = stn_bone_on(STN_BONE_UPPER_ARM, side);
        int leg = stn_bone_on(STN_BONE_THIGH, side);
        find_limb_by_names(search, arm, STN_NAMED_UPPER_ARM);
        find_limb_by_names(search, leg, STN_NAMED_THIGH);
        whole &= limb_is_whole(&search->bones[arm]) && limb_is_whole(&search->bones[leg]);
    }
    stn_limb_pair arms, legs;
    if (whole || !stn_survey_find_limbs(search->survey, &arms, &legs))
        return;
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < 3; i++) {
            offer_bone(search, stn_bone_on(STN_BONE_UPPER_ARM + i, side), arms.joints[side][i]);
            offer_bone(search, stn_bone_on(STN_BONE_THIGH + i, side), legs.joints[side][i]);
        }
    }
}

static int fork_of_sides(const bone_search *search, int bone) {
    return stn_joints_fork(search->rig, search->bones[bone], search->bones[stn_bone_on(bone, 1)]);
}

static stn_dvec middle_of_sides(const bone_search *search, int bone) {
    return stn_dvec_mix(place_of_joint(search, search->bones[bone]),
                        place_of_joint(search, search->bones[stn_bone_on(bone, 1)]), 0.5);
}

/* As opposed to a root on the floor. */
static bool is_by_the_thighs(const bone_search *search, int joint) {
    stn_dvec thighs = middle_of_sides(search, STN_BONE_THIGH);
    return joint >= 0 &&
           stn_dvec_distance(place_of_joint(search, joint), thighs) <
               0.6 * stn_dvec_distance(middle_of_sides(search, STN_BONE_FOOT), thighs);
}

static void find_hips_and_root(const bone_search *search) {
    int fork = stn_joints_fork(search->rig, fork_of_sides(search, STN_BONE_THIGH),
                               fork_of_sides(search, STN_BONE_UPPER_ARM));
    int named = find_named_joint(search, STN_NAMED_HIPS, STN_NO_SIDE, -1);
    /* Some rigs hang the thighs from the first joint of the spine. */
    bool named_is_above = stn_joint_is_within(search->rig, fork, named);
    if (is_by_the_thighs(search, fork) && !(named_is_above && is_by_the_thighs(search, named)))
        offer_bone(search, STN_BONE_HIPS, fork);
    offer_bone(search, STN_BONE_HIPS, named);
    offer_bone(search, STN_BONE_HIPS, find_named_joint(search, STN_NAMED_SPINE, STN_NO_SIDE, -1));
    offer_bone(search, STN_BONE_HIPS, fork);

    int above = parent_of_joint(search, search->bones[STN_BONE_HIPS]);
    for (int joint = above; joint >= 0; joint = parent_of_joint(search, joint))
        if (part_named(search, joint) == STN_NAMED_ROOT)
            offer_bone(search, STN_BONE_ROOT, joint);
    for (int joint = above; joint >= 0; joint = parent_of_joint(search, joint))
        if (search->survey->joints[joint].skinned && !is_by_the_thighs(search, joint))
            offer_bone(search, STN_BONE_ROOT, joint);
}

/* How far a joint is up the trunk: 0 at the thighs and 1 at the arms. */
static double height_on_trunk(const bone_search *search, int joint) {
    stn_dvec thighs = middle_of_sides(search, STN_BONE_THIGH);
    stn_dvec trunk = stn_dvec_minus(middle_of_sides(search, STN_BONE_UPPER_ARM), thighs);
    return stn_dvec_dot(stn_dvec_minus(place_of_joint(search, joint), thighs), trunk) /
           (stn_dvec_dot(trunk, trunk) + 1e-30);
}

/* The child that goes on up the middle of the body, or -1. */
static int next_up_the_trunk(const bone_search *search, int joint) {
    const stn_surveyed_joint *joints = search->survey->joints;
    int best = -1;
    double highest = height_on_trunk(search, joint);
    for (int child = joints[joint].first_child; child >= 0; child = joints[child].next_sibling) {
        bool is_arm = stn_joint_is_within(search->rig, search->bones[STN_BONE_UPPER_ARM], child) !=
                      stn_joint_is_within(search->rig,
                                          search->bones[stn_bone_on(STN_BONE_UPPER_ARM, 1)], child);
        double height = height_on_trunk(search, joints[child].tip);
        if (!is_arm && joints[child].meaning.side == STN_NO_SIDE &&
            part_named(search, child) != STN_NAMED_HELPER && height > highest &&
            joints[child].skinned >= joints[joint].skinned) {
            best = child;
            highest = height;
        }
    }
    return best;
}

static int find_chest_joint(const bone_search *search) {
    int hips = search->bones[STN_BONE_HIPS];
    int chest = fork_of_sides(search, STN_BONE_UPPER_ARM);
    if (part_named(search, chest) == STN_NAMED_NECK)
        chest = parent_of_joint(search, chest);
    if (chest != hips && stn_joint_is_within(search->rig, chest, hips))
        return chest;
    /* The arms hang elsewhere, so take the last joint of the spine that is below them. */
    chest = hips;
    for (int next; (next = next_up_the_trunk(search, chest)) >= 0; chest = next)
        if (height_on_trunk(search, next) > 0.95)
            break;
    return chest;
}

static void find_spine_and_head(const bone_search *search) {
    enum { MOST_JOINTS_TO_THE_HEAD = 3 };
    const int *bones = search->bones;
    offer_bone(search, STN_BONE_CHEST, find_chest_joint(search));
    offer_bone(search, STN_BONE_SPINE,
               first_joint_toward(search, bones[STN_BONE_HIPS], bones[STN_BONE_CHEST]));
    offer_bone(search, STN_BONE_HEAD, find_named_joint(search, STN_NAMED_HEAD, STN_NO_SIDE, -1));
    int head = bones[STN_BONE_CHEST];
    for (int i = 0; i < MOST_JOINTS_TO_THE_HEAD && head >= 0; i++) {
        int next = next_up_the_trunk(search, head);
        head = next >= 0 ? next : head;
    }
    offer_bone(search, STN_BONE_HEAD, head);
    offer_bone(search, STN_BONE_NECK,
               first_joint_toward(search, bones[STN_BONE_CHEST], bones[STN_BONE_HEAD]));
}

static void find_finger(const bone_search *search, int first, stn_named_part part) {
    const stn_surveyed_joint *joints = search->survey->joints;
    int side = stn_bone_side(first);
    int hand = search->bones[stn_bone_on(STN_BONE_HAND, side)];
    offer_bone(search, first, find_named_joint(search, part, side, hand));
    offer_bone(search, first, find_named_joint(search, part, STN_NO_SIDE, hand));
    for (int bone = first + 1; bone < first + STN_FINGER_BONES; bone++) {
        int next = search->bones[bone - 1] >= 0 ? joints[search->bones[bone - 1]].heir : -1;
        if (part_named(search, next) == part)
            offer_bone(search, bone, next);
    }
}

static void find_lesser_bones(const bone_search *search, int side) {
    int arm = search->bones[stn_bone_on(STN_BONE_UPPER_ARM, side)];
    int fork = fork_of_sides(search, STN_BONE_UPPER_ARM);
    int shoulder = stn_bone_on(STN_BONE_SHOULDER, side);
    offer_bone(search, shoulder, find_named_joint(search, STN_NAMED_SHOULDER, side, -1));
    if (stn_joint_is_within(search->rig, fork, search->bones[STN_BONE_CHEST]))
        offer_bone(search, shoulder, first_joint_toward(search, fork, arm));

    int foot = search->bones[stn_bone_on(STN_BONE_FOOT, side)];
    int below = stn_survey_below(search->survey, foot);
    int toes = stn_bone_on(STN_BONE_TOES, side);
    offer_bone(search, toes, find_named_joint(search, STN_NAMED_TOES, side, foot));
    offer_bone(search, toes, part_named(search, below) == STN_NAMED_HELPER ? -1 : below);

    for (int finger = 0; finger <= STN_NAMED_LITTLE - STN_NAMED_THUMB; finger++)
        find_finger(search, stn_bone_on(STN_BONE_THUMB + finger * STN_FINGER_BONES, side),
                    (stn_named_part)(STN_NAMED_THUMB + finger));
}

static stance_result check_limbs_found(const int *bones) {
    int missing = 0;
    for (int bone = STN_BONE_SHOULDER; bone < STANCE_HUMANOID_BONES; bone++) {
        if (bones[bone] >= 0 || !(stn_bone_is_long(bone) || stn_bone_is_long(bone - 1)))
            continue;
        if (missing++ == 0)
            stn_set_error("no joint was found for ");
        stn_append_error("%s%s", missing > 1 ? ", " : "", stance_humanoid_bone_name(bone));
    }
    return missing ? stn_failure(STANCE_UNSUPPORTED) : stn_ok();
}

static stance_result check_bones_differ(const stance_rig *rig, const int *bones) {
    for (int bone = 0; bone < STANCE_HUMANOID_BONES; bone++)
        for (int other = 0; other < bone && bones[bone] >= 0; other++)
            if (bones[other] == bones[bone])
                return stn_refuse(STANCE_UNSUPPORTED, "the joint \"%s\" is both %s and %s",
                                  rig->joints[bones[bone]].name, stance_humanoid_bone_name(other),
                                  stance_humanoid_bone_name(bone));
    return stn_ok();
}

stance_result stn_humanoid_find(const stn_survey *survey, stance_humanoid *humanoid) {
    const int *mapped = survey->rig->mapped_bones;
    bone_search search = {survey, survey->rig, humanoid->joints};
    for (int bone = 0; bone < STANCE_HUMANOID_BONES; bone++)
        search.bones[bone] = mapped && mapped[bone] >= 0 ? mapped[bone] : -1;
    STN_TRY(check_bones_differ(search.rig, search.bones));
    find_humanoid_limbs(&search);
    STN_TRY(check_limbs_found(search.bones));
    find_hips_and_root(&search);
    if (search.bones[STN_BONE_HIPS] < 0)
        return stn_refuse(STANCE_UNSUPPORTED, "no joint was found for Hips");
    find_spine_and_head(&search);
    for (int side = 0; side < 2; side++)
        find_lesser_bones(&search, side);
    return stn_ok();
}
