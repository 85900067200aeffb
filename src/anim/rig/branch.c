#include "anim/rig/branch.h"

/* Appends `joint` and the `length - 1` ancestors above it, under the place `parent`. */
static int append_branch_chain(const stance_rig *rig, stn_branch *branch, int parent, int joint,
                               int length) {
    int first = branch->count;
    branch->count += length;
    for (int at = branch->count - 1; at >= first; at--, joint = rig->joints[joint].parent) {
        branch->joints[at] = (uint16_t)joint;
        branch->parents[at] = (int16_t)(at > first ? at - 1 : parent);
    }
    return length ? branch->count - 1 : parent;
}

int stn_branch_add(const stance_rig *rig, stn_branch *branch, int joint) {
    int length = 0;
    int known = -1;
    for (int above = joint; above >= 0; above = rig->joints[above].parent) {
        known = stn_branch_find(branch, above);
        if (known >= 0)
            break;
        if (branch->count + ++length > STN_PART_JOINTS)
            return -1;
    }
    return append_branch_chain(rig, branch, known, joint, length);
}

void stn_branch_below(const stance_rig *rig, int top, int joint, stn_branch *branch) {
    int length = 0;
    for (int above = joint; above != top; above = rig->joints[above].parent)
        length++;
    for (; length > STN_PART_JOINTS; length--)
        joint = rig->joints[joint].parent;
    branch->count = 0;
    append_branch_chain(rig, branch, -1, joint, length);
}
