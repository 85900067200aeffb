#include "anim/playback/fade.h"

#include "anim/rig/blend_space.h"
#include "base/assert.h"

#include <string.h>

static int add_fading_playback(stn_fading_playback *list, int count, stn_fading_playback playback) {
    if (!(playback.share > 0))
        return count;
    for (int i = 0; playback.clip == 0 && i < count; i++)
        if (list[i].clip == 0) {
            list[i].share += playback.share;
            return count;
        }
    STN_ASSERT(count < STANCE_MAX_PLAYING_CLIPS);
    list[count] = playback;
    return count + 1;
}

static int drop_lightest_playback(stn_fading_playback *list, int count) {
    int lightest = 0;
    for (int i = 1; i < count; i++)
        lightest = list[i].share < list[lightest].share ? i : lightest;
    memmove(&list[lightest], &list[lightest + 1], (size_t)(count - lightest - 1) * sizeof *list);
    return count - 1;
}

void stn_layer_switch(const stance_rig *rig, stn_layer_state *layer, stn_lead_playback lead,
                      float fade) {
    stn_fading_playback list[STANCE_MAX_PLAYING_CLIPS];
    int count = 0;
    float weight = stn_lead_weight(layer, layer->fade_time);
    for (int i = 0; i < layer->fading_count; i++) {
        stn_fading_playback playback = layer->fading[i];
        playback.share *= 1 - weight;
        count = add_fading_playback(list, count, playback);
    }
    const stn_lead_playback *old = &layer->lead;
    stn_blend blend = stn_blend_at(rig, old->clip, layer->now.x, layer->now.y);
    bool was_space = rig->clips[old->clip].space != NULL;
    double rate = old->rate;
    if (old->flags & STN_PLAYBACK_FRESH) /* a gait that has yet to be given a rate */
        rate = was_space && !stn_is_instant(blend.length) ? 1 / blend.length : 1;
    for (int i = 0; i < blend.count; i++) {
        double scale = was_space ? rig->clips[blend.clips[i]].length : 1;
        count = add_fading_playback(list, count,
                                    (stn_fading_playback){stn_bounded_float(old->time * scale),
                                                          stn_bounded_float(rate * scale),
                                                          (float)(weight * blend.weights[i]),
                                                          blend.clips[i], old->flags});
    }
    while (count > STN_MOST_FADING)
        count = drop_lightest_playback(list, count);

    STN_ASSERT(count > 0);
    float total = 0;
    for (int i = 0; i < count; i++)
        total += list[i].share;
    for (int i = 0; i < count; i++) {
        layer->fading[i] = list[i];
        layer->fading[i].share /= total;
    }
    layer->fading_count = (uint8_t)count;
    layer->lead = lead;
    layer->marker_clip = 0;
    layer->fade_time = 0;
    layer->fade_length = fade;
    layer->switched = true;
}

double stn_mean_lead_weight(const stn_layer_state *layer, double seconds) {
    double first = stn_lead_weight(layer, layer->fade_time);
    if (first == 1 || seconds <= 0)
        return first;
    double rising = (double)layer->fade_length - layer->fade_time;
    if (rising >= seconds)
        return first + seconds / (2.0 * layer->fade_length);
    return 1 - (1 - first) * rising / (2 * seconds);
}
