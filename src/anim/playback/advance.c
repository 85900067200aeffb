#include "anim/playback/advance.h"

#include "anim/playback/fade.h"
#include "anim/playback/laps.h"
#include "anim/playback/lead_markers.h"
#include "anim/rig/blend_space.h"
#include "base/assert.h"

/* ---- Rates ---- */

static double own_playback_rate(const stn_layer_update *update, unsigned flags) {
    return stn_playback_rate(update->layer, update->gaits, update->speed, flags);
}

/* Walks and runs that share their phase all take the weighted mean of their lap times. */
static double share_stride_rate(stn_layer_update *update, double lead_length, double lead_weight) {
    stn_layer_state *layer = update->layer;
    const stn_clip *clips = update->setup->rig->clips;
    double lead_rate = own_playback_rate(update, layer->lead.flags);
    double left_over = 1 - lead_weight;
    if (stn_is_instant(lead_length)) /* a still pose does not set the pace */
        lead_weight = 0;
    double weights = lead_weight;
    double lap_time = lead_weight * lead_length / lead_rate;
    for (int i = 0; i < layer->fading_count; i++) {
        const stn_fading_playback *fading = &layer->fading[i];
        if (!stn_playback_strides(fading->flags) || stn_is_instant(clips[fading->clip].length))
            continue;
        double weight = fading->share * left_over;
        weights += weight;
        lap_time += weight * clips[fading->clip].length / own_playback_rate(update, fading->flags);
    }
    if (!(lap_time > weights * 1e-12))
        return lead_rate;
    double laps_per_second = weights / lap_time;
    for (int i = 0; i < layer->fading_count; i++)
        if (stn_playback_strides(layer->fading[i].flags))
            layer->fading[i].rate =
                stn_bounded_float(laps_per_second * clips[layer->fading[i].clip].length);
    return laps_per_second * lead_length;
}

/* ---- Advancing ---- */

static void note_clip_travel(stn_layer_update *update, stn_travel *sum, int clip, double from,
                             double seams, double to, double weight) {
    if (update->setup->root.joint >= 0 && weight > 0)
        stn_travel_add(sum, stn_clip_travel(update->setup, clip, from, seams, to), weight);
}

/* `next` is how what they are fading into moves by itself. */
static void advance_fading_playbacks(stn_layer_update *update, double seconds, double weight,
                                     stn_travel next, stn_travel *travel) {
    stn_layer_state *layer = update->layer;
    const stn_anim_setup *setup = update->setup;
    for (int i = 0; i < layer->fading_count; i++) {
        stn_fading_playback *fading = &layer->fading[i];
        stn_stretch stretch = stn_fading_advance(setup->rig, fading, seconds);
        double to = stn_at_most(stretch.to, setup->rig->clips[fading->clip].length);
        note_clip_travel(update, travel, fading->clip, stretch.from, stretch.seams, to,
                         weight * fading->share);
        if (setup->root.joint >= 0 && stretch.to > to && weight > 0)
            stn_travel_add(travel, stn_clip_run_on(setup, fading->clip, to, stretch.to - to, next),
                           weight * fading->share);
        update->uncovered += fading->clip == 0 ? seconds * weight * fading->share : 0;
    }
}

/* `lead_travel` is already weighted. */
static stn_travel travel_faded_into(const stn_layer_update *update, stn_travel lead_travel,
                                    double weight) {
    if (update->layer->lead.clip == 0 && !update->setup->layers[update->number].additive)
        return update->beneath;
    stn_travel whole = {0};
    stn_travel_add(&whole, lead_travel, weight > 0 ? 1 / weight : 0);
    return whole;
}

/* `rate` is in the units of the lead's `time`. */
static stn_stretch stretch_lead(const stn_lead_playback *lead, double span, double length,
                                double rate, double seconds) {
    stn_stretch stretch = {.from = stn_at_most(lead->time, span)};
    stretch.to = stretch.from + rate * seconds;
    bool loops = lead->flags & STN_PLAYBACK_LOOPS;
    if (stn_is_instant(length)) {
        stretch.to = stretch.from;
        stretch.at_end = !loops;
    } else if (loops) {
        stretch.seams = stn_wrap_laps(&stretch.to, span, STN_TIME_SLACK * (span / length));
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
    stn_stretch stretch = {stn_at_most(lead->time, span), stn_at_most(lead->time, span), 0, false};
    if (!update->frozen) {
        rate =
            update->gaits->share_phase && layer->fading_count && stn_playback_strides(lead->flags)
                ? share_stride_rate(update, blend.length, stn_mean_lead_weight(layer, seconds))
                : own_playback_rate(update, lead->flags);
        if (stn_is_instant(blend.length))
            rate = 0;
        else if (is_space)
            rate /= blend.length;
        stretch = stretch_lead(lead, span, blend.length, rate, seconds);
        stn_lead_fire_markers(update, &blend, stretch);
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

    double weight = stn_mean_lead_weight(layer, seconds);
    stn_travel travel = {0};
    for (int i = 0; i < blend.count; i++) {
        double scale = is_space ? rig->clips[blend.clips[i]].length : 1;
        note_clip_travel(update, &travel, blend.clips[i], stretch.from * scale, stretch.seams,
                         stn_at_most(lead->time, span) * scale, weight * blend.weights[i]);
    }
    update->uncovered += lead->clip == 0 ? seconds * weight : 0;
    advance_fading_playbacks(update, seconds, 1 - weight, travel_faded_into(update, travel, weight),
                             &travel);
    if (update->setup->root.joint >= 0)
        update->travel = stn_travel_chain(update->travel, travel);
    if (layer->fading_count)
        layer->fade_time = (float)(layer->fade_time + seconds);
    return seconds;
}
