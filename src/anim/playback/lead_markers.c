#include "anim/playback/lead_markers.h"

#include "base/assert.h"

static int marker_clip_at(const stance_rig *rig, const stn_layer_state *layer,
                          stn_layer_controls controls) {
    if (layer->marker_clip)
        return layer->marker_clip;
    stn_blend blend = stn_blend_at(rig, layer->lead.clip, controls.x, controls.y);
    return blend.clips[blend.heaviest];
}

int stn_layer_marker_clip(const stance_rig *rig, const stn_layer_state *layer) {
    return marker_clip_at(rig, layer, layer->now);
}

/* A clip as it lies in the lap of its blend. */
typedef struct {
    const stn_clip *clip;
    float shift;
} phased_clip;

static double marker_phase(phased_clip phased, const stn_marker *marker) {
    double phase = marker->time / phased.clip->length - phased.shift;
    return phase < 0 ? phase + 1 : phase;
}

static bool has_passed(phased_clip phased, const stn_marker *marker, double phase) {
    return marker_phase(phased, marker) <= phase + STN_TIME_SLACK / phased.clip->length;
}

/* The marker of `other` that stands for the same moment: the nearest of that name, if it is within
 * a quarter of a lap. `*across_seam` says that it is in the lap before or after. */
static const stn_marker *find_twin_marker(phased_clip own, const stn_marker *marker,
                                          phased_clip other, bool loops, bool *across_seam) {
    const stn_marker *twin = NULL;
    double nearest = 0.25 + STN_TIME_SLACK;
    for (uint32_t i = 0; i < other.clip->marker_count; i++) {
        const stn_marker *candidate = &other.clip->markers[i];
        if (candidate->name != marker->name)
            continue;
        double gap = fabs(marker_phase(other, candidate) - marker_phase(own, marker));
        bool wraps = loops && gap > 0.5;
        gap = wraps ? 1 - gap : gap;
        if (gap < nearest) {
            twin = candidate;
            nearest = gap;
            *across_seam = wraps;
        }
    }
    return twin;
}

static bool is_between_twin_markers(phased_clip own, phased_clip other, double phase, bool loops) {
    if (stn_is_instant(own.clip->length) || stn_is_instant(other.clip->length) ||
        own.shift == STN_OWN_PACE || other.shift == STN_OWN_PACE)
        return false;
    for (uint32_t i = 0; i < own.clip->marker_count; i++) {
        const stn_marker *marker = &own.clip->markers[i];
        bool across_seam = false;
        const stn_marker *twin = find_twin_marker(own, marker, other, loops, &across_seam);
        if (twin &&
            (has_passed(own, marker, phase) != has_passed(other, twin, phase)) != across_seam)
            return true;
    }
    return false;
}

static double lead_span(const stance_rig *rig, const stn_lead_playback *lead) {
    return rig->clips[lead->clip].space ? 1 : rig->clips[lead->clip].length;
}

static float phase_in_space(const stn_blend_space *space, int clip) {
    for (int i = 0; space && space->is_out_of_phase && i < space->point_count; i++)
        if (space->clips[i] == clip)
            return space->phases[i];
    return 0;
}

stn_marker_source stn_lead_choose_markers(stn_layer_update *update, const stn_blend *blend,
                                          double time) {
    const stance_rig *rig = update->setup->rig;
    stn_layer_state *layer = update->layer;
    stn_marker_source heaviest = {blend->clips[blend->heaviest], blend->phases[blend->heaviest]};
    bool is_steady =
        !layer->marker_clip && layer->before.x == layer->now.x && layer->before.y == layer->now.y;
    if (is_steady)
        return heaviest;
    stn_marker_source last = {marker_clip_at(rig, layer, layer->before), 0};
    last.phase = phase_in_space(rig->clips[layer->lead.clip].space, last.clip);
    bool carries_on =
        last.clip != heaviest.clip && rig->clips[last.clip].marker_count > 0 &&
        !(layer->lead.flags & STN_PLAYBACK_FRESH) &&
        is_between_twin_markers((phased_clip){&rig->clips[last.clip], last.phase},
                                (phased_clip){&rig->clips[heaviest.clip], heaviest.phase},
                                time / lead_span(rig, &layer->lead),
                                layer->lead.flags & STN_PLAYBACK_LOOPS);
    layer->marker_clip = carries_on ? (uint16_t)last.clip : 0;
    return carries_on ? last : heaviest;
}

static void queue_lead_markers(const stn_layer_update *update, int clip, uint32_t first,
                               double seams, uint32_t last, bool backwards) {
    const stn_action_state *action = &update->layer->action;
    stn_anim_event like = {action->generation, 0, (uint16_t)clip, STANCE_ANIM_MARKER,
                           (uint8_t)update->number};
    if (!update->is_muted)
        stn_anim_queue_markers(update->events, update->setup->rig, like, first, seams, last,
                               backwards);
}

/* How many of its lap's markers a leg has passed at `time`, and in `*lap` which lap that is. */
static uint32_t markers_passed(const stn_clip *clip, double time, bool wraps, bool backwards,
                               double *lap) {
    double into = wraps ? stn_time_in_lap(time, clip->length) : time;
    *lap = into == time ? 0 : round((time - into) / clip->length);
    uint32_t count = stn_markers_up_to(clip, into);
    return backwards ? clip->marker_count - count : count;
}

void stn_leg_fire_markers(const stn_layer_update *update, int number, stn_leg leg) {
    const stn_clip *clip = &update->setup->rig->clips[number];
    if (clip->marker_count == 0)
        return;
    bool backwards = leg.to < leg.from;
    bool wraps = leg.wraps && !stn_is_instant(clip->length);
    double ahead = backwards ? -STN_TIME_SLACK : STN_TIME_SLACK;
    /* A fresh start at an end of the clip does not reach round to the other end. */
    bool starts_inside = leg.from >= 0 && leg.from <= clip->length;
    double first_lap, last_lap;
    uint32_t first = markers_passed(clip, leg.fresh ? leg.from - ahead : leg.from + ahead,
                                    wraps && !(leg.fresh && starts_inside), backwards, &first_lap);
    uint32_t last = markers_passed(clip, leg.to + ahead, wraps, backwards, &last_lap);
    queue_lead_markers(update, number, first, fabs(last_lap - first_lap), last, backwards);
}

void stn_lead_fire_markers(stn_layer_update *update, const stn_blend *blend, stn_stretch stretch) {
    stn_layer_state *layer = update->layer;
    const stance_rig *rig = update->setup->rig;
    int number = stn_lead_choose_markers(update, blend, stretch.from).clip;
    const stn_clip *clip = &rig->clips[number];
    STN_ASSERT(!clip->space);
    if (clip->marker_count == 0)
        return;
    double scale = number == layer->lead.clip ? 1 : clip->length / lead_span(rig, &layer->lead);
    bool fresh = layer->lead.flags & STN_PLAYBACK_FRESH;
    uint32_t first =
        stn_markers_up_to(clip, stretch.from * scale + (fresh ? -STN_TIME_SLACK : STN_TIME_SLACK));
    uint32_t last = stretch.at_end ? clip->marker_count
                                   : stn_markers_up_to(clip, stretch.to * scale + STN_TIME_SLACK);
    queue_lead_markers(update, number, first, stretch.seams, last, false);
}
