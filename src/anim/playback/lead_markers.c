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

static bool has_passed(const stn_clip *clip, const stn_marker *marker, double phase) {
    return marker->time <= phase * clip->length + STN_TIME_SLACK;
}

/* The marker of `other` that stands for the same moment: the nearest of that name, if it is within
 * a quarter of a lap. `*across_seam` says that it is in the lap before or after. */
static const stn_marker *find_twin_marker(const stn_clip *clip, const stn_marker *marker,
                                          const stn_clip *other, bool loops, bool *across_seam) {
    const stn_marker *twin = NULL;
    double nearest = 0.25 + STN_TIME_SLACK;
    for (uint32_t i = 0; i < other->marker_count; i++) {
        if (other->markers[i].name != marker->name)
            continue;
        double gap = fabs(other->markers[i].time / other->length - marker->time / clip->length);
        bool wraps = loops && gap > 0.5;
        gap = wraps ? 1 - gap : gap;
        if (gap < nearest) {
            twin = &other->markers[i];
            nearest = gap;
            *across_seam = wraps;
        }
    }
    return twin;
}

static bool is_between_twin_markers(const stn_clip *clip, const stn_clip *other, double phase,
                                    bool loops) {
    if (stn_is_instant(clip->length) || stn_is_instant(other->length))
        return false;
    for (const stn_marker *marker = clip->markers; marker < clip->markers + clip->marker_count;
         marker++) {
        bool across_seam = false;
        const stn_marker *twin = find_twin_marker(clip, marker, other, loops, &across_seam);
        if (twin &&
            (has_passed(clip, marker, phase) != has_passed(other, twin, phase)) != across_seam)
            return true;
    }
    return false;
}

static double lead_span(const stance_rig *rig, const stn_lead_playback *lead) {
    return rig->clips[lead->clip].space ? 1 : rig->clips[lead->clip].length;
}

static int choose_marker_clip(const stance_rig *rig, stn_layer_state *layer, int heaviest,
                              double time) {
    bool is_steady =
        !layer->marker_clip && layer->before.x == layer->now.x && layer->before.y == layer->now.y;
    if (is_steady)
        return heaviest;
    int last = marker_clip_at(rig, layer, layer->before);
    bool carries_on = last != heaviest && rig->clips[last].marker_count > 0 &&
                      !(layer->lead.flags & STN_PLAYBACK_FRESH) &&
                      is_between_twin_markers(&rig->clips[last], &rig->clips[heaviest],
                                              time / lead_span(rig, &layer->lead),
                                              layer->lead.flags & STN_PLAYBACK_LOOPS);
    layer->marker_clip = carries_on ? (uint16_t)last : 0;
    return carries_on ? last : heaviest;
}

void stn_lead_fire_markers(stn_layer_update *update, const stn_blend *blend, stn_stretch stretch) {
    stn_layer_state *layer = update->layer;
    const stance_rig *rig = update->setup->rig;
    int number = choose_marker_clip(rig, layer, blend->clips[blend->heaviest], stretch.from);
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
    bool acting = layer->action.stage == STN_ACTION_PLAYING;
    stn_anim_event like = {acting ? layer->action.generation : 0, 0, (uint16_t)number,
                           STANCE_ANIM_MARKER, (uint8_t)update->number};
    stn_anim_queue_markers(update->events, rig, like, first, stretch.seams, last);
}
