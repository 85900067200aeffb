/* An animator's persistent form, which also gives its hash. Only what is in use is written. */
#ifndef STN_ANIM_PERSIST_WRITE_H
#define STN_ANIM_PERSIST_WRITE_H

#include "anim/playback/animator.h"

/* The state, and the queue if there is one, with clips, layers and markers by name. */
void stn_animator_write(const stance_animator *animator, stn_writer *writer);
void stn_playbacks_write(stn_writer *writer, const stance_rig *rig, const stn_fading_playback *list,
                         int count);

#endif
