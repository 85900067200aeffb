/* Crossfades. A layer's lead fades in over older playbacks, which share the weight it leaves. */
#ifndef STN_ANIM_PLAYBACK_FADE_H
#define STN_ANIM_PLAYBACK_FADE_H

#include "anim/playback/laps.h"
#include "anim/playback/state.h"
#include "anim/rig/blend_space.h"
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
    if (fade_time >= layer->fade_length - STN_TIME_SLACK)
        return 1;
    double part = fade_time / layer->fade_length;
    return (float)(layer->lead.flags & STN_PLAYBACK_EASED ? stn_ease(part) : part);
}

/* The time of one clip of a blend space that is `laps` into its own lap. */
static inline double stn_blend_clip_time(const stance_rig *rig, const stn_blend *blend, int index,
                                         double laps, double clock) {
    double length = rig->clips[blend->clips[index]].length;
    float phase = blend->phases[index];
    if (phase == 0)
        return laps * length;
    return stn_time_in_lap(phase == STN_OWN_PACE ? clock : (laps + phase) * length, length);
}

/* One clip of a lead that has this weight, as a playback of its own. */
stn_fading_playback stn_lead_part(const stance_rig *rig, const stn_lead_playback *lead,
                                  double clock, const stn_blend *blend, int index, float weight);

/* Drops the lightest past `most`, and makes the shares sum to one. Returns how many are left. */
int stn_keep_heaviest_playbacks(stn_fading_playback *list, int count, int most);

/* Over the next `seconds`. */
double stn_mean_lead_weight(const stn_layer_state *layer, double seconds);

/* A fade that has ended is kept until the next update, for sampling fractions of its last step. */
static inline void stn_layer_drop_ended_fade(stn_layer_state *layer) {
    if (layer->fading_count && layer->fade_time >= layer->fade_length - STN_TIME_SLACK) {
        layer->fading_count = 0;
        layer->fade_time = layer->fade_length = 0;
        layer->lead.flags &= (uint16_t)~STN_PLAYBACK_EASED;
    }
}

/* For a playback with a negative rate. Its stretch ends below zero, and has no seams. */
stn_stretch stn_fading_go_back(const stance_rig *rig, stn_fading_playback *fading, double seconds);

static inline stn_stretch stn_fading_advance(const stance_rig *rig, stn_fading_playback *fading,
                                             double seconds) {
    if (fading->rate < 0)
        return stn_fading_go_back(rig, fading, seconds);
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
