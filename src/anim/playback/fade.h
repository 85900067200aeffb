/* Crossfades. A layer's lead fades in over older playbacks, which share the weight it leaves. */
#ifndef STN_ANIM_PLAYBACK_FADE_H
#define STN_ANIM_PLAYBACK_FADE_H

#include "anim/playback/laps.h"
#include "anim/playback/state.h"
#include "anim/rig/rig.h"

/* Fades `lead` in over whatever the layer shows now. */
void stn_layer_switch(const stance_rig *rig, stn_layer_state *layer, stn_lead_playback lead,
                      float fade);

/* The lead's weight this far into its fade. */
static inline float stn_lead_weight(const stn_layer_state *layer, double fade_time) {
    if (layer->fading_count == 0)
        return 1;
    if (fade_time < 0)
        return 0;
    return fade_time >= layer->fade_length - STN_TIME_SLACK
               ? 1
               : (float)(fade_time / layer->fade_length);
}

/* Over the next `seconds`. */
double stn_mean_lead_weight(const stn_layer_state *layer, double seconds);

/* A fade that has ended is kept until the next update, for sampling fractions of its last step. */
static inline void stn_layer_drop_ended_fade(stn_layer_state *layer) {
    if (layer->fading_count && layer->fade_time >= layer->fade_length - STN_TIME_SLACK) {
        layer->fading_count = 0;
        layer->fade_time = layer->fade_length = 0;
    }
}

static inline stn_stretch stn_fading_advance(const stance_rig *rig, stn_fading_playback *fading,
                                             double seconds) {
    double length = rig->clips[fading->clip].length;
    stn_stretch stretch = {.from = stn_at_most(fading->time, length)};
    stretch.to = stretch.from + fading->rate * seconds;
    if (stn_is_instant(length))
        stretch.to = 0;
    else if (fading->flags & STN_PLAYBACK_LOOPS)
        stretch.seams = stn_wrap_laps(&stretch.to, length, STN_TIME_SLACK);
    fading->time = stn_bounded_float(stretch.to);
    fading->flags |= stretch.seams > 0 ? STN_PLAYBACK_LAPPED : 0;
    return stretch;
}

#endif
