/* What is known of each joint before any is taken for a bone, and the limbs that the shape of the
 * tree shows when the names say nothing. */
#ifndef STN_ANIM_RETARGET_SURVEY_H
#define STN_ANIM_RETARGET_SURVEY_H

#include "anim/retarget/frames.h"
#include "anim/retarget/joint_names.h"

typedef struct {
    stn_joint_meaning meaning;
    stn_dvec position; /* at rest */
    int depth;
    int first_child, next_sibling; /* -1 for none */
    int heir, tip;                 /* the next and last joints of the longest chain below it */
    double reach;                  /* that chain's length */
    bool skinned;
} stn_surveyed_joint;

typedef struct {
    const stance_rig *rig;
    stn_surveyed_joint *joints;
    double least_bone; /* joints that are nearer than this are at one place */
} stn_survey;

bool stn_survey_make(const stance_rig *rig, stn_clip_scratch *scratch, stn_survey *survey);

/* The nearest joint above, or along the longest chain below, that is a bone's length away and no
 * helper. A chain's tip will do. -1 for none, and for -1. */
int stn_survey_above(const stn_survey *survey, int joint);
int stn_survey_below(const stn_survey *survey, int joint);

/* The upper, middle and end joints of the left limb and the right. */
typedef struct {
    int joints[2][3];
} stn_limb_pair;

/* Looks for two pairs of like chains, one that goes down and one above it. */
bool stn_survey_find_limbs(const stn_survey *survey, stn_limb_pair *arms, stn_limb_pair *legs);

#endif
