/* Coasting: the update in which nothing happens but that time passes. Most updates are like that,
 * and this does them with the same bits as the long way. */
#ifndef STN_ANIM_PLAYBACK_COAST_H
#define STN_ANIM_PLAYBACK_COAST_H

#include "anim/playback/advance.h"
#include "anim/playback/fade.h"
#include "base/assert.h"

/* Where a layer's lead will be. */
typedef struct {
    double time, rate;
} stn_coasting_lead;

static inline bool stn_layer_has_travel(const stance_rig *rig, const stn_layer_state *layer) {
    bool travels = rig->clips[layer->lead.clip].parts != NULL;
    for (int i = 0; i < layer->fading_count; i++)
        travels |= rig->clips[layer->fading[i].clip].parts != NULL;
    return travels;
}

STN_INLINE bool stn_plan_moving_lead(const stn_clip *clip, double from, double rate, double seconds,
                                     stn_coasting_lead *lead) {
    *lead = (stn_coasting_lead){from + rate * seconds, rate};
    if (lead->time >= clip->length - 2 * STN_TIME_SLACK)
        return false;
    /* With the few markers that a clip has, this is quicker than a search. */
    enum { FEW_MARKERS = 4 };
    double after = from + STN_TIME_SLACK;
    double until = lead->time + STN_TIME_SLACK;
    if (clip->marker_count > FEW_MARKERS)
        return stn_markers_up_to(clip, after) == stn_markers_up_to(clip, until);
    size_t crossed = 0;
    STN_KEEP_LOOP
    for (uint32_t i = 0; i < clip->marker_count; i++)
        crossed += (size_t)(until >= clip->markers[i].time) - (after >= clip->markers[i].time);
    return crossed == 0;
}

static inline bool stn_lead_has_begun(const stn_lead_playback *lead) {
    return !(lead->flags & STN_PLAYBACK_FRESH);
}

STN_INLINE bool stn_plan_coasting(const stn_anim_setup *setup, const stn_anim_state *state,
                                  int number, double speed, double seconds,
                                  stn_coasting_lead *planned) {
    const stn_layer_state *layer = &state->layers[number];
    const stn_lead_playback *lead = &layer->lead;
    const stn_clip *clip = &setup->rig->clips[lead->clip];
    if (clip->space || layer->marker_clip ||
        (layer->action.options & (STN_ACTION_STEERED | STN_ACTION_FADE_IS_SET)) ||
        (setup->root.joint >= 0 && stn_layer_has_travel(setup->rig, layer)))
        return false;
    if (layer->action.stage == STN_ACTION_PLAYING)
        return stn_lead_has_begun(lead) &&
               stn_plan_moving_lead(clip, lead->time, layer->action.rate, seconds, planned);

    *planned = (stn_coasting_lead){stn_at_most(lead->time, clip->length), 0};
    if (layer->action.stage != STN_ACTION_NONE)
        return layer->action.stage == STN_ACTION_HELD && stn_lead_has_begun(lead);
    if (number == 0 && stn_base_keeps_pose(setup, state))
        return stn_lead_has_begun(lead);
    unsigned gait = number == 0 ? state->gait : STANCE_ACTIVITY_IDLE;
    uint16_t wanted = number == 0 ? state->gaits.clips[gait] : 0;
    if (lead->clip != wanted || (lead->flags & ~STN_PLAYBACK_LAPPED) != stn_gait_flags(gait) ||
        (state->gaits.share_phase && layer->fading_count))
        return false;
    return wanted == 0 ||
           stn_plan_moving_lead(clip, lead->time, stn_gait_rate(&state->gaits, speed, lead->flags),
                                seconds, planned);
}

STN_INLINE void stn_coast_layer(const stance_rig *rig, stn_layer_state *layer,
                                stn_coasting_lead planned, double seconds) {
    layer->lead.time = planned.time;
    layer->lead.rate = (float)planned.rate;
    layer->switched = false;
    layer->before = layer->now;
    layer->now = layer->wanted;
    stn_layer_drop_ended_fade(layer);
    if (layer->fading_count == 0)
        return;
    for (int i = 0; i < layer->fading_count; i++)
        stn_fading_advance(rig, &layer->fading[i], seconds);
    layer->fade_time = (float)(layer->fade_time + seconds);
}

bool stn_coast_upper_layers(const stn_anim_setup *setup, stn_anim_state *state, double seconds);

/* Does the whole update and returns true, or changes nothing and returns false. After true there
 * are no events and no root motion, and the gait and the actions are as they were. `speed` and
 * `seconds` are finite and not negative. */
STN_INLINE bool stn_animator_coast(const stn_anim_setup *setup, stn_anim_state *state, double speed,
                                   double seconds) {
    STN_ASSERT(stn_is_amount(speed) && stn_is_amount(seconds));
    stn_coasting_lead base;
    if (!state->updated || state->has_extras || seconds > STN_LONGEST_STEP ||
        stn_gait_pick(setup, state, speed) != state->gait ||
        !stn_plan_coasting(setup, state, 0, speed, seconds, &base) ||
        (setup->layer_count > 1 && !stn_coast_upper_layers(setup, state, seconds)))
        return false;
    stn_coast_layer(setup->rig, &state->layers[0], base, seconds);
    state->motion = (stance_root_motion){0};
    state->step = (float)fabs(seconds); /* never minus zero */
    return true;
}

#endif
