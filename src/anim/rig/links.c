#include "anim/rig/links.h"

#include "base/assert.h"

typedef struct {
    int first_child, next_sibling; /* -1 for none */
    int depth, size;
} rig_branch;

/* The largest child goes last and takes over its parent's slot, which bounds the slots in use. */
static int plan_rig_walk(stance_rig *rig, const rig_branch *branches, int step, int joint, int slot,
                         int parent_slot) {
    STN_ASSERT(slot < STN_WALK_SLOTS && step < rig->joint_count);
    int largest = branches[joint].first_child;
    rig->walk[step++] =
        (stn_walk_step){(uint8_t)joint, (uint8_t)slot, (uint8_t)parent_slot, largest >= 0};
    if (largest < 0)
        return step;
    for (int child = largest; child >= 0; child = branches[child].next_sibling)
        if (branches[child].size >= branches[largest].size)
            largest = child;
    for (int child = branches[joint].first_child; child >= 0; child = branches[child].next_sibling)
        if (child != largest)
            step = plan_rig_walk(rig, branches, step, child, slot + 1, slot);
    return plan_rig_walk(rig, branches, step, largest, slot, slot);
}

static void link_rig_children(stance_rig *rig, rig_branch *branches, int joint) {
    int depth = branches[joint].depth;
    rig->depth = depth > rig->depth ? depth : rig->depth;
    for (int child = branches[joint].first_child; child >= 0;
         child = branches[child].next_sibling) {
        branches[child].depth = depth + 1;
        rig->links[rig->link_count++] = (stn_joint_link){(uint16_t)child, (uint16_t)joint};
    }
}

static stance_result link_rig_branches(stance_rig *rig, rig_branch *branches) {
    for (int joint = 0; joint < rig->joint_count; joint++)
        branches[joint] = (rig_branch){-1, -1, rig->joints[joint].parent < 0, 1};
    for (int joint = rig->joint_count - 1; joint >= 0; joint--) {
        int parent = rig->joints[joint].parent;
        if (parent < 0)
            continue;
        branches[joint].next_sibling = branches[parent].first_child;
        branches[parent].first_child = joint;
    }

    /* Level by level, so that neighbouring products do not wait for each other. */
    for (int joint = 0; joint < rig->joint_count; joint++)
        if (rig->joints[joint].parent < 0)
            link_rig_children(rig, branches, joint);
    for (int link = 0; link < rig->link_count; link++)
        link_rig_children(rig, branches, rig->links[link].joint);
    for (int joint = 0; joint < rig->joint_count; joint++)
        if (branches[joint].depth == 0)
            return stn_fault(&rig->faults, STANCE_BAD_ARGUMENT,
                             "the parents of joint %d go round in a cycle", joint);

    if (rig->joint_count > STN_PART_JOINTS)
        return stn_ok();
    rig->walk = stn_arena_allocate(&rig->arena, &rig->allocator, (size_t)rig->joint_count + 1,
                                   sizeof *rig->walk);
    if (!rig->walk)
        return stn_out_of_memory();
    for (int link = rig->link_count - 1; link >= 0; link--)
        branches[rig->links[link].parent].size += branches[rig->links[link].joint].size;
    for (int joint = 0, step = 0; joint < rig->joint_count; joint++)
        if (rig->joints[joint].parent < 0)
            step = plan_rig_walk(rig, branches, step, joint, 0, STN_WALK_SLOTS);
    return stn_ok();
}

stance_result stn_rig_link(stance_rig *rig) {
    size_t count = (size_t)rig->joint_count;
    rig->links = stn_arena_allocate(&rig->arena, &rig->allocator, count + 1, sizeof *rig->links);
    rig_branch *branches = stn_allocate(&rig->allocator, count, sizeof *branches);
    stance_result result =
        rig->links && branches ? link_rig_branches(rig, branches) : stn_out_of_memory();
    stn_release(&rig->allocator, branches);
    return result;
}

void stn_rig_descend(const stance_rig *rig, stance_matrix *matrices) {
    for (int i = 0; i < rig->link_count; i++) {
        stn_joint_link link = rig->links[i];
        matrices[link.joint] = stn_matrix_product(&matrices[link.parent], &matrices[link.joint]);
    }
}

void stn_rig_rest_matrices(const stance_rig *rig, stance_matrix *matrices) {
    for (int joint = 0; joint < rig->joint_count; joint++)
        matrices[joint] = stn_matrix_compose(rig->rest[STANCE_TRACK_TRANSLATION][joint],
                                             rig->rest[STANCE_TRACK_ROTATION][joint],
                                             &rig->rest[STANCE_TRACK_SCALE][joint]);
    stn_rig_descend(rig, matrices);
}
