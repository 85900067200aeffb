/* The persistent form of an animator's extras, with clips, layers and joints by name. */
#ifndef STN_ANIM_PERSIST_EXTRAS_FORMAT_H
#define STN_ANIM_PERSIST_EXTRAS_FORMAT_H

#include "anim/playback/animator.h"

void stn_extras_write(const stance_animator *animator, stn_writer *writer);
/* After the rest of the state. What names something that is gone is dropped. */
void stn_extras_read(const stance_animator *animator, stn_reader *reader);
/* Whether updating and sampling can rely on them. */
bool stn_extras_are_sound(const stn_anim_setup *setup, const stn_anim_extras *extras);

#endif
