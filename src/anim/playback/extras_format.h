/* The persistent form of an animator's extras, with clips, layers and joints by name. */
#ifndef STN_ANIM_PLAYBACK_EXTRAS_FORMAT_H
#define STN_ANIM_PLAYBACK_EXTRAS_FORMAT_H

#include "anim/playback/animator.h"

void stn_extras_write(const stance_animator *animator, stn_writer *writer);
/* After the rest of the state. What names something that is gone is dropped. */
void stn_extras_read(const stance_animator *animator, stn_reader *reader);
/* Whether updating and sampling can rely on them. */
bool stn_extras_are_sound(const stn_anim_setup *setup, const stn_anim_extras *extras);

/* These three are shared with the rest of the state's format. */
void stn_playbacks_write(stn_writer *writer, const stance_rig *rig, const stn_fading_playback *list,
                         int count);
/* False when a clip is gone. */
bool stn_playbacks_read(stn_reader *in, const stn_anim_setup *setup, stn_fading_playback *list,
                        int count);
/* A layer with no name is matched by its number. -1 when there is none. */
int stn_match_layer_name(const stn_anim_setup *setup, const char *name, int number);

#endif
