#include "anim/playback/update.h"

#include "anim/playback/actions.h"
#include "anim/playback/advance.h"
#include "anim/playback/coast.h"
#include "anim/playback/fade.h"
#include "anim/playback/goals.h"
#include "anim/playback/inertia.h"
#include "anim/playback/lead_markers.h"
#include "anim/playback/state_check.h"
#include "anim/playback/steer.h"
#include "base/assert.h"
#include "base/number.h"

#include <string.h>

/* A new walk or run takes the phase of the newest one that is still showing. */
static void inherit_stride_phase(const stance_rig *rig, stn_layer_state *layer, int marker_clip) {
    const stn_clip *clip = &rig->clips[layer->lead.clip];
    for (int i = layer->fading_count - 1; i >= 0; i--) {
        const stn_fading_playback *fading = &layer->fading[i];
        double length = rig->clips[fading->clip].length;
        if (!stn_playback_strides(fading->flags) || stn_is_instant(length))
            continue;
        layer->lead.time = fading->time / length * (clip->space ? 1 : clip->length);
        layer->lead.flags &= (uint16_t)~STN_PLAYBACK_FRESH;
        layer->marker_clip = (uint16_t)marker_clip;
        return;
    }
}

static void fade_layer_to(stn_layer_update *update, const stn_anim_state *state,
                          stn_lead_playback lead, float fade, bool inertial) {
    stn_layer_state *layer = update->layer;
    bool is_first = update->number == 0 && update->setup->keeps_pose && layer->lead.clip == 0;
    stn_layer_switch(update->setup->rig, layer, lead, fade);
    if (is_first && !state->updated)
        layer->fading_count = 0;
    if (inertial)
        stn_inertia_begin(update);
}

/* Makes the lead what plays when there is no action: the gait, or else nothing. */
static void settle_layer(stn_layer_update *update, const stn_anim_state *state, float fade,
                         bool inertial) {
    stn_layer_state *layer = update->layer;
    unsigned gait = update->number == 0 ? state->gait : STANCE_ACTIVITY_IDLE;
    uint16_t clip = update->number == 0 ? state->gaits.clips[gait] : 0;
    uint16_t flags = stn_gait_flags(gait);
    update->frozen = update->number == 0 && stn_base_keeps_pose(update->setup, state);
    if (update->frozen)
        return;
    if (layer->lead.clip == clip && (layer->lead.flags & STN_PLAYBACK_GAIT)) {
        layer->lead.flags =
            flags |
            (layer->lead.flags & (STN_PLAYBACK_LAPPED | STN_PLAYBACK_FRESH | STN_PLAYBACK_EASED));
        return;
    }
    int stride_markers = stn_playback_strides(layer->lead.flags)
                             ? stn_layer_marker_clip(update->setup->rig, layer)
                             : 0;
    fade_layer_to(update, state,
                  (stn_lead_playback){.clip = clip, .flags = flags | STN_PLAYBACK_FRESH}, fade,
                  inertial);
    if (state->gaits.share_phase && gait != STANCE_ACTIVITY_IDLE)
        inherit_stride_phase(update->setup->rig, layer, stride_markers);
}

static void start_asked_action(stn_layer_update *update, const stn_anim_state *state) {
    stn_action_state *action = &update->layer->action;
    const stn_clip *clip = &update->setup->rig->clips[action->clip];
    double start = stn_action_settle(clip, action);
    bool loops = stn_action_wraps(action);
    stn_lead_playback lead = {.time = clip->space && start > 0 ? start / clip->length : start,
                              .clip = action->clip,
                              .flags = STN_PLAYBACK_FRESH | (loops ? STN_PLAYBACK_LOOPS : 0)};
    fade_layer_to(update, state, lead, action->fade, action->options & STN_ACTION_INERTIAL_IN);
    action->stage = STN_ACTION_PLAYING;
}

static void start_what_was_asked(stn_layer_update *update, const stn_anim_state *state) {
    stn_layer_state *layer = update->layer;
    layer->switched = false;
    stn_layer_drop_ended_fade(layer);
    if (layer->action.stage == STN_ACTION_ASKED) {
        start_asked_action(update, state);
    } else if (layer->action.stage == STN_ACTION_CANCELLED) {
        settle_layer(update, state, layer->action.fade,
                     layer->action.options & STN_ACTION_INERTIAL_IN);
        layer->action = (stn_action_state){0};
    } else if (layer->action.stage == STN_ACTION_NONE) {
        settle_layer(update, state, update->setup->fade, update->setup->inertial);
    } else {
        update->frozen =
            layer->action.stage == STN_ACTION_HELD && !(layer->action.options & STN_ACTION_STEERED);
    }
    layer->action.options &= (uint16_t)~STN_ACTION_FADE_IS_SET;
    update->whole_travel = layer->action.options & STN_ACTION_WHOLE_TRAVEL;
    layer->before = state->updated ? layer->now : layer->wanted;
    layer->now = layer->wanted;
    if (layer->switched)
        layer->before = (stn_layer_controls){layer->now.x, layer->now.y, layer->before.weight};
}

/* An action that has ended fades out from its last pose, and plays nothing beyond its range. */
static void stop_at_range_end(const stn_layer_update *update, const stn_action_state *over) {
    stn_layer_state *layer = update->layer;
    if (update->frozen && (over->options & STN_ACTION_STEERED))
        layer->lead.rate = 0;
    if (update->frozen || !(over->options & STN_ACTION_RANGED))
        return;
    const stance_rig *rig = update->setup->rig;
    int newest =
        layer->fading_count - stn_blend_at(rig, over->clip, layer->now.x, layer->now.y).count;
    for (int i = newest < 0 ? 0 : newest; i < layer->fading_count; i++) {
        stn_fading_playback *fading = &layer->fading[i];
        if (fading->time > 0 && fading->time < (float)rig->clips[fading->clip].length)
            fading->rate = 0;
    }
}

static void update_layer(stn_layer_update *update, const stn_anim_state *state, double seconds) {
    stn_layer_state *layer = update->layer;
    stn_action_state *action = &layer->action;
    start_what_was_asked(update, state);
    bool ended;
    double left = seconds - stn_layer_advance(update, seconds, &ended);
    if (!ended || action->stage == STN_ACTION_HELD)
        return;
    stn_anim_queue_push(update->events,
                        (stn_anim_event){action->generation, 0, action->clip, STANCE_ANIM_FINISHED,
                                         (uint8_t)update->number});
    if (action->mode == STANCE_PLAY_HOLD) {
        action->stage = STN_ACTION_HELD;
        return;
    }
    stn_action_state over = *action;
    *action = (stn_action_state){0};
    settle_layer(update, state, over.fade_out, over.options & STN_ACTION_INERTIAL_OUT);
    stop_at_range_end(update, &over);
    if (left == 0 && !update->new_inertia)
        return;
    stn_lead_playback finished = layer->lead;
    stn_layer_advance(update, left, &ended);
    if (update->frozen) {
        layer->lead = finished;
        layer->lead.time += finished.rate * left;
    }
}

/* A layer moves the character as much as it moves the root joint. */
static void lay_travel_over(stn_travel *beneath, const stn_layer_update *update, double seconds) {
    const stn_layer_setup *setup = &update->setup->layers[update->number];
    double amount = setup->mask[update->setup->root.joint] * update->layer->now.weight;
    if (!setup->additive && seconds > 0)
        stn_travel_add(beneath, *beneath, -amount * (1 - update->uncovered / seconds));
    stn_travel_add(beneath, update->travel, amount);
}

static STN_NOINLINE void update_every_layer(stance_animator *animator, double speed,
                                            double seconds) {
    const stn_anim_setup *setup = animator->setup;
    stn_anim_state *state = animator->state;
    state->gait = stn_gait_pick(setup, state, speed);
    if (state->has_extras) {
        stn_inertia_drop_ended(animator->extras);
        stn_goals_advance(setup->rig, animator->extras, seconds);
    }
    stn_travel travel = {0};
    for (int number = 0; number < setup->layer_count; number++) {
        stn_layer_update update = {.setup = setup,
                                   .gaits = &state->gaits,
                                   .events = animator->events,
                                   .extras = animator->extras,
                                   .layer = &state->layers[number],
                                   .number = number,
                                   .speed = speed,
                                   .beneath = travel};
        update_layer(&update, state, seconds);
        if (number == 0)
            travel = update.travel;
        else if (setup->root.joint >= 0)
            lay_travel_over(&travel, &update, seconds);
    }
    state->motion =
        (stance_root_motion){{stn_bounded_float(travel.move[0]), stn_bounded_float(travel.move[1]),
                              stn_bounded_float(travel.move[2])},
                             stn_bounded_float(travel.yaw)};
    state->step = (float)seconds;
    state->updated = true;
    state->has_extras = stn_extras_are_in_use(animator->extras);
    STN_ASSERT(stn_anim_state_is_sound(setup, state));
}

/* Whether the events fit is known only afterwards, so the state is put back if they did not. */
static STN_NOINLINE stance_result update_or_put_back(stance_animator *animator, double speed,
                                                     double seconds) {
    stn_anim_state_room before;
    stn_anim_queue *queue = animator->events;
    uint32_t waiting = queue->count;
    memcpy(&before, animator->state, stn_anim_state_size(animator->setup));
    stn_anim_extras extras;
    if (before.state.has_extras)
        extras = *animator->extras;
    queue->overflowed = false;
    update_every_layer(animator, speed, seconds);
    if (!queue->overflowed)
        return stn_ok();
    if (before.state.has_extras)
        *animator->extras = extras;
    else if (animator->extras)
        memset(animator->extras, 0, sizeof extras);
    memcpy(animator->state, &before, stn_anim_state_size(animator->setup));
    queue->count = waiting;
    return stn_animator_overflow(animator);
}

void stn_animator_hold_still(const stance_animator *animator) {
    stn_anim_state *state = animator->state;
    state->step = 0;
    state->motion = (stance_root_motion){0};
    for (int number = 0; number < animator->setup->layer_count; number++)
        state->layers[number].before = state->layers[number].now;
    for (uint32_t i = 0; state->has_extras && i < animator->extras->goal_count; i++)
        animator->extras->goals[i].before = animator->extras->goals[i].now;
}

/* Goals are no reason for the layers not to coast. */
static STN_NOINLINE bool coast_with_goals(const stance_animator *animator, double speed,
                                          double seconds) {
    stn_anim_state *state = animator->state;
    if (animator->extras->inertia_count > 0)
        return false;
    state->has_extras = false;
    bool coasted = stn_animator_coast(animator->setup, state, speed, seconds);
    if (coasted)
        stn_goals_advance(animator->setup->rig, animator->extras, seconds);
    state->has_extras = stn_extras_are_in_use(animator->extras);
    return coasted;
}

stance_result stance_animator_update(stance_animator *animator, double speed, double seconds) {
    if (!animator)
        return stn_animator_missing();
    if (!stn_is_amount(speed) || !stn_is_amount(seconds))
        return stn_fault(&animator->setup->faults, STANCE_BAD_ARGUMENT,
                         "an animator's speed and step must be finite and not negative, but are %s "
                         "and %s",
                         stn_number_text(speed).text, stn_number_text(seconds).text);
    seconds = seconds < STN_LONGEST_STEP ? seconds + 0.0 : STN_LONGEST_STEP;
    if (animator->state->has_extras
            ? coast_with_goals(animator, speed, seconds)
            : stn_animator_coast(animator->setup, animator->state, speed, seconds))
        return stn_ok();
    if (animator->events && !animator->events->drop_oldest)
        return update_or_put_back(animator, speed, seconds);
    update_every_layer(animator, speed, seconds);
    return stn_ok();
}
