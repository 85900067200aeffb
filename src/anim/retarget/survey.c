#include "anim/retarget/survey.h"

#include <string.h>

static double surveyed_distance(const stn_survey *survey, int a, int b) {
    return stn_dvec_distance(survey->joints[a].position, survey->joints[b].position);
}

/* The length of the longest chain that goes from the joint's parent through it. */
static double reach_through(const stn_survey *survey, int joint) {
    return survey->joints[joint].reach +
           surveyed_distance(survey, joint, survey->rig->joints[joint].parent);
}

static void link_surveyed_joints(stn_survey *survey) {
    const stance_rig *rig = survey->rig;
    stn_surveyed_joint *joints = survey->joints;
    for (int i = 0; i < rig->link_count; i++)
        joints[rig->links[i].joint].depth = joints[rig->links[i].parent].depth + 1;
    for (int i = rig->link_count - 1; i >= 0; i--) {
        int joint = rig->links[i].joint;
        stn_surveyed_joint *parent = &joints[rig->links[i].parent];
        joints[joint].next_sibling = parent->first_child;
        parent->first_child = joint;
        /* A sword in the hand is no part of the arm. */
        if (parent->skinned && !joints[joint].skinned && joints[joint].heir < 0 &&
            parent->heir >= 0)
            continue;
        if (reach_through(survey, joint) >= parent->reach) {
            parent->reach = reach_through(survey, joint);
            parent->heir = joint;
            parent->tip = joints[joint].tip;
        }
    }
}

/* The first words of a bare name. */
typedef struct {
    const char *text;
    size_t size;
} joint_prefix;

static joint_prefix prefix_of_joint(const stance_rig *rig, int joint, int words) {
    const char *bare = stn_joint_bare_name(rig->joints[joint].name);
    return (joint_prefix){bare, stn_joint_prefix_size(bare, words)};
}

static bool prefixes_agree(joint_prefix a, joint_prefix b) {
    return a.size > 0 && a.size == b.size && memcmp(a.text, b.text, a.size) == 0;
}

/* The prefix of so many words that three in four of the bones have, or an empty one. */
static joint_prefix find_usual_prefix(const stn_survey *survey, int words) {
    const stance_rig *rig = survey->rig;
    joint_prefix usual = {"", 0};
    /* Boyer and Moore's vote leaves the only one that can have a majority. */
    for (int joint = 0, lead = 0; joint < rig->joint_count; joint++) {
        if (rig->skin_count > 0 && !survey->joints[joint].skinned)
            continue;
        joint_prefix prefix = prefix_of_joint(rig, joint, words);
        usual = lead == 0 ? prefix : usual;
        lead += lead == 0 || prefixes_agree(usual, prefix) ? 1 : -1;
    }
    int balance = 0;
    for (int joint = 0; joint < rig->joint_count; joint++)
        if (rig->skin_count == 0 || survey->joints[joint].skinned)
            balance += prefixes_agree(usual, prefix_of_joint(rig, joint, words)) ? 1 : -3;
    return balance >= 0 ? usual : (joint_prefix){"", 0};
}

/* A character's name before each joint's, as in "Footballer_Hips", must not be read as a part. */
static void read_joint_names(const stn_survey *survey) {
    enum { MOST_WORDS_OF_A_PREFIX = 8 };
    const stance_rig *rig = survey->rig;
    joint_prefix usual[MOST_WORDS_OF_A_PREFIX + 1] = {{"", 0}};
    int longest = 0;
    for (; longest < MOST_WORDS_OF_A_PREFIX; longest++) {
        usual[longest + 1] = find_usual_prefix(survey, longest + 1);
        if (usual[longest + 1].size == 0)
            break;
    }
    for (int joint = 0; joint < rig->joint_count; joint++) {
        int words = longest;
        while (words > 0 && !prefixes_agree(usual[words], prefix_of_joint(rig, joint, words)))
            words--;
        survey->joints[joint].meaning =
            stn_joint_name_meaning(rig->joints[joint].name, usual[words].size);
    }
}

bool stn_survey_make(const stance_rig *rig, stn_clip_scratch *scratch, stn_survey *survey) {
    stn_joint_frame *frames = stn_frames_take(rig, scratch);
    stn_surveyed_joint *joints =
        stn_clip_scratch_take(scratch, (size_t)rig->joint_count, sizeof *joints);
    if (!frames || !joints)
        return false;
    *survey = (stn_survey){rig, joints, 0};
    stn_frames_pose(rig, 0, 0, STN_DQUAT_IDENTITY, frames);
    for (int joint = 0; joint < rig->joint_count; joint++)
        joints[joint] = (stn_surveyed_joint){.position = frames[joint].position,
                                             .first_child = -1,
                                             .next_sibling = -1,
                                             .heir = -1,
                                             .tip = joint};
    for (int skin = 0; skin < rig->skin_count; skin++)
        for (int i = 0; i < rig->skins[skin].joint_count; i++)
            joints[rig->skins[skin].joints[i]].skinned = true;
    read_joint_names(survey);
    link_surveyed_joints(survey);
    /* By the longest three bones at the end of a chain, since lights and cameras may be far off. */
    for (const stn_surveyed_joint *joint = joints; joint < joints + rig->joint_count; joint++)
        if (joints[joint->tip].depth == joint->depth + 3 &&
            0.02 * joint->reach > survey->least_bone)
            survey->least_bone = 0.02 * joint->reach;
    return true;
}

static bool is_a_bone_away(const stn_survey *survey, int from, int joint) {
    const stn_surveyed_joint *other = &survey->joints[joint];
    return (other->meaning.part != STN_NAMED_HELPER || other->heir < 0) &&
           surveyed_distance(survey, from, joint) > survey->least_bone;
}

int stn_survey_above(const stn_survey *survey, int joint) {
    int above = joint;
    while (above >= 0 && !is_a_bone_away(survey, joint, above))
        above = survey->rig->joints[above].parent;
    return above;
}

int stn_survey_below(const stn_survey *survey, int joint) {
    int below = joint;
    while (below >= 0 && !is_a_bone_away(survey, joint, below))
        below = survey->joints[below].heir;
    return below;
}

/* ---- Limbs ---- */

enum { MOST_BRANCHES_COMPARED = 12, MOST_BONES_BEFORE_A_LIMB = 4 };

/* Of the bones down a chain, a limb is the longest two in a row. Returns their product, or 0. */
static double find_limb_in_chain(const stn_survey *survey, int top, int limb[3]) {
    double best = 0;
    for (int tries = 0; tries < MOST_BONES_BEFORE_A_LIMB; tries++) {
        int middle = stn_survey_below(survey, top);
        int end = stn_survey_below(survey, middle);
        if (end < 0)
            break;
        double size =
            surveyed_distance(survey, top, middle) * surveyed_distance(survey, middle, end);
        if (size > best) {
            best = size;
            limb[0] = top, limb[1] = middle, limb[2] = end;
        }
        top = middle;
    }
    return best;
}

typedef struct {
    stn_limb_pair pair;
    double size;
} limb_candidate;

static limb_candidate pair_branches(const stn_survey *survey, int a, int b) {
    limb_candidate found = {0};
    double first = find_limb_in_chain(survey, a, found.pair.joints[0]);
    double second = find_limb_in_chain(survey, b, found.pair.joints[1]);
    bool alike = first > 0.75 * second && second > 0.75 * first;
    for (int i = 0; alike && i < 3; i++) {
        stn_dvec gap = stn_dvec_minus(survey->joints[found.pair.joints[0][i]].position,
                                      survey->joints[found.pair.joints[1][i]].position);
        alike = fabs(gap.y) < 0.5 * stn_dvec_length(gap);
    }
    found.size = alike ? first + second : 0;
    return found;
}

static double limb_height(const stn_survey *survey, const stn_limb_pair *pair, int joint) {
    return survey->joints[pair->joints[0][joint]].position.y;
}

/* Keeps the largest two pairs. */
static void pair_branches_of(const stn_survey *survey, int fork, limb_candidate best[2]) {
    int branches[MOST_BRANCHES_COMPARED];
    int count = 0;
    for (int child = survey->joints[fork].first_child; child >= 0 && count < MOST_BRANCHES_COMPARED;
         child = survey->joints[child].next_sibling)
        if (survey->joints[child].reach > 10 * survey->least_bone &&
            survey->joints[child].meaning.part != STN_NAMED_HELPER)
            branches[count++] = child;
    for (int a = 0; a < count; a++) {
        for (int b = a + 1; b < count; b++) {
            limb_candidate found = pair_branches(survey, branches[a], branches[b]);
            if (found.size > best[0].size) {
                best[1] = best[0];
                best[0] = found;
            } else if (found.size > best[1].size) {
                best[1] = found;
            }
        }
    }
}

/* The way that the toes point, or else +Z. */
static stn_dvec surveyed_forward(const stn_survey *survey, const stn_limb_pair *legs) {
    stn_dvec forward = {0, 0, survey->least_bone};
    for (int side = 0; side < 2; side++) {
        const stn_surveyed_joint *foot = &survey->joints[legs->joints[side][2]];
        forward = stn_dvec_add(forward,
                               stn_dvec_minus(survey->joints[foot->tip].position, foot->position));
    }
    return forward;
}

static void put_left_limb_first(const stn_survey *survey, stn_limb_pair *pair, stn_dvec left) {
    const stn_surveyed_joint *first = &survey->joints[pair->joints[0][0]];
    stn_dvec gap = stn_dvec_minus(first->position, survey->joints[pair->joints[1][0]].position);
    bool swapped = first->meaning.side == STN_NO_SIDE ? stn_dvec_dot(gap, left) < 0
                                                      : first->meaning.side == STN_RIGHT;
    for (int i = 0; swapped && i < 3; i++) {
        int joint = pair->joints[0][i];
        pair->joints[0][i] = pair->joints[1][i];
        pair->joints[1][i] = joint;
    }
}

bool stn_survey_find_limbs(const stn_survey *survey, stn_limb_pair *arms, stn_limb_pair *legs) {
    limb_candidate best[2] = {0};
    for (int joint = 0; joint < survey->rig->joint_count; joint++)
        pair_branches_of(survey, joint, best);
    if (best[1].size == 0)
        return false;
    bool arms_first = limb_height(survey, &best[0].pair, 0) > limb_height(survey, &best[1].pair, 0);
    *arms = best[!arms_first].pair;
    *legs = best[arms_first].pair;
    stn_dvec left = stn_dvec_cross(STN_DVEC_UP, surveyed_forward(survey, legs));
    put_left_limb_first(survey, arms, left);
    put_left_limb_first(survey, legs, left);
    return limb_height(survey, legs, 2) < limb_height(survey, legs, 0);
}
