#include "anim/mix.h"

static double rewind_playback(double time, double by, double length, unsigned flags) {
    time -= by;
    if (time < 0 && (flags & STN_PLAYBACK_LAPPED) && length > 0)
        time = time >= -length ? time + length : fmod(time, length) + length;
    return time < 0 ? 0 : time < length ? time : length;
}

static float rewind_control(float now, float before, double back) {
    return back < 1 ? (float)(now + ((double)before - now) * back) : before;
}

void stn_layer_mix(const stance_rig *rig, const stn_layer_state *layer, float step, double back,
                   stn_mix *mix) {
    double seconds = back * step;
    float weight = stn_lead_weight(layer, layer->fade_time - seconds);
    stn_mix_entry *entry = mix->entries;
    for (int i = 0; weight < 1 && i < layer->fading_count; i++) {
        const stn_fading_playback *fading = &layer->fading[i];
        *entry++ = (stn_mix_entry){rewind_playback(fading->time, seconds * fading->rate,
                                                   rig->clips[fading->clip].length, fading->flags),
                                   fading->share * (1 - weight), fading->clip};
    }

    const stn_lead_playback *lead = &layer->lead;
    const stn_clip *clip = &rig->clips[lead->clip];
    double time = rewind_playback(lead->time, seconds * lead->rate, clip->space ? 1 : clip->length,
                                  lead->flags);
    if (clip->space) {
        stn_blend blend =
            stn_blend_at(rig, lead->clip, rewind_control(layer->now.x, layer->before.x, back),
                         rewind_control(layer->now.y, layer->before.y, back));
        for (int i = 0; i < blend.count; i++)
            *entry++ = (stn_mix_entry){time * rig->clips[blend.clips[i]].length,
                                       (float)(weight * blend.weights[i]), blend.clips[i]};
    } else {
        *entry++ = (stn_mix_entry){time, weight, lead->clip};
    }
    mix->count = (int)(entry - mix->entries);
    mix->weight = rewind_control(layer->now.weight, layer->before.weight, back);
}
