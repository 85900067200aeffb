#include "anim/playback/playback.h"

#include <string.h>

/* ---- A new lead ---- */

static int add_fading_playback(stn_fading_playback *list, int count, stn_fading_playback playback) {
    if (!(playback.share > 0))
        return count;
    for (int i = 0; playback.clip == 0 && i < count; i++)
        if (list[i].clip == 0) {
            list[i].share += playback.share;
            return count;
        }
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

    float total = 0;
    for (int i = 0; i < count; i++)
        total += list[i].share;
    for (int i = 0; i < count; i++) {
        layer->fading[i] = list[i];
        layer->fading[i].share /= total;
    }
    layer->fading_count = (uint8_t)count;
    layer->lead = lead;
    layer->fade_time = 0;
    layer->fade_length = fade;
    layer->switched = true;
}

/* ---- Rates ---- */

static double own_playback_rate(const stn_layer_update *update, unsigned flags) {
    return stn_playback_rate(update->layer, update->gaits, update->speed, flags);
}

static bool playback_strides(unsigned flags) {
    return flags & (STN_PLAYBACK_WALKS | STN_PLAYBACK_RUNS);
}

/* Walks and runs that share their phase all take the weighted mean of their lap times. */
static double share_stride_rate(stn_layer_update *update, double lead_length, double lead_weight) {
    stn_layer_state *layer = update->layer;
    const stn_clip *clips = update->setup->rig->clips;
    double lead_rate = own_playback_rate(update, layer->lead.flags);
    double weights = lead_weight;
    double lap_time = lead_weight * lead_length / lead_rate;
    for (int i = 0; i < layer->fading_count; i++) {
        const stn_fading_playback *fading = &layer->fading[i];
        if (!playback_strides(fading->flags))
            continue;
        double weight = fading->share * (1 - lead_weight);
        weights += weight;
        lap_time += weight * clips[fading->clip].length / own_playback_rate(update, fading->flags);
    }
    if (!(lap_time > weights * 1e-12))
        return lead_rate;
    double laps_per_second = weights / lap_time;
    for (int i = 0; i < layer->fading_count; i++)
        if (playback_strides(layer->fading[i].flags))
            layer->fading[i].rate =
                stn_bounded_float(laps_per_second * clips[layer->fading[i].clip].length);
    return laps_per_second * lead_length;
}

/* ---- Advancing ---- */

static double mean_lead_weight(const stn_layer_state *layer, double seconds) {
    double first = stn_lead_weight(layer, layer->fade_time);
    if (first == 1 || seconds <= 0)
        return first;
    double rising = (double)layer->fade_length - layer->fade_time;
    if (rising >= seconds)
        return first + seconds / (2.0 * layer->fade_length);
    return 1 - (1 - first) * rising / (2 * seconds);
}

/* Returns how many times the end of a lap was passed. */
static double wrap_playback_time(double *time, double length, double slack) {
    if (*time < length - slack)
        return 0;
    double into = *time < length * 1.5 ? *time + slack - length : fmod(*time + slack, length);
    double seams = round((*time + slack - into) / length);
    *time = into > 2 * slack && seams > 0 ? into - slack : 0;
    return seams > 0 ? seams : 1;
}

static double clamp_to_clip(double time, double length) {
    return time < length ? time : length;
}

static void note_clip_travel(stn_layer_update *update, stn_travel *sum, int clip, double from,
                             double seams, double to, double weight) {
    if (update->setup->root.joint >= 0 && weight > 0)
        stn_travel_add(sum, stn_clip_travel(update->setup, clip, from, seams, to), weight);
}

static void advance_fading_playbacks(stn_layer_update *update, double seconds, double weight,
                                     stn_travel *travel) {
    stn_layer_state *layer = update->layer;
    for (int i = 0; i < layer->fading_count; i++) {
        stn_fading_playback *fading = &layer->fading[i];
        double length = update->setup->rig->clips[fading->clip].length;
        double from = clamp_to_clip(fading->time, length);
        double to = from + fading->rate * seconds;
        double seams = 0;
        if (stn_is_instant(length))
            to = 0;
        else if (fading->flags & STN_PLAYBACK_LOOPS)
            seams = wrap_playback_time(&to, length, STN_TIME_SLACK);
        fading->time = stn_bounded_float(to);
        fading->flags |= seams > 0 ? STN_PLAYBACK_LAPPED : 0;
        note_clip_travel(update, travel, fading->clip, from, seams, clamp_to_clip(to, length),
                         weight * fading->share);
        update->uncovered += fading->clip == 0 ? seconds * weight * fading->share : 0;
    }
}

/* Where the lead goes in a step, in the units of its `time`. */
typedef struct {
    double from, to, seams;

    bool at_end;
} lead_stretch;

static void fire_lead_markers(stn_layer_update *update, const stn_blend *blend,
                              lead_stretch stretch) {
    stn_layer_state *layer = update->layer;
    const stance_rig *rig = update->setup->rig;
    const stn_clip *clip = &rig->clips[blend->clips[blend->heaviest]];
    if (clip->marker_count == 0)
        return;
    double scale = rig->clips[layer->lead.clip].space ? clip->length : 1;
    bool fresh = layer->lead.flags & STN_PLAYBACK_FRESH;
    uint32_t first =
        stn_markers_up_to(clip, stretch.from * scale + (fresh ? -STN_TIME_SLACK : STN_TIME_SLACK));
    uint32_t last = stretch.at_end ? clip->marker_count
                                   : stn_markers_up_to(clip, stretch.to * scale + STN_TIME_SLACK);
    bool acting = layer->action.stage == STN_ACTION_PLAYING;
    stn_anim_event like = {acting ? layer->action.generation : 0, 0, blend->clips[blend->heaviest],
                           STANCE_ANIM_MARKER, (uint8_t)update->number};
    stn_anim_queue_markers(update->events, rig, like, first, stretch.seams, last);
}

/* `rate` is in the units of the lead's `time`. */
static lead_stretch stretch_lead(const stn_lead_playback *lead, double span, double length,
                                 double rate, double seconds) {
    lead_stretch stretch = {.from = clamp_to_clip(lead->time, span)};
    stretch.to = stretch.from + rate * seconds;
    bool loops = lead->flags & STN_PLAYBACK_LOOPS;
    if (stn_is_instant(length)) {
        stretch.to = stretch.from;
        stretch.at_end = !loops;
    } else if (loops) {
        stretch.seams = wrap_playback_time(&stretch.to, span, STN_TIME_SLACK * (span / length));
    } else {
        stretch.at_end = stretch.to >= span - STN_TIME_SLACK * (span / length);
    }
    return stretch;
}

double stn_layer_advance(stn_layer_update *update, double seconds, bool *ended) {
    stn_layer_state *layer = update->layer;
    stn_lead_playback *lead = &layer->lead;
    const stance_rig *rig = update->setup->rig;
    bool is_space = rig->clips[lead->clip].space != NULL;
    stn_blend blend = stn_blend_at(rig, lead->clip, layer->now.x, layer->now.y);
    double span = is_space ? 1 : blend.length;

    double rate = 0;
    lead_stretch stretch = {clamp_to_clip(lead->time, span), clamp_to_clip(lead->time, span), 0,
                            false};
    if (!update->frozen) {
        rate = update->gaits->share_phase && layer->fading_count && playback_strides(lead->flags)
                   ? share_stride_rate(update, blend.length, mean_lead_weight(layer, seconds))
                   : own_playback_rate(update, lead->flags);
        rate = stn_is_instant(blend.length) ? 0 : is_space ? rate / blend.length : rate;
        stretch = stretch_lead(lead, span, blend.length, rate, seconds);
        fire_lead_markers(update, &blend, stretch);
    }
    if (stretch.at_end && layer->action.mode == STANCE_PLAY_ONCE) {
        double to_end = rate > 0 ? (span - stretch.from) / rate : 0;
        seconds = to_end < seconds - STN_TIME_SLACK ? to_end : seconds;
        stretch.to = span;
    }
    *ended = stretch.at_end;
    lead->time = stretch.at_end && stretch.to < span ? span : stretch.to;
    lead->rate = stn_bounded_float(rate);
    lead->flags = (uint16_t)((lead->flags & ~STN_PLAYBACK_FRESH) |
                             (stretch.seams > 0 ? STN_PLAYBACK_LAPPED : 0));

    double weight = mean_lead_weight(layer, seconds);
    stn_travel travel = {0};
    for (int i = 0; i < blend.count; i++) {
        double scale = is_space ? rig->clips[blend.clips[i]].length : 1;
        note_clip_travel(update, &travel, blend.clips[i], stretch.from * scale, stretch.seams,
                         clamp_to_clip(lead->time, span) * scale, weight * blend.weights[i]);
    }
    update->uncovered += lead->clip == 0 ? seconds * weight : 0;
    advance_fading_playbacks(update, seconds, 1 - weight, &travel);
    if (update->setup->root.joint >= 0)
        update->travel = stn_travel_chain(update->travel, travel);
    if (layer->fading_count)
        layer->fade_time = (float)(layer->fade_time + seconds);
    return seconds;
}
