/* A packed clip as tracks again, to be moved to other joints or cut short and packed once more. The
 * round trip keeps every bit. */
#ifndef STN_ANIM_RIG_CLIP_UNPACK_H
#define STN_ANIM_RIG_CLIP_UNPACK_H

#include "anim/rig/clip_plan.h"

/* Memory that lasts while one clip is made. */
typedef struct {
    const stance_allocator *allocator;
    stn_arena arena;
} stn_clip_scratch;

static inline void *stn_clip_scratch_take(stn_clip_scratch *scratch, size_t count, size_t size) {
    return stn_arena_allocate(&scratch->arena, scratch->allocator, count, size);
}

/* `planned[i]` tells the form of `tracks[i]`. A track whose joint is set to -1 is dropped. */
typedef struct {
    stance_track_desc *tracks;
    stn_planned_track *planned;
    int track_count;
    float *times; /* the timeline */
    int key_count;
} stn_unpacked_clip;

bool stn_clip_unpack(const stance_rig *rig, const stn_clip *clip, stn_clip_scratch *scratch,
                     stn_unpacked_clip *unpacked);
/* Gives a prepared clip these keys. It uses `unpacked` up. */
bool stn_clip_repack(stance_rig *rig, stn_unpacked_clip *unpacked, stn_clip *clip);

/* Sets the entry of each joint of one part whose transform a plain clip has a track for, even one
 * that stays at rest. */
void stn_clip_mark_keyed_part(const stance_rig *rig, int clip, int part, bool *joints);

#endif
