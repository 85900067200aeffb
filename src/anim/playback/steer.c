#include "anim/playback/steer.h"

#include "anim/playback/lead_markers.h"

enum { MOST_STEERED_LAPS = 1024 }; /* in one update */

double stn_action_settle(const stn_clip *clip, stn_action_state *action) {
    double length = clip->length;
    bool has_end = action->end > 0;
    bool backwards = action->rate < 0;
    double first = stn_at_most(action->start, length);
    if (stn_is_instant(length))
        first = 0;
    else if (action->mode == STANCE_PLAY_LOOP && !has_end && !(action->options & STN_ACTION_YOYO))
        first = fmod(action->start, length);
    if (backwards && first == 0)
        first = length;
    if (backwards)
        action->options |= STN_ACTION_STEERED;
    if (!has_end && !(action->options & STN_ACTION_YOYO))
        return first;

    double last = backwards ? 0 : length;
    if (has_end) /* an end at the very start is given as next to nothing */
        last = action->end < STN_TIME_SLACK ? 0 : stn_at_most(action->end, length);
    stn_time_range range = {stn_at_most(first, last), first < last ? last : first};
    if (first > last && !backwards)
        action->options |= STN_ACTION_FLIPPED;
    backwards |= first > last;
    action->options |= (uint16_t)(STN_ACTION_STEERED | STN_ACTION_RANGED |
                                  (backwards ? STN_ACTION_TURNS_AT_LOW : 0));
    action->start = (float)range.low;
    action->end = range.high < length ? (float)range.high : stn_bounded_seconds(2 * length);
    range = stn_action_range(clip, action);
    return backwards ? range.high : range.low;
}

/* A lead on its way through one step. Times are in the lead's units. */
typedef struct {
    stn_layer_update *update;
    const stn_blend *blend;
    stn_marker_source source;
    double span, slack;
    bool wraps;
    double time;
    bool fresh; /* the markers at `time` have yet to fire */
    stn_travel travel;
} lead_walk;

/* The same stretch as one clip of the blend sees it. */
static stn_leg leg_of_clip(const lead_walk *walk, int clip, float phase, double to) {
    const stance_rig *rig = walk->update->setup->rig;
    double scale =
        clip == walk->update->layer->lead.clip ? 1 : rig->clips[clip].length / walk->span;
    double shift = phase * rig->clips[clip].length;
    return (stn_leg){walk->time * scale + shift, to * scale + shift, walk->wraps || phase > 0,
                     walk->fresh};
}

static void add_leg_travel(const stn_layer_update *update, stn_travel *sum, int clip, stn_leg leg,
                           double weight) {
    if (update->setup->root.joint >= 0)
        stn_travel_add(sum, stn_clip_sweep(update->setup, clip, leg.from, leg.to, leg.wraps),
                       weight);
}

static void walk_lead_to(lead_walk *walk, double to) {
    const stn_blend *blend = walk->blend;
    if (walk->source.phase != STN_OWN_PACE)
        stn_leg_fire_markers(walk->update, walk->source.clip,
                             leg_of_clip(walk, walk->source.clip, walk->source.phase, to));
    stn_travel travel = {0};
    for (int i = 0; i < blend->count; i++)
        if (blend->phases[i] != STN_OWN_PACE)
            add_leg_travel(walk->update, &travel, blend->clips[i],
                           leg_of_clip(walk, blend->clips[i], blend->phases[i], to),
                           blend->weights[i]);
    walk->travel = stn_travel_chain(walk->travel, travel);
    walk->time = to;
    walk->fresh = false;
}

static void walk_own_paced_clips(lead_walk *walk, bool fresh, double seconds) {
    stn_layer_state *layer = walk->update->layer;
    const stn_blend *blend = walk->blend;
    stn_leg leg = {layer->clock, layer->clock + seconds, true, fresh};
    if (walk->source.phase == STN_OWN_PACE)
        stn_leg_fire_markers(walk->update, walk->source.clip, leg);
    for (int i = 0; i < blend->count; i++)
        if (blend->phases[i] == STN_OWN_PACE)
            add_leg_travel(walk->update, &walk->travel, blend->clips[i], leg, blend->weights[i]);
    layer->clock = stn_at_most(leg.to, 1e30);
}

static void walk_round_laps(lead_walk *walk, double distance) {
    stn_lead_playback *lead = &walk->update->layer->lead;
    walk_lead_to(walk, walk->time + distance);
    /* Going backwards is going forwards in a mirror. */
    double ahead = distance < 0 ? walk->span - walk->time : walk->time;
    if (distance != 0 && stn_wrap_laps(&ahead, walk->span, walk->slack) > 0) {
        lead->flags |= STN_PLAYBACK_LAPPED;
        walk->time = distance < 0 ? walk->span - ahead : ahead;
    }
}

/* Returns the distance that was left at the action's end, or -1 if it goes on. */
static double walk_within_range(lead_walk *walk, stn_time_range range, double distance) {
    stn_action_state *action = &walk->update->layer->action;
    bool loops = action->mode == STANCE_PLAY_LOOP;
    bool backwards = distance < 0;
    double width = range.high - range.low;
    double left = fabs(distance);
    if (width <= 2 * walk->slack || left == 0) {
        walk_lead_to(walk, walk->time);
        return loops || width > 2 * walk->slack ? -1 : left;
    }
    if (left > width * MOST_STEERED_LAPS)
        left = fmod(left, 2 * width) + width * (MOST_STEERED_LAPS - 2);
    for (;;) {
        double bound = backwards ? range.low : range.high;
        double room = fabs(bound - walk->time);
        if (left < room - walk->slack) {
            walk_lead_to(walk, backwards ? walk->time - left : walk->time + left);
            return -1;
        }
        walk_lead_to(walk, bound);
        left = left > room + walk->slack ? left - room : 0;
        bool is_far_end = backwards == ((action->options & STN_ACTION_TURNS_AT_LOW) != 0);
        if ((action->options & STN_ACTION_YOYO) && (loops || is_far_end)) {
            action->options ^= STN_ACTION_FLIPPED;
            backwards = !backwards;
        } else if (loops) {
            walk->time = backwards ? range.high : range.low;
            walk->fresh = true;
        } else {
            return left;
        }
    }
}

/* Sampling within the step goes back from the lead's time at its rate. A lead that has turned or
 * stopped is given its mean rate, so that this stays between where it was and where it is. */
static double rate_for_sampling(const stn_action_state *action, double rate, double moved,
                                double seconds) {
    bool jumps = action->mode == STANCE_PLAY_LOOP && !(action->options & STN_ACTION_YOYO);
    return jumps || seconds == 0 ? rate : moved / seconds;
}

stn_lead_step stn_lead_steer(stn_layer_update *update, const stn_blend *blend, double rate,
                             double seconds) {
    stn_layer_state *layer = update->layer;
    stn_lead_playback *lead = &layer->lead;
    const stn_clip *clip = &update->setup->rig->clips[lead->clip];
    bool is_instant = stn_is_instant(blend->length);
    double span = clip->space ? 1 : clip->length;
    stn_time_range range = {0, is_instant ? 0 : span};
    if (!is_instant && (layer->action.options & STN_ACTION_RANGED)) {
        range = stn_action_range(clip, &layer->action);
        double scale = clip->space ? clip->length : 1;
        range = (stn_time_range){range.low / scale, range.high / scale};
    }
    double from = stn_kept_between(lead->time, range.low, range.high);
    bool fresh = lead->flags & STN_PLAYBACK_FRESH;
    lead_walk walk = {.update = update,
                      .blend = blend,
                      .source = stn_lead_choose_markers(update, blend, from),
                      .span = span,
                      .slack = is_instant ? 0 : STN_TIME_SLACK * (span / blend->length),
                      .wraps = (lead->flags & STN_PLAYBACK_LOOPS) && !is_instant,
                      .time = from,
                      .fresh = fresh};

    stn_lead_step step = {.seconds = seconds};
    if (walk.wraps) {
        walk_round_laps(&walk, rate * seconds);
    } else if (lead->flags & STN_PLAYBACK_LOOPS) {
        walk_lead_to(&walk, from);
    } else {
        double left = walk_within_range(&walk, range, rate * seconds);
        step.ended = left >= 0;
        if (step.ended && layer->action.mode == STANCE_PLAY_ONCE)
            step.seconds =
                rate != 0 ? stn_kept_between(seconds - left / fabs(rate), 0, seconds) : 0;
        rate = rate_for_sampling(&layer->action, rate, walk.time - from, step.seconds);
    }
    if (clip->space && clip->space->has_own_pace && rate != 0)
        walk_own_paced_clips(&walk, fresh, step.seconds);
    lead->time = walk.time;
    lead->rate = stn_bounded_float(rate);
    lead->flags &= (uint16_t)~STN_PLAYBACK_FRESH;
    step.travel = walk.travel;
    return step;
}
