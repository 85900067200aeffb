/* Questions about a rig that only the library asks. */
#ifndef STN_ANIM_RIG_RIG_INFO_H
#define STN_ANIM_RIG_RIG_INFO_H

#include <stance/rig.h>

/* By name or else by alias, exactly or else ignoring case; 0 for none, with no error set. */
int stn_rig_clip_number(const stance_rig *rig, const char *name);
/* Adds `the clips are ...` to the last error. */
void stn_rig_append_clips(const stance_rig *rig);

/* Covers the joints, and the clips' names and lengths in order: equal for two rigs only if a state
 * copied from one is good for the other. Adding a clip changes it; adding a marker does not. */
uint64_t stn_rig_fingerprint(const stance_rig *rig);

#endif
