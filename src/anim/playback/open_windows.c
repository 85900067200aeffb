#include "anim/playback/open_windows.h"

#include "anim/rig/blend_space.h"

/* A clip's way through the last update, in seconds. In a loop `from` may lie in another lap. */
typedef struct {
    const stn_clip *clip;
    double from, to;
    bool has_lapped;
    bool is_new, is_over;
    double share; /* of the update, before it was over */
} clip_passage;

static bool window_holds(const stn_window *window, double time) {
    return time >= window->is.from - STN_TIME_SLACK && time < window->is.to - STN_TIME_SLACK;
}

/* The clip whose windows count, and in `*scale` its seconds for each unit of the lead's time. */
static const stn_clip *windowed_clip(const stance_rig *rig, const stn_layer_state *layer, int clip,
                                     double *scale) {
    *scale = 1;
    if (!rig->clips[clip].space)
        return &rig->clips[clip];
    stn_blend blend = stn_blend_at(rig, clip, layer->now.x, layer->now.y);
    *scale = rig->clips[blend.clips[blend.heaviest]].length;
    return &rig->clips[blend.clips[blend.heaviest]];
}

static bool lead_is_live(const stn_layer_state *layer) {
    return layer->action.stage == STN_ACTION_PLAYING ||
           (layer->action.stage == STN_ACTION_NONE && (layer->lead.flags & STN_PLAYBACK_GAIT));
}

/* The list of the clip that the layer plays, and its time there. An action that has been asked for
 * counts as being at its start. */
static const stn_window *windows_of_layer(const stance_rig *rig, const stn_layer_state *layer,
                                          double *time) {
    bool is_asked = layer->action.stage == STN_ACTION_ASKED;
    double scale;
    const stn_clip *clip =
        windowed_clip(rig, layer, is_asked ? layer->action.clip : layer->lead.clip, &scale);
    *time = is_asked ? layer->action.start : layer->lead.time * scale;
    return (is_asked && layer->action.rate >= 0) || lead_is_live(layer) ? clip->windows : NULL;
}

static size_t list_open_windows(const stance_animator *animator, const char *name,
                                stance_window *windows, size_t capacity) {
    size_t count = 0;
    for (int number = 0; animator && number < animator->setup->layer_count; number++) {
        double time;
        const stn_window *window =
            windows_of_layer(animator->setup->rig, &animator->state->layers[number], &time);
        for (; window; window = window->older) {
            if (!window_holds(window, time) || (name && !stn_window_is_named(window, name)))
                continue;
            if (count++ < capacity)
                windows[count - 1] = window->is;
        }
    }
    return count;
}

size_t stance_animator_open_windows(const stance_animator *animator, stance_window *windows,
                                    size_t capacity) {
    return list_open_windows(animator, NULL, windows, windows ? capacity : 0);
}

bool stance_animator_during(const stance_animator *animator, const char *name) {
    return name && list_open_windows(animator, name, NULL, 0) > 0;
}

/* ---- Spans ---- */

static stn_window_span span_of_window(const stn_window *window, const clip_passage *passage,
                                      double from, double to) {
    stn_window_span span = {window, 0, passage->share,
                            .was_open = !passage->is_new && window_holds(window, from),
                            .is_open = !passage->is_over && window_holds(window, to)};
    if (from == to)
        return span;
    double one = (window->is.from - from) / (to - from),
           other = (window->is.to - from) / (to - from);
    span.from = stn_kept_between(stn_at_most(one, other), 0, passage->share);
    span.to = stn_kept_between(one > other ? one : other, 0, passage->share);
    return span;
}

static uint32_t add_window_spans(const clip_passage *passage, stn_window_span *spans,
                                 uint32_t count) {
    double lap_before =
        passage->from < passage->to ? passage->clip->length : -passage->clip->length;
    for (int laps = passage->has_lapped; laps >= 0; laps--) {
        double from = passage->from + laps * lap_before, to = passage->to + laps * lap_before;
        for (const stn_window *window = passage->clip->windows; window; window = window->older) {
            bool is_crossed = (from > to ? from : to) >= window->is.from - STN_TIME_SLACK &&
                              (from < to ? from : to) < window->is.to - STN_TIME_SLACK;
            if (is_crossed && count < STN_MOST_WINDOW_SPANS)
                spans[count++] = span_of_window(window, passage, from, to);
        }
    }
    return count;
}

/* An action that reaches its end within an update hands the rest of it to the gait. */
static bool has_just_handed_over(const stn_layer_state *layer, float step) {
    return layer->switched && layer->fading_count > 0 && layer->fade_time < step &&
           (layer->lead.flags & STN_PLAYBACK_GAIT);
}

uint32_t stn_animator_window_spans(const stance_animator *animator,
                                   stn_window_span spans[STN_MOST_WINDOW_SPANS]) {
    const stance_rig *rig = animator->setup->rig;
    float step = animator->state->step;
    uint32_t count = 0;
    for (int number = 0; number < animator->setup->layer_count; number++) {
        const stn_layer_state *layer = &animator->state->layers[number];
        if (has_just_handed_over(layer, step)) {
            const stn_fading_playback *done = &layer->fading[layer->fading_count - 1];
            count = add_window_spans(
                &(clip_passage){&rig->clips[done->clip], done->time - (double)done->rate * step,
                                done->time, .is_over = true, .share = 1 - layer->fade_time / step},
                spans, count);
        }
        const stn_lead_playback *lead = &layer->lead;
        double scale;
        const stn_clip *clip = windowed_clip(rig, layer, lead->clip, &scale);
        if (!clip->windows || (!lead_is_live(layer) && lead->rate == 0))
            continue;
        count = add_window_spans(
            &(clip_passage){clip, (lead->time - (double)lead->rate * step) * scale,
                            lead->time * scale, .has_lapped = lead->flags & STN_PLAYBACK_LAPPED,
                            .is_new = layer->switched, .is_over = !lead_is_live(layer), .share = 1},
            spans, count);
    }
    return count;
}
