/* What a joint's name says of it, in the spellings that rigging tools use. */
#ifndef STN_ANIM_RETARGET_JOINT_NAMES_H
#define STN_ANIM_RETARGET_JOINT_NAMES_H

#include "anim/rig/clip_unpack.h"

typedef enum { STN_LEFT, STN_RIGHT, STN_NO_SIDE } stn_body_side;

typedef enum {
    STN_NAMED_NOTHING,
    STN_NAMED_ROOT,
    STN_NAMED_HIPS,
    STN_NAMED_SPINE,
    STN_NAMED_NECK,
    STN_NAMED_HEAD,
    STN_NAMED_SHOULDER,
    STN_NAMED_UPPER_ARM,
    STN_NAMED_FOREARM,
    STN_NAMED_HAND,
    STN_NAMED_THIGH,
    STN_NAMED_SHIN,
    STN_NAMED_FOOT,
    STN_NAMED_TOES,
    STN_NAMED_THUMB,
    STN_NAMED_INDEX,
    STN_NAMED_MIDDLE,
    STN_NAMED_RING,
    STN_NAMED_LITTLE,
    STN_NAMED_HELPER /* a control, a twist joint or the tip of a chain */
} stn_named_part;

typedef struct {
    stn_named_part part;
    stn_body_side side;
    bool deforms; /* it is marked as one that moves the mesh */
} stn_joint_meaning;

/* `prefix` is how many letters of the bare name say nothing of the part or the side. */
stn_joint_meaning stn_joint_name_meaning(const char *name, size_t prefix);
/* How many letters at the start of a bare name are its first `words` words; 0 if it has no more. */
size_t stn_joint_prefix_size(const char *bare, int words);
/* Without a namespace: "Hips" for "mixamorig:Hips". */
const char *stn_joint_bare_name(const char *name);
/* With left and right swapped; `name` itself if it has neither; NULL when out of memory. */
const char *stn_name_mirrored(const char *name, stn_clip_scratch *scratch);

#endif
