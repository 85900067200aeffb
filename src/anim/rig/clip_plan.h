/* Choosing the smallest form for each of a clip's tracks that keeps the pose accurate. */
#ifndef STN_ANIM_RIG_CLIP_PLAN_H
#define STN_ANIM_RIG_CLIP_PLAN_H

#include "anim/rig/rig.h"

/* In the order that they are stored in. */
typedef enum {
    STN_FORM_SWAPPED, /* packed, without x, y or z */
    STN_FORM_PACKED,  /* packed, without w */
    STN_FORM_PRECISE,
    STN_FORM_CONSTANT,
    STN_FORM_VECTOR,
    STN_FORM_LOOSE,
    STN_FORM_MORPH,
    STN_FORM_AT_REST,
    STN_FORM_COUNT
} stn_track_form;

typedef struct {
    const stance_track_desc *track;
    stn_track_form form;
    int dropped;
} stn_planned_track;

typedef struct {
    stn_planned_track *tracks; /* by joint and then kind, one for each at most */
    int track_count;
    float *times; /* the shared timeline */
    int key_count;
    bool verbatim; /* the tracks came out of a clip, so their keys are stored just as they are */
} stn_clip_plan;

/* Puts the tracks in order of joint and then kind. */
void stn_clip_plan_sort(stn_planned_track *tracks, int count);

/* Release the plan whether or not this succeeds. */
bool stn_clip_plan_make(const stance_rig *rig, const stance_clip_desc *desc, stn_clip_plan *plan);
void stn_clip_plan_release(const stance_rig *rig, stn_clip_plan *plan);

void stn_rotation_pack(stn_quad rotation, int dropped, int16_t packed[3]);

#endif
