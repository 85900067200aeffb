#include "anim/playback/state_check.h"

#include "anim/playback/steer.h"
#include "anim/rig/rig.h"

static bool is_state_amount(double value) {
    return value >= 0 && value <= 2e38;
}

static bool layer_controls_are_sound(stn_layer_controls controls) {
    return is_state_amount(fabsf(controls.x)) && is_state_amount(fabsf(controls.y)) &&
           controls.weight >= 0 && controls.weight <= 1;
}

bool stn_playbacks_are_sound(const stance_rig *rig, const stn_fading_playback *list, int count) {
    double shares = 0;
    for (const stn_fading_playback *fading = list; fading < list + count; fading++) {
        if (fading->clip > rig->clip_count || rig->clips[fading->clip].space ||
            fading->flags > STN_PLAYBACK_ALL || !is_state_amount(fabsf(fading->rate)) ||
            !is_state_amount(fading->rate < 0 ? fabsf(fading->time) : fading->time) ||
            !is_state_amount(fading->share))
            return false;
        shares += fading->share;
    }
    return count == 0 || fabs(shares - 1) < 1e-4;
}

static bool fading_playbacks_are_sound(const stance_rig *rig, const stn_layer_state *layer) {
    return layer->fading_count <= STN_MOST_FADING && is_state_amount(layer->fade_time) &&
           is_state_amount(layer->fade_length) &&
           stn_playbacks_are_sound(rig, layer->fading, layer->fading_count);
}

static bool layer_action_is_sound(const stance_rig *rig, const stn_anim_state *state,
                                  const stn_layer_state *layer) {
    const stn_action_state *action = &layer->action;
    const stn_lead_playback *lead = &layer->lead;
    if (action->stage > STN_ACTION_CANCELLED || !is_state_amount(action->fade) ||
        !is_state_amount(action->fade_out) || action->options > STN_ACTION_ALL_OPTIONS)
        return false;
    unsigned options = action->options & ~(unsigned)STN_ACTION_FADE_IS_SET;
    if (action->stage == STN_ACTION_NONE || action->stage == STN_ACTION_CANCELLED)
        return action->clip == 0 && action->generation == 0 && options <= STN_ACTION_INERTIAL_IN;
    if (action->clip == 0 || action->clip > rig->clip_count || action->generation == 0 ||
        action->generation > state->generations || action->mode > STANCE_PLAY_LOOP ||
        action->uninterruptible > 1 || !is_state_amount(action->start) ||
        !is_state_amount(action->end) || !(fabsf(action->rate) <= STN_FASTEST_RATE))
        return false;
    if (action->stage == STN_ACTION_ASKED)
        return options < STN_ACTION_STEERED;
    bool needs_steering = action->rate < 0 || options >= STN_ACTION_YOYO;
    if (needs_steering != ((action->options & STN_ACTION_STEERED) != 0) ||
        ((action->options & STN_ACTION_RANGED) && action->start > action->end))
        return false;
    return (lead->clip == action->clip && !(lead->flags & STN_PLAYBACK_GAIT) &&
            ((lead->flags & STN_PLAYBACK_LOOPS) != 0) == stn_action_wraps(action));
}

static bool layer_state_is_sound(const stance_rig *rig, const stn_anim_state *state,
                                 const stn_layer_state *layer) {
    const stn_lead_playback *lead = &layer->lead;
    return layer->marker_clip <= rig->clip_count && !rig->clips[layer->marker_clip].space &&
           lead->clip <= rig->clip_count && lead->flags <= STN_PLAYBACK_ALL &&
           is_state_amount(lead->time) && is_state_amount(fabsf(lead->rate)) &&
           is_state_amount(layer->clock) && fading_playbacks_are_sound(rig, layer) &&
           layer_action_is_sound(rig, state, layer) && layer_controls_are_sound(layer->wanted) &&
           layer_controls_are_sound(layer->now) && layer_controls_are_sound(layer->before);
}

bool stn_anim_state_is_sound(const stn_anim_setup *setup, const stn_anim_state *state) {
    const stn_gait_set *gaits = &state->gaits;
    for (int gait = 0; gait < 3; gait++)
        if (gaits->clips[gait] > setup->rig->clip_count || !gaits->clips[gait] != !gaits->clips[0])
            return false;
    stance_vec3 moved = state->motion.translation;
    if (!stn_floats_finite((const float[]){moved.x, moved.y, moved.z, state->motion.yaw}, 4) ||
        !stn_is_amount(gaits->clip_speeds[0]) || !stn_is_amount(gaits->clip_speeds[1]) ||
        !is_state_amount(state->step) || state->gait > STANCE_ACTIVITY_RUN ||
        gaits->share_phase > 1 || state->updated > 1 || state->has_extras > 1 ||
        state->generations > INT64_MAX)
        return false;
    for (int number = 0; number < setup->layer_count; number++)
        if (!layer_state_is_sound(setup->rig, state, &state->layers[number]))
            return false;
    return state->layers[0].wanted.weight == 1 && state->layers[0].now.weight == 1 &&
           state->layers[0].before.weight == 1;
}

bool stn_anim_event_is_sound(const stn_anim_setup *setup, stn_anim_event event) {
    bool is_marker = event.kind == STANCE_ANIM_MARKER;
    return event.kind <= STANCE_ANIM_CANCELLED && event.layer < setup->layer_count &&
           event.clip > 0 && event.clip <= setup->rig->clip_count &&
           event.marker <= setup->rig->marker_name_count && is_marker == (event.marker > 0) &&
           (is_marker || event.generation > 0);
}
