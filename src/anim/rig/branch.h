/* A branch: some joints of a rig with all their ancestors, each after its parent. */
#ifndef STN_ANIM_RIG_BRANCH_H
#define STN_ANIM_RIG_BRANCH_H

#include "anim/rig/rig.h"

typedef struct {
    int count;
    uint16_t joints[STN_PART_JOINTS];
    int16_t parents[STN_PART_JOINTS]; /* places in the branch; -1 at the top */
} stn_branch;

/* The joint's place in the branch, or -1. */
static inline int stn_branch_find(const stn_branch *branch, int joint) {
    int at = branch->count - 1;
    while (at >= 0 && branch->joints[at] != joint)
        at--;
    return at;
}

/* Returns the joint's place, or -1, having changed nothing, when there is no room. */
int stn_branch_add(const stance_rig *rig, stn_branch *branch, int joint);

/* The chain from below `top`, which is -1 for the root, towards `joint`: as much of it as fits. */
void stn_branch_below(const stance_rig *rig, int top, int joint, stn_branch *branch);

#endif
