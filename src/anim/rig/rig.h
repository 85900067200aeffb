/* What a rig holds. */
#ifndef STN_ANIM_RIG_RIG_H
#define STN_ANIM_RIG_RIG_H

#include "anim/rig/clip.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/names.h"

enum { STN_JOINT_NAMES = 1, STN_CLIP_NAMES, STN_MARKER_NAMES, STN_CLIP_ALIASES };

typedef struct {
    uint16_t joint, parent;
} stn_joint_link;

/* A step of a walk down the tree that keeps only the matrices it will need again, in a few slots.
 */
typedef struct {
    uint8_t joint, slot;
    uint8_t parent_slot; /* STN_WALK_SLOTS for a root */
    bool has_children;
} stn_walk_step;

enum { STN_WALK_SLOTS = 8 }; /* a slot is added only where a branch halves */

struct stance_rig {
    int joint_count, morph_count, skin_count, clip_count;
    stn_clip *clips; /* by number; clip 0 is the rest pose */
    /* Padded with identities to whole vectors. Scales of nearly one are made exactly one. */
    stn_quad *rest[STN_CHANNELS];
    bool scaled; /* some scale at rest is not one */
    int link_count, depth;
    stn_joint_link *links; /* every joint that has a parent, the shallowest first */
    stn_walk_step *walk;   /* NULL for a rig of more than one part */
    bool *moves, *shifts;  /* by joint: some clip changes it; some clip changes its translation */
    stn_joint_range shifting; /* whole vectors of joints that include all those that shift */
    stance_joint_info *joints;
    float *morph_rest;
    stance_skin_desc *skins;
    double extent;     /* of the joints at rest */
    int frame_limit;   /* above every frame of its sprite clips */
    const char *stem;  /* of its file, or NULL */
    int *mapped_bones; /* what the user said of the humanoid, or NULL; see retarget/humanoid.h */
    stn_names names;
    const char **marker_names;
    uint32_t clip_capacity, marker_name_count, marker_name_capacity;
    const stance_rig *original; /* whose joints and keys it borrows, or NULL; see rig_copy.h */
    stn_arena arena;
    stance_allocator allocator;
    stn_faults faults;
    long other_owners;           /* atomic */
    long holds, uses, abandoned; /* atomic; the owner's own hold is not counted. See holds.h. */
};

static inline int stn_rig_part_count(const stance_rig *rig) {
    return (rig->joint_count + STN_PART_JOINTS - 1) / STN_PART_JOINTS;
}

static inline int stn_rig_part_size(const stance_rig *rig, int part) {
    int left = rig->joint_count - part * STN_PART_JOINTS;
    return left < STN_PART_JOINTS ? left : STN_PART_JOINTS;
}

/* How far a joint's rotation or scale may be moved as exporters' noise. Errors add up down a chain,
 * so a deep rig gets less. */
static inline double stn_rig_noise(const stance_rig *rig) {
    return rig->depth <= 20 ? 5e-6 : 1e-4 / rig->depth;
}

bool stn_floats_finite(const float *values, size_t count);

#endif
