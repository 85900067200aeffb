/* A clip's markers, and the rig's list of their names. */
#ifndef STN_ANIM_RIG_MARKERS_H
#define STN_ANIM_RIG_MARKERS_H

#include "anim/rig/clip.h"

/* Checks all the markers, and then adds them all or none. */
stance_result stn_clip_add_markers(stance_rig *rig, stn_clip *clip,
                                   const stance_marker_desc *markers, int count);

/* Marker names are numbered across the rig, from 1, in the order they first appeared. */
uint32_t stn_rig_marker_name_count(const stance_rig *rig);
const char *stn_rig_marker_name(const stance_rig *rig, uint32_t marker); /* "" for 0 */
/* Exactly, or else ignoring case; 0 when there is none. */
uint32_t stn_rig_find_marker_name(const stance_rig *rig, const char *name);

#endif
