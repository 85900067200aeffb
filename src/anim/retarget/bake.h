/* Retargeting one clip: sampling the source, placing the hips, planting the feet, and writing the
 * target's tracks. */
#ifndef STN_ANIM_RETARGET_BAKE_H
#define STN_ANIM_RETARGET_BAKE_H

#include "anim/retarget/drive.h"

/* Gives the tracks, in scratch memory and with room for `unpacked`'s as well, or NULL. */
stance_track_desc *stn_retarget_bake(const stn_drive *drive, int clip,
                                     const stn_unpacked_clip *unpacked, stn_clip_scratch *scratch,
                                     int *track_count);

#endif
