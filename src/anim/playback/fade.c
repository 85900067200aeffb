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

int stn_keep_heaviest_playbacks(stn_fading_playback *list, int count, int most) {
    STN_ASSERT(count > 0);
    while (count > most)
        count = drop_lightest_playback(list, count);
    float total = 0;
    for (int i = 0; i < count; i++)
        total += list[i].share;
    for (int i = 0; i < count; i++)
        list[i].share /= total;
    return count;
}

stn_fading_playback stn_lead_part(const stance_rig *rig, const stn_lead_playback *lead,
                                  double clock, const stn_blend *blend, int index, float weight) {
    stn_fading_playback part = {stn_bounded_float(lead->time), lead->rate,
                                (float)(weight * blend->weights[index]), blend->clips[index],
                                lead->flags};
    if (!rig->clips[lead->clip].space)
        return part;
    part.time = stn_bounded_float(stn_blend_clip_time(rig, blend, index, lead->time, clock));
    part.rate = stn_bounded_float(lead->rate * rig->clips[part.clip].length);
    if (blend->phases[index] == STN_OWN_PACE)
        part.rate = lead->rate != 0 ? 1 : 0;
    if (blend->phases[index] != 0)
        part.flags |= STN_PLAYBACK_LOOPS | STN_PLAYBACK_LAPPED;
    return part;
}

stn_stretch stn_fading_go_back(const stance_rig *rig, stn_fading_playback *fading, double seconds) {
    double length = rig->clips[fading->clip].length;
    stn_stretch stretch = {.from = stn_kept_between(fading->time, 0, length)};
    stretch.to = stretch.from + fading->rate * seconds;
    bool wraps = stretch.to < 0 && (fading->flags & STN_PLAYBACK_LOOPS);
    fading->time = stn_bounded_float(wraps ? stn_time_in_lap(stretch.to, length) : stretch.to);
    fading->flags |= wraps ? STN_PLAYBACK_LAPPED : 0;
    return stretch;
}

/* For one clip of a gait that has yet to be given a rate. */
static float unplayed_gait_rate(const stance_rig *rig, int gait, const stn_blend *blend,
                                int index) {
    if (!rig->clips[gait].space || blend->phases[index] == STN_OWN_PACE)
        return 1;
    double rate = stn_is_instant(blend->length) ? 1 : 1 / blend->length;
    return stn_bounded_float(rate * rig->clips[blend->clips[index]].length);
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
    for (int i = 0; i < blend.count; i++) {
        stn_fading_playback part = stn_lead_part(rig, old, layer->clock, &blend, i, weight);
        if ((old->flags & STN_PLAYBACK_FRESH) && (old->flags & STN_PLAYBACK_GAIT))
            part.rate = unplayed_gait_rate(rig, old->clip, &blend, i);
        count = add_fading_playback(list, count, part);
    }
    count = stn_keep_heaviest_playbacks(list, count, STN_MOST_FADING);
    memcpy(layer->fading, list, (size_t)count * sizeof *list);
    layer->clock = 0;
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
