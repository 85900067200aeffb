/* The one timeline that a clip's linear tracks share. It holds their real key times, so putting a
 * track on it loses nothing. */
#ifndef STN_ANIM_RIG_CLIP_TIMELINE_H
#define STN_ANIM_RIG_CLIP_TIMELINE_H

#include "anim/rig/clip_plan.h"

/* Makes the timeline for the tracks that are STN_FORM_PRECISE or STN_FORM_VECTOR, and turns those
 * that do not fit it into STN_FORM_LOOSE. */
bool stn_clip_plan_timeline(const stance_allocator *allocator, stn_clip_plan *plan);

/* Returns how many are left. */
size_t stn_sort_unique_times(float *times, size_t count);

#endif
