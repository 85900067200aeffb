/* Clips as acts, and what passes between a target and its animator. */
#include "stage/cues/play.h"

#include "stage/world/rig_binding.h"

/* An expression may ask for a rate of zero, which to an animator would mean the default. */
#define PLAY_SLOWEST 1e-6
#define PLAY_FASTEST 1e6

void stn_animator_access_open(stn_animator_access *access, stn_target_ref ref) {
    access->queue = (stn_anim_queue){
        .items = access->items, .capacity = STN_COUNT(access->items), .drop_oldest = true};
    access->animator = stn_target_player(ref) ? *stn_target_animator(ref) : (stance_animator){0};
    access->animator.events = &access->queue;
}

/* The visit that started the marker's action, or else the gait. */
static uint32_t visit_of_marker(stn_target_ref ref, uint64_t generation) {
    uint32_t visit = 0;
    STN_EACH_INSTANCE(instance, ref) {
        if (generation ? instance->plan.kind == STN_CUE_PLAY && instance->generation == generation
                       : stn_instance_is(instance, STN_CUE_GAIT))
            visit = instance->visit;
    }
    return visit;
}

void stn_target_announce(stn_target_ref ref, stn_anim_queue *queue) {
    for (stn_anim_event event; stn_anim_queue_take(queue, &event);) {
        const stance_rig *rig = stn_target_animator(ref)->setup->rig;
        if (event.kind == STANCE_ANIM_MARKER)
            stn_target_signal(ref, "marker", stn_rig_marker_name(rig, event.marker),
                              visit_of_marker(ref, event.generation), 0);
        if (!stn_stage_is_observed(ref.group->stage))
            continue;
        stance_anim_event expanded = stn_anim_event_expand(rig, event);
        stn_target_report(ref, (stance_report){.kind = STANCE_REPORT_ANIMATION,
                                               .animation = &expanded,
                                               .text = stance_rig_clip(rig, event.clip).name});
    }
}

static bool layer_plays_instance(const stn_anim_state *state, const stn_cue_instance *instance) {
    const stn_action_state *action = &state->layers[instance->layer].action;
    return instance->generation && action->generation == instance->generation &&
           action->stage != STN_ACTION_NONE && action->stage != STN_ACTION_CANCELLED;
}

static stance_result start_clip(stn_target_ref ref, stn_cue_instance *instance, bool by_priority,
                                stn_animator_access *access) {
    stance_animator *animator = &access->animator;
    const double *numbers = instance->plan.numbers;
    double length = stance_rig_clip(animator->setup->rig, (int)instance->what).length;
    double rate = numbers[STN_PLAY_RATE], start = numbers[STN_PLAY_START];
    stance_action action = {.priority = instance->plan.priority,
                            .uninterruptible = instance->plan.flags & STN_PLAN_UNINTERRUPTIBLE,
                            .fade = numbers[STN_PLAY_FADE],
                            .no_fade = numbers[STN_PLAY_FADE] == 0,
                            .mode = (stance_play_mode)instance->plan.mode,
                            .layer = instance->layer,
                            .rate = rate < PLAY_SLOWEST   ? PLAY_SLOWEST
                                    : rate > PLAY_FASTEST ? PLAY_FASTEST
                                                          : rate,
                            .start = start < length ? start : length};
    stance_result result = (by_priority ? stance_animator_play_id : stn_animator_force_play)(
        animator, (int)instance->what, &action);
    instance->phase = result.ok ? STN_INSTANCE_RUNNING : STN_INSTANCE_ENDED;
    if (!result.ok)
        return result;
    instance->generation = animator->state->generations;
    /* The weight that one clip's expression gave is not for the next. */
    stn_player *player = stn_target_player(ref);
    if (player->weighted >> instance->layer & 1)
        (void)stance_animator_set_layer_weight(animator, instance->layer, 1);
    player->weighted &= (uint16_t) ~(1U << instance->layer);
    return result;
}

stance_result stn_play_begin(stn_target_ref ref, stn_cue_instance *instance,
                             stn_animator_access *access) {
    for (unsigned number = STN_PLAY_FADE; number <= STN_PLAY_START; number++)
        stn_instance_read(ref, instance, number);
    STN_TRY(start_clip(ref, instance, instance->cue == 0, access));
    STN_EACH_INSTANCE(other, ref) {
        if (other == instance || !stn_instance_is(other, STN_CUE_PLAY) ||
            other->layer != instance->layer || other->phase == STN_INSTANCE_WAITING)
            continue;
        bool comes_back =
            other->plan.mode == STANCE_PLAY_LOOP &&
            (instance->plan.mode == STANCE_PLAY_ONCE || other->visit != instance->visit);
        other->phase = comes_back ? STN_INSTANCE_SHELVED : STN_INSTANCE_ENDED;
    }
    return stn_ok();
}

void stn_play_stop(const stn_cue_instance *instance, stn_animator_access *access) {
    double fade = instance->plan.numbers[STN_PLAY_FADE];
    if (layer_plays_instance(access->animator.state, instance))
        (void)stance_animator_cancel(
            &access->animator,
            &(stance_cancel){.fade = fade, .no_fade = fade == 0, .layer = instance->layer});
}

static bool is_next_on_layer(stn_target_ref ref, const stn_cue_instance *instance) {
    bool newer = false;
    STN_EACH_INSTANCE(other, ref) {
        if (other != instance && stn_instance_is(other, STN_CUE_PLAY) &&
            other->layer == instance->layer && other->phase != STN_INSTANCE_WAITING &&
            (newer || other->phase != STN_INSTANCE_SHELVED))
            return false;
        newer |= other == instance;
    }
    return true;
}

void stn_play_steer(stn_target_ref ref, stn_cue_instance *instance, stn_animator_access *access) {
    if (instance->phase == STN_INSTANCE_SHELVED && is_next_on_layer(ref, instance))
        (void)start_clip(ref, instance, false, access);
    if (instance->phase != STN_INSTANCE_RUNNING && instance->phase != STN_INSTANCE_RESTING)
        return;
    stn_layer_controls *wanted = &access->animator.state->layers[instance->layer].wanted;
    const double *numbers = instance->plan.numbers;
    bool has_x = stn_instance_read(ref, instance, STN_PLAY_X),
         has_y = stn_instance_read(ref, instance, STN_PLAY_Y);
    if (has_x || has_y)
        (void)stance_animator_set_blend(&access->animator, instance->layer,
                                        has_x ? numbers[STN_PLAY_X] : wanted->x,
                                        has_y ? numbers[STN_PLAY_Y] : wanted->y);
    if (!stn_instance_read(ref, instance, STN_PLAY_WEIGHT))
        return;
    double weight = numbers[STN_PLAY_WEIGHT];
    (void)stance_animator_set_layer_weight(&access->animator, instance->layer,
                                           weight < 0   ? 0
                                           : weight > 1 ? 1
                                                        : weight);
    stn_target_player(ref)->weighted |= (uint16_t)(1U << instance->layer);
}

bool stn_play_follow(stn_target_ref ref, stn_cue_instance *instance) {
    if (instance->phase != STN_INSTANCE_RUNNING)
        return false;
    const stn_anim_state *state = stn_target_animator(ref)->state;
    if (!layer_plays_instance(state, instance))
        instance->phase = STN_INSTANCE_ENDED;
    else if (state->layers[instance->layer].action.stage == STN_ACTION_HELD)
        instance->phase =
            instance->plan.mode == STANCE_PLAY_HOLD ? STN_INSTANCE_RESTING : STN_INSTANCE_ENDED;
    return instance->phase != STN_INSTANCE_RUNNING;
}

stance_result stn_target_set_control(stn_target_ref ref, const stn_command *command) {
    stn_player *player = stn_target_player(ref);
    uint16_t layer;
    if (!player)
        return stn_refuse(STANCE_UNKNOWN_CLIP, "the target has no rig, and so no animator");
    if (command->kind == STN_COMMAND_SPEED) {
        player->speed = fabs(command->values[0]);
        return stn_ok();
    }
    stn_animator_access access;
    stn_animator_access_open(&access, ref);
    STN_TRY(stn_layer_by_name(access.animator.setup, command->name, &layer));
    if (command->kind == STN_COMMAND_BLEND)
        return stance_animator_set_blend(&access.animator, layer, command->values[0],
                                         command->values[1]);
    player->weighted &= (uint16_t) ~(1U << layer);
    return stance_animator_set_layer_weight(&access.animator, layer, command->values[0]);
}
