#include "anim/playback/actions.h"

#include "anim/playback/steer.h"
#include "anim/rig/rig.h"

stance_result stn_animator_overflow(const stance_animator *animator) {
    return stn_fault(&animator->setup->faults, STANCE_EVENT_OVERFLOW,
                     "this call's events do not fit beside the %u waiting in room for %u; poll "
                     "them, raise event_capacity or set drop_oldest",
                     (unsigned)animator->events->count, (unsigned)animator->events->capacity);
}

static stance_result check_asked_layer(const stance_animator *animator, int layer) {
    stn_clear_error();
    if (!animator)
        return stn_animator_missing();
    if (layer < 0 || layer >= animator->setup->layer_count)
        return stn_fault(&animator->setup->faults, STANCE_BAD_ARGUMENT,
                         "there is no layer %d; the base is 0, and there are %d over it", layer,
                         animator->setup->layer_count - 1);
    return stn_ok();
}

static stance_result check_asked_fade(const stance_animator *animator, double fade, bool no_fade) {
    if (stn_fade_option(fade, no_fade) >= 0)
        return stn_ok();
    return stn_fault(&animator->setup->faults, STANCE_BAD_ARGUMENT,
                     "a fade must be finite and not negative, and not be set along with no_fade");
}

static stance_result check_asked_rate(const stance_animator *animator, double rate) {
    if (fabs(rate) <= STN_FASTEST_RATE)
        return stn_ok();
    return stn_fault(&animator->setup->faults, STANCE_BAD_ARGUMENT,
                     "an action's rate must be within a million of zero");
}

static stance_result check_asked_action(const stance_animator *animator,
                                        const stance_action *action) {
    stance_result result = check_asked_layer(animator, action->layer);
    if (!result.ok)
        return result;
    const stn_faults *faults = &animator->setup->faults;
    if ((unsigned)action->mode > STANCE_PLAY_LOOP)
        return stn_fault(faults, STANCE_BAD_ARGUMENT, "an action's mode is once, hold or loop");
    if (!stn_is_amount(action->start) || !stn_is_amount(action->end))
        return stn_fault(faults, STANCE_BAD_ARGUMENT,
                         "an action's start and end must be finite and not negative");
    if (action->paused && action->rate != 0)
        return stn_fault(faults, STANCE_BAD_ARGUMENT, "an action that is paused has no rate");
    STN_TRY(check_asked_rate(animator, action->rate));
    STN_TRY(check_asked_fade(animator, action->fade_out, action->no_fade_out));
    return check_asked_fade(animator, action->fade, action->no_fade);
}

static stn_action_state asked_action_state(const stance_action *action, int clip) {
    float fade = stn_fade_option(action->fade, action->no_fade);
    bool has_fade_out = action->fade_out > 0 || action->no_fade_out;
    unsigned options = action->inertial ? STN_ACTION_INERTIAL : 0;
    options |= action->yoyo ? STN_ACTION_YOYO : 0;
    options |= action->whole_travel ? STN_ACTION_WHOLE_TRAVEL : 0;
    return (stn_action_state){
        .priority = action->priority,
        .fade = fade,
        .fade_out = has_fade_out ? stn_fade_option(action->fade_out, action->no_fade_out) : fade,
        .rate = action->rate != 0 || action->paused ? (float)(action->rate + 0.0) : 1,
        .start = stn_bounded_seconds(action->start),
        .end = stn_bounded_seconds(action->end + 0.0),
        .clip = (uint16_t)clip,
        .options = (uint16_t)options,
        .stage = STN_ACTION_ASKED,
        .mode = (uint8_t)action->mode,
        .uninterruptible = action->uninterruptible};
}

static stn_action_state cancelled_action_state(float fade, bool inertial) {
    return (stn_action_state){.fade = fade,
                              .fade_out = fade,
                              .options = inertial ? STN_ACTION_INERTIAL_IN : 0,
                              .stage = STN_ACTION_CANCELLED};
}

/* `before` may have been given a fade for whatever comes next. */
static void replace_action(stn_action_state *action, stn_action_state next,
                           const stn_action_state *before) {
    const uint16_t passed_on = STN_ACTION_FADE_IS_SET | STN_ACTION_INERTIAL_IN;
    if (before->options & STN_ACTION_FADE_IS_SET) {
        next.fade = before->fade;
        next.options = (uint16_t)((next.options & ~passed_on) | (before->options & passed_on));
    }
    *action = next;
}

static bool action_is_running(const stn_action_state *action) {
    return action->stage == STN_ACTION_ASKED || action->stage == STN_ACTION_PLAYING;
}

/* Returns false, having changed nothing, when the event does not fit. */
static bool end_running_action(stance_animator *animator, int layer, stance_anim_event_kind kind) {
    const stn_action_state *action = &animator->state->layers[layer].action;
    stn_anim_queue *queue = animator->events;
    if (!queue || !action_is_running(action))
        return true;
    queue->overflowed = false;
    stn_anim_queue_push(queue, (stn_anim_event){action->generation, 0, action->clip, (uint8_t)kind,
                                                (uint8_t)layer});
    return !queue->overflowed;
}

static stance_result ask_for_action(stance_animator *animator, const char *name, int clip,
                                    const stance_action *action, bool forced) {
    static const stance_action defaults = {0};
    action = action ? action : &defaults;
    stance_result result = check_asked_action(animator, action);
    if (!result.ok)
        return result;
    const stance_rig *rig = animator->setup->rig;
    clip = name ? stance_rig_find_clip(rig, name) : clip;
    if (clip < 1 || clip > rig->clip_count)
        return name ? stn_failure(STANCE_UNKNOWN_CLIP)
                    : stn_refuse(STANCE_UNKNOWN_CLIP, "there is no clip %d; the rig has %d", clip,
                                 rig->clip_count);

    stn_action_state *playing = &animator->state->layers[action->layer].action;
    if (!forced && action_is_running(playing) &&
        (playing->uninterruptible || action->priority <= playing->priority))
        return stn_failure(STANCE_ACTION_BUSY);
    if (!end_running_action(animator, action->layer, STANCE_ANIM_INTERRUPTED))
        return stn_animator_overflow(animator);
    replace_action(playing, asked_action_state(action, clip), playing);
    playing->generation = ++animator->state->generations;
    return stn_ok();
}

stance_result stance_animator_play(stance_animator *animator, const char *clip,
                                   const stance_action *action) {
    return ask_for_action(animator, clip ? clip : "", 0, action, false);
}

stance_result stance_animator_play_id(stance_animator *animator, int clip,
                                      const stance_action *action) {
    return ask_for_action(animator, NULL, clip, action, false);
}

stance_result stn_animator_force_play(stance_animator *animator, int clip,
                                      const stance_action *action) {
    return ask_for_action(animator, NULL, clip, action, true);
}

stance_result stance_animator_cancel(stance_animator *animator, const stance_cancel *cancel) {
    static const stance_cancel defaults = {0};
    cancel = cancel ? cancel : &defaults;
    stance_result result = check_asked_layer(animator, cancel->layer);
    if (result.ok)
        result = check_asked_fade(animator, cancel->fade, cancel->no_fade);
    if (!result.ok)
        return result;
    stn_action_state *action = &animator->state->layers[cancel->layer].action;
    if (action->stage == STN_ACTION_NONE || action->stage == STN_ACTION_CANCELLED)
        return stn_ok();
    if (!end_running_action(animator, cancel->layer, STANCE_ANIM_CANCELLED))
        return stn_animator_overflow(animator);
    replace_action(
        action,
        cancelled_action_state(stn_fade_option(cancel->fade, cancel->no_fade), cancel->inertial),
        action);
    return stn_ok();
}

void stn_animator_override_fade(const stance_animator *animator, float fade, bool inertial) {
    stn_action_state given = {
        .fade = fade, .options = STN_ACTION_FADE_IS_SET | (inertial ? STN_ACTION_INERTIAL_IN : 0)};
    for (int number = 0; number < animator->setup->layer_count; number++) {
        stn_action_state *action = &animator->state->layers[number].action;
        if (action->stage == STN_ACTION_NONE) /* so that a change of gait takes it too */
            *action = cancelled_action_state(fade, false);
        replace_action(action, *action, &given);
    }
}

stance_result stance_animator_set_rate(stance_animator *animator, int layer, double rate) {
    STN_TRY(check_asked_layer(animator, layer));
    STN_TRY(check_asked_rate(animator, rate));
    stn_action_state *action = &animator->state->layers[layer].action;
    if (!action->clip)
        return stn_ok();
    action->rate = (float)(rate + 0.0);
    if (rate < 0 && action->stage != STN_ACTION_ASKED)
        action->options |= STN_ACTION_STEERED;
    return stn_ok();
}

stance_result stance_animator_seek(stance_animator *animator, int layer, double seconds) {
    STN_TRY(check_asked_layer(animator, layer));
    if (!stn_is_amount(seconds))
        return stn_fault(&animator->setup->faults, STANCE_BAD_ARGUMENT,
                         "a time to seek must be finite and not negative");
    stn_layer_state *state = &animator->state->layers[layer];
    stn_action_state *action = &state->action;
    const stn_clip *clip = &animator->setup->rig->clips[action->clip];
    if (stn_is_instant(clip->length))
        return stn_ok();
    if (action->stage == STN_ACTION_ASKED) {
        action->start = stn_bounded_seconds(seconds);
        return stn_ok();
    }
    stn_time_range range = stn_action_range(clip, action);
    double time = stn_action_wraps(action) ? fmod(seconds, clip->length)
                                           : stn_kept_between(seconds, range.low, range.high);
    time = fabs(clip->space ? time / clip->length : time);
    if (time != state->lead.time)
        state->lead.flags |= STN_PLAYBACK_FRESH;
    state->lead.time = time;
    state->lead.rate = 0;
    state->marker_clip = 0;
    if (action->stage == STN_ACTION_HELD)
        action->options |= STN_ACTION_STEERED;
    return stn_ok();
}

stance_result stance_animator_set_gaits(stance_animator *animator, const stance_gaits *gaits) {
    stance_result result = check_asked_layer(animator, 0);
    if (!result.ok)
        return result;
    stn_gait_set set;
    result = stn_gait_set_find(animator->setup->rig, gaits, &set);
    if (result.ok)
        stn_animator_use_gaits(animator, &set);
    else if (result.status == STANCE_BAD_ARGUMENT)
        stn_report_fault(&animator->setup->faults, result.status);
    return result;
}

stance_result stance_animator_set_blend(stance_animator *animator, int layer, double x, double y) {
    stance_result result = check_asked_layer(animator, layer);
    if (!result.ok)
        return result;
    if (!isfinite(x) || !isfinite(y))
        return stn_fault(&animator->setup->faults, STANCE_BAD_ARGUMENT,
                         "blend parameters must be finite");
    animator->state->layers[layer].wanted.x = stn_bounded_float(x);
    animator->state->layers[layer].wanted.y = stn_bounded_float(y);
    return stn_ok();
}

stance_result stance_animator_set_layer_weight(stance_animator *animator, int layer,
                                               double weight) {
    stance_result result = check_asked_layer(animator, layer);
    if (!result.ok)
        return result;
    if (layer == 0 || !(weight >= 0 && weight <= 1))
        return stn_fault(&animator->setup->faults, STANCE_BAD_ARGUMENT,
                         "a weight is from 0 to 1, and the base layer has none");
    animator->state->layers[layer].wanted.weight = (float)weight;
    return stn_ok();
}
