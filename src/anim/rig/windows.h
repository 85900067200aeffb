/* A clip's windows: the named stretches in which, for example, a blow can land. */
#ifndef STN_ANIM_RIG_WINDOWS_H
#define STN_ANIM_RIG_WINDOWS_H

#include "anim/rig/rig.h"

#include <stance/strike.h>

/* A list, newest first, that is never changed. So a copy of a rig shares its original's. */
typedef struct stn_window {
    const struct stn_window *older;
    stance_window is;
    uint32_t key; /* a hash of its name, the same in any case */
} stn_window;

/* For a name that is good, and times within the clip. */
stance_result stn_clip_add_window(stance_rig *rig, stn_clip *clip, stance_window window);
/* Gives `clip`, which begins at `start` in another clip, what it covers of that one's windows. */
stance_result stn_clip_inherit_windows(stance_rig *rig, stn_clip *clip, const stn_window *source,
                                       double start);
bool stn_windows_agree(const stn_window *a, const stn_window *b);
bool stn_window_is_named(const stn_window *window, const char *name);

#endif
