/* Matching an animator's state to a rig and layers by their names. */
#ifndef STN_ANIM_PERSIST_READ_H
#define STN_ANIM_PERSIST_READ_H

#include "anim/playback/animator.h"

/* Reads what stn_animator_write wrote into `animator`'s state and queue; with no queue, the events
 * are checked and dropped. A refusal changes nothing: STANCE_BAD_FILE for damage, STANCE_MISMATCH
 * for a clip or a busy layer that is gone. A layer that the bytes lack starts afresh. */
stance_result stn_animator_read(stance_animator *animator, stn_reader *reader);
/* Carries a state over to another setup, perhaps of another rig, by names. Whatever is gone is
 * dropped, with no event. `to`'s state need not have been initialised. */
void stn_animator_carry_over(const stance_animator *from, stance_animator *to);

/* False when a clip is gone. */
bool stn_playbacks_read(stn_reader *in, const stn_anim_setup *setup, stn_fading_playback *list,
                        int count);
/* A layer with no name is matched by its number. -1 when there is none. */
int stn_match_layer_name(const stn_anim_setup *setup, const char *name, int number);

#endif
