/* Changing every key of a track alike. The changes are linear, so a cubic's tangents follow. */
#ifndef STN_ANIM_RETARGET_TRACK_MAP_H
#define STN_ANIM_RETARGET_TRACK_MAP_H

#include "anim/retarget/frames.h"

/* A value is first reflected in `plane`, unless that is zero. A rotation q then becomes
 * before * q * after; a translation is turned by `before` and moved by `offset`; and a scale goes
 * to the axes that `after` gives. */
typedef struct {
    stn_dvec plane; /* its unit normal */
    stn_dquat before, after;
    stn_dvec offset;
} stn_track_map;

stn_dvec stn_map_vector(const stn_track_map *map, stn_dvec vector); /* without the offset */
stn_dquat stn_map_rotation(const stn_track_map *map, stn_dquat rotation);
/* Gives the track new values in scratch memory. A morph track stays as it is. */
bool stn_map_track(const stn_track_map *map, stance_track_desc *track, stn_clip_scratch *scratch);

#endif
