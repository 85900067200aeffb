/* A humanoid made to order, as different tools would rig it. It needs no test library. */
#ifndef TEST_CLIPS_PUPPET_H
#define TEST_CLIPS_PUPPET_H

#include <stance/clips.h>

enum { PUPPET_TRUNK = 7, PUPPET_SIDE = 11, PUPPET_JOINTS = PUPPET_TRUNK + 2 * PUPPET_SIDE };

/* Of the left side. The right side's follow, PUPPET_SIDE later. */
enum {
    PUPPET_HIPS = 1,
    PUPPET_HEAD = 6,
    PUPPET_SHOULDER,
    PUPPET_UPPER_ARM,
    PUPPET_FOREARM,
    PUPPET_HAND,
    PUPPET_INDEX,
    PUPPET_INDEX_2,
    PUPPET_THIGH,
    PUPPET_SHIN,
    PUPPET_FOOT,
    PUPPET_TOES,
    PUPPET_TOE_TIP
};

typedef enum {
    PUPPET_MIXAMO,
    PUPPET_VRM,
    PUPPET_VROID,
    PUPPET_RIGIFY,
    PUPPET_BIPED,
    PUPPET_DAZ,
    PUPPET_SMPL,
    PUPPET_ACCLAIM,
    PUPPET_NUMBERED,
    PUPPET_NAMINGS
} puppet_naming;

typedef struct {
    puppet_naming naming;
    double unit;        /* of its own for a metre; 1 */
    double droop;       /* of the arms, from 0 for a T to 1 for an A */
    double legs;        /* how long they are; 1 */
    uint32_t axes;      /* if set, the seed of a turn for each joint's axes */
    bool backwards;     /* it faces -Z */
    bool loose_feet;    /* they hang from the root, as in a rig made for IK */
    const char *prefix; /* before every name */
    stance_allocator allocator;
} puppet_desc;

stance_rig *puppet_create(puppet_desc desc);

/* Of every pose of the figure's clips on a puppet, retargeted, trimmed and mirrored; 0 on failure.
 */
uint64_t puppet_baked_hash(void);
#define PUPPET_BAKED_HASH UINT64_C(0x479b99b5044d942c)

#endif
