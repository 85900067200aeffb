#include "anim/retarget/drive.h"

#include "base/assert.h"

enum { MOST_CHAIN_JOINTS = 32 };

/* Joints down the spine or the neck, after the one that they start from. */
typedef struct {
    int joints[MOST_CHAIN_JOINTS + 1];
    int count;
} trunk_chain;

/* The joint of a bone, or of the nearest above it that the body has. */
static int nearest_bone_joint(const stn_physique *body, int bone) {
    while (body->bones.joints[bone] < 0)
        bone = stn_bone_parent(bone);
    return body->bones.joints[bone];
}

static bool is_on_trunk_chain(const stn_physique *body, int joint) {
    for (int bone = 0; bone < STANCE_HUMANOID_BONES; bone++)
        if (body->bones.joints[bone] == joint)
            return bone == STN_BONE_SPINE || bone == STN_BONE_NECK;
    return true;
}

/* `last` is the chest or the head. */
static trunk_chain list_trunk_chain(const stn_physique *body, int last) {
    int top = nearest_bone_joint(body, last - 2);
    int end = nearest_bone_joint(body, last);
    int above[MOST_CHAIN_JOINTS] = {end};
    int count = end != top;
    bool joined = end != top && stn_joint_is_within(body->rig, end, top);
    for (int joint = body->rig->joints[end].parent;
         joined && joint != top && count < MOST_CHAIN_JOINTS;
         joint = body->rig->joints[joint].parent)
        if (is_on_trunk_chain(body, joint))
            above[count++] = joint;
    trunk_chain chain = {{top}, count};
    for (int i = 1; i <= count; i++)
        chain.joints[i] = above[count - i];
    return chain;
}

static int find_driven_joint(const stn_drive *drive, int joint) {
    for (int i = 0; i < drive->count; i++)
        if (drive->joints[i].joint == joint)
            return i;
    return -1;
}

/* Two spines of different lengths bend alike from end to end. */
static void drive_trunk_chain(stn_drive *drive, int last) {
    trunk_chain from = list_trunk_chain(drive->source, last);
    trunk_chain to = list_trunk_chain(drive->target, last);
    for (int i = 1; i <= to.count; i++) {
        if (find_driven_joint(drive, to.joints[i]) >= 0)
            continue;
        int below = i * from.count / to.count;
        int left_over = i * from.count % to.count;
        drive->joints[drive->count] = (stn_driven_joint){
            .joint = to.joints[i],
            .bone = -1,
            .sources = {from.joints[below], from.joints[below + (left_over > 0)]},
            .mix = (double)left_over / to.count,
            .offset = STN_DQUAT_IDENTITY,
            .leader = find_driven_joint(drive, to.joints[i - 1])};
        drive->count++;
    }
    drive->of_bone[last] = find_driven_joint(drive, to.joints[to.count]);
}

static void drive_bone(stn_drive *drive, int bone) {
    int joint = drive->target->bones.joints[bone];
    int from = drive->source->bones.joints[bone];
    /* A shoulder that the source lacks is still driven, since it may hang from the root. */
    if (from < 0 && stn_bone_left_twin(bone) == STN_BONE_SHOULDER)
        from = nearest_bone_joint(drive->source, bone);
    if (stn_bone_left_twin(bone) == STN_BONE_HAND)
        from = drive->source->palms[stn_bone_side(bone)];
    if (joint < 0 || (from < 0 && bone != STN_BONE_ROOT))
        return;
    int above = bone > STN_BONE_HIPS ? stn_bone_parent(bone) : -1;
    while (above >= 0 && drive->of_bone[above] < 0)
        above = stn_bone_parent(above);
    drive->of_bone[bone] = drive->count;
    drive->joints[drive->count++] = (stn_driven_joint){
        .joint = joint,
        .bone = bone,
        .sources = {from, from},
        .offset = stn_dquat_product(stn_dquat_inverse(drive->source->straighten[bone]),
                                    drive->target->straighten[bone]),
        .leader = above >= 0 ? drive->of_bone[above] : -1};
}

static void find_driven_carriers(stn_drive *drive) {
    const stance_rig *rig = drive->target->rig;
    for (int i = 0; i < drive->count; i++) {
        stn_driven_joint *driven = &drive->joints[i];
        driven->carrier = -1;
        for (int joint = rig->joints[driven->joint].parent; joint >= 0 && driven->carrier < 0;
             joint = rig->joints[joint].parent)
            driven->carrier = find_driven_joint(drive, joint);
        if (driven->leader >= 0 && driven->carrier < i &&
            stn_joint_is_within(rig, driven->joint, drive->joints[driven->leader].joint))
            driven->leader = driven->carrier;
        STN_ASSERT(driven->leader < i);
    }
}

bool stn_drive_plan(const stn_physique *source, const stn_physique *target,
                    stn_clip_scratch *scratch, stn_drive *drive) {
    *drive = (stn_drive){source, target, .scale = target->leg_length / source->leg_length};
    drive->joints = stn_clip_scratch_take(scratch, STANCE_HUMANOID_BONES + 2 * MOST_CHAIN_JOINTS,
                                          sizeof *drive->joints);
    if (!drive->joints)
        return false;
    for (int bone = 0; bone < STANCE_HUMANOID_BONES; bone++) {
        drive->of_bone[bone] = -1;
        if (bone == STN_BONE_CHEST || bone == STN_BONE_HEAD)
            drive_trunk_chain(drive, bone);
        else if (bone != STN_BONE_SPINE && bone != STN_BONE_NECK)
            drive_bone(drive, bone);
    }
    find_driven_carriers(drive);
    return true;
}

static stn_dquat source_joint_turn(const stn_drive *drive, const stn_joint_frame *source,
                                   int joint) {
    if (joint < 0)
        return STN_DQUAT_IDENTITY;
    return stn_dquat_product(source[joint].rotation,
                             stn_dquat_inverse(drive->source->reference[joint].rotation));
}

void stn_drive_turns(const stn_drive *drive, const stn_joint_frame *source, stn_dquat *turns) {
    for (int i = 0; i < drive->count; i++) {
        const stn_driven_joint *driven = &drive->joints[i];
        stn_dquat turn = source_joint_turn(drive, source, driven->sources[0]);
        if (driven->mix > 0)
            turn = stn_dquat_mix(turn, source_joint_turn(drive, source, driven->sources[1]),
                                 driven->mix);
        turns[i] = stn_dquat_product(turn, driven->offset);
        if (!stn_bone_is_long(driven->bone))
            continue;
        /* The source may also point a limb by moving its joints. */
        stn_dvec span = stn_bone_span(drive->target, drive->target->reference, driven->bone);
        stn_dquat aim = stn_dquat_between(stn_dquat_turn(turns[i], span),
                                          stn_bone_span(drive->source, source, driven->bone));
        turns[i] = stn_dquat_product(aim, turns[i]);
    }
}

void stn_drive_places(const stn_drive *drive, const stn_dquat *turns,
                      const stn_drive_anchors *anchors, stn_dvec *places) {
    const stn_joint_frame *reference = drive->target->reference;
    for (int i = 0; i < drive->count; i++) {
        const stn_driven_joint *driven = &drive->joints[i];
        if (driven->leader < 0) {
            places[i] = driven->bone == STN_BONE_ROOT ? anchors->root : anchors->hips;
            continue;
        }
        stn_dvec offset = stn_dvec_minus(reference[driven->joint].position,
                                         reference[drive->joints[driven->leader].joint].position);
        places[i] =
            stn_dvec_add(places[driven->leader], stn_dquat_turn(turns[driven->leader], offset));
        if (stn_bone_left_twin(driven->bone) == STN_BONE_THIGH)
            places[i] = stn_dvec_add(places[i], anchors->sockets[stn_bone_side(driven->bone)]);
    }
}
