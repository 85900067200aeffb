#include "anim/playback/advance.h"

#include "anim/playback/fade.h"
#include "anim/playback/inertia.h"
#include "anim/playback/laps.h"
#include "anim/playback/lead_markers.h"
#include "anim/playback/steer.h"
#include "anim/rig/blend_space.h"
#include "anim/rig/clip_unpack.h"
#include "base/assert.h"

/* ---- Rates ---- */

/* The rate that a playback with these flags would have by itself. */
static double own_playback_rate(const stn_layer_update *update, unsigned flags) {
    return flags & STN_PLAYBACK_GAIT ? stn_gait_rate(update->gaits, update->speed, flags)
                                     : stn_action_signed_rate(&update->layer->action);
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

/* Whether the layer shows what is beneath in this clip's place, as far as root motion goes. */
static bool leaves_root_uncovered(const stn_layer_update *update, int clip) {
    const stn_anim_setup *setup = update->setup;
    if (clip == 0 || !setup->layers[update->number].keyed_only || setup->root.joint < 0)
        return clip == 0;
    bool keyed[STN_PART_JOINTS] = {0};
    stn_clip_mark_keyed_part(setup->rig, clip, setup->root.joint / STN_PART_JOINTS, keyed);
    return !keyed[setup->root.joint % STN_PART_JOINTS];
}

/* `next` is how what it is fading into moves by itself. */
static void note_fading_travel(const stn_anim_setup *setup, const stn_fading_playback *fading,
                               stn_stretch stretch, double weight, stn_travel next,
                               stn_travel *sum) {
    bool loops = fading->flags & STN_PLAYBACK_LOOPS;
    double to = stn_kept_between(stretch.to, 0, setup->rig->clips[fading->clip].length);
    stn_travel_add(sum,
                   fading->rate < 0
                       ? stn_clip_sweep(setup, fading->clip, stretch.from, stretch.to, loops)
                       : stn_clip_travel(setup, fading->clip, stretch.from, stretch.seams, to),
                   weight);
    if (stretch.to != to && !loops)
        stn_travel_add(sum, stn_clip_run_on(setup, fading->clip, to, stretch.to - to, next),
                       weight);
}

static void advance_fading_playbacks(stn_layer_update *update, double seconds, double weight,
                                     stn_travel next, stn_travel *travel) {
    stn_layer_state *layer = update->layer;
    const stn_anim_setup *setup = update->setup;
    for (int i = 0; i < layer->fading_count; i++) {
        stn_fading_playback *fading = &layer->fading[i];
        stn_stretch stretch = stn_fading_advance(setup->rig, fading, seconds);
        if (setup->root.joint >= 0 && weight > 0)
            note_fading_travel(setup, fading, stretch, weight * fading->share, next, travel);
        if (leaves_root_uncovered(update, fading->clip))
            update->uncovered += seconds * weight * fading->share;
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

/* In the units of the lead's time. */
static double lead_rate(stn_layer_update *update, const stn_blend *blend, double seconds) {
    stn_layer_state *layer = update->layer;
    unsigned flags = layer->lead.flags;
    double rate =
        update->gaits->share_phase && layer->fading_count && stn_playback_strides(flags)
            ? share_stride_rate(update, blend->length, stn_mean_lead_weight(layer, seconds))
            : own_playback_rate(update, flags);
    if (stn_is_instant(blend->length))
        return 0;
    return update->setup->rig->clips[layer->lead.clip].space ? rate / blend->length : rate;
}

static double lead_travel_weight(const stn_layer_update *update, double seconds) {
    bool is_whole = update->layer->action.options & STN_ACTION_WHOLE_TRAVEL;
    return is_whole ? 1 : stn_mean_lead_weight(update->layer, seconds);
}

/* Its travel is weighted. */
static stn_lead_step run_lead_forwards(stn_layer_update *update, const stn_blend *blend,
                                       double rate, double seconds) {
    stn_layer_state *layer = update->layer;
    stn_lead_playback *lead = &layer->lead;
    const stance_rig *rig = update->setup->rig;
    bool is_space = rig->clips[lead->clip].space != NULL;
    double span = is_space ? 1 : blend->length;
    stn_stretch stretch = {stn_at_most(lead->time, span), stn_at_most(lead->time, span), 0, false};
    if (!update->frozen) {
        stretch = stretch_lead(lead, span, blend->length, rate, seconds);
        stn_lead_fire_markers(update, blend, stretch);
    }
    if (stretch.at_end && layer->action.mode == STANCE_PLAY_ONCE) {
        double to_end = rate > 0 ? (span - stretch.from) / rate : 0;
        seconds = to_end < seconds - STN_TIME_SLACK ? to_end : seconds;
        stretch.to = span;
    }
    lead->time = stretch.at_end && stretch.to < span ? span : stretch.to;
    lead->rate = stn_bounded_float(rate);
    lead->flags = (uint16_t)((lead->flags & ~STN_PLAYBACK_FRESH) |
                             (stretch.seams > 0 ? STN_PLAYBACK_LAPPED : 0));

    stn_lead_step step = {.seconds = seconds, .ended = stretch.at_end};
    double weight = lead_travel_weight(update, seconds);
    for (int i = 0; i < blend->count; i++) {
        double scale = is_space ? rig->clips[blend->clips[i]].length : 1;
        note_clip_travel(update, &step.travel, blend->clips[i], stretch.from * scale, stretch.seams,
                         stn_at_most(lead->time, span) * scale, weight * blend->weights[i]);
    }
    return step;
}

static stn_lead_step advance_lead(stn_layer_update *update, const stn_blend *blend,
                                  double seconds) {
    stn_layer_state *layer = update->layer;
    const stn_blend_space *space = update->setup->rig->clips[layer->lead.clip].space;
    double rate = update->frozen ? 0 : lead_rate(update, blend, seconds);
    float least = update->setup->layers[update->number].marker_weight;
    update->is_muted =
        least > 0 && stn_lead_weight(layer, layer->fade_time + seconds) * layer->now.weight < least;
    bool is_steered =
        (layer->action.options & STN_ACTION_STEERED) || (space && space->is_out_of_phase);
    if (update->frozen || !is_steered)
        return run_lead_forwards(update, blend, rate, seconds);
    stn_lead_step step = stn_lead_steer(update, blend, rate, seconds);
    stn_travel whole = step.travel;
    step.travel = (stn_travel){0};
    stn_travel_add(&step.travel, whole, lead_travel_weight(update, step.seconds));
    return step;
}

double stn_layer_advance(stn_layer_update *update, double seconds, bool *ended) {
    stn_layer_state *layer = update->layer;
    stn_blend blend =
        stn_blend_at(update->setup->rig, layer->lead.clip, layer->now.x, layer->now.y);
    double time = layer->lead.time, clock = layer->clock;
    stn_lead_step step = advance_lead(update, &blend, seconds);
    *ended = step.ended;
    seconds = step.seconds;

    double weight = lead_travel_weight(update, seconds);
    if (leaves_root_uncovered(update, blend.clips[blend.heaviest]))
        update->uncovered += seconds * weight;
    if (layer->fading_count) {
        advance_fading_playbacks(update, seconds, 1 - weight,
                                 travel_faded_into(update, step.travel, weight), &step.travel);
        layer->fade_time = (float)(layer->fade_time + seconds);
    }
    if (update->new_inertia)
        stn_inertia_note_lead(update, &blend, time, clock);
    if (update->extras)
        stn_inertia_advance(update, seconds, &step.travel);
    if (update->setup->root.joint >= 0)
        update->travel = stn_travel_chain(update->travel, step.travel);
    return seconds;
}
