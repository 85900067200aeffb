/* Clips as acts, and what passes between a target and its animator. */
#include "stage/act.h"

/* An expression may ask for a rate of zero, which to an animator would mean the default. */
#define PLAY_SLOWEST 1e-6
#define PLAY_FASTEST 1e6

void stn_performer_open(stn_performer *performer, stn_seat seat) {
    performer->queue = (stn_anim_queue){
        .items = performer->items, .capacity = STN_COUNT(performer->items), .drop_oldest = true};
    performer->animator = stn_seat_player(seat) ? *stn_seat_animator(seat) : (stance_animator){0};
    performer->animator.events = &performer->queue;
}

/* The visit that started the marker's action, or else the gait. */
static uint32_t visit_of_marker(stn_seat seat, uint64_t generation) {
    uint32_t visit = 0;
    STN_EACH_ACT(act, seat) {
        if (generation ? act->plan.kind == STN_CUE_PLAY && act->generation == generation
                       : stn_act_is(act, STN_CUE_GAIT))
            visit = act->visit;
    }
    return visit;
}

void stn_seat_announce(stn_seat seat, stn_anim_queue *queue) {
    for (stn_anim_event event; stn_anim_queue_take(queue, &event);) {
        const stance_rig *rig = stn_seat_animator(seat)->setup->rig;
        if (event.kind == STANCE_ANIM_MARKER)
            stn_seat_signal(seat, "marker", stn_rig_marker_name(rig, event.marker),
                            visit_of_marker(seat, event.generation), 0);
        if (!stn_stage_is_observed(seat.group->stage))
            continue;
        stance_anim_event expanded = stn_anim_event_expand(rig, event);
        stn_seat_report(seat, (stance_report){.kind = STANCE_REPORT_ANIMATION,
                                              .animation = &expanded,
                                              .text = stance_rig_clip(rig, event.clip).name});
    }
}

static bool layer_plays_act(const stn_anim_state *state, const stn_act *act) {
    const stn_action_state *action = &state->layers[act->layer].action;
    return act->generation && action->generation == act->generation &&
           action->stage != STN_ACTION_NONE && action->stage != STN_ACTION_CANCELLED;
}

static stance_result start_clip(stn_seat seat, stn_act *act, bool by_priority,
                                stn_performer *performer) {
    stance_animator *animator = &performer->animator;
    const double *numbers = act->plan.numbers;
    double length = stance_rig_clip(animator->setup->rig, (int)act->what).length;
    double rate = numbers[STN_PLAY_RATE], start = numbers[STN_PLAY_START];
    stance_action action = {.priority = act->plan.priority,
                            .uninterruptible = act->plan.flags & STN_PLAN_UNINTERRUPTIBLE,
                            .fade = numbers[STN_PLAY_FADE],
                            .no_fade = numbers[STN_PLAY_FADE] == 0,
                            .mode = (stance_play_mode)act->plan.mode,
                            .layer = act->layer,
                            .rate = rate < PLAY_SLOWEST   ? PLAY_SLOWEST
                                    : rate > PLAY_FASTEST ? PLAY_FASTEST
                                                          : rate,
                            .start = start < length ? start : length};
    stance_result result = (by_priority ? stance_animator_play_id : stn_animator_force_play)(
        animator, (int)act->what, &action);
    act->phase = result.ok ? STN_ACT_RUNNING : STN_ACT_ENDED;
    if (!result.ok)
        return result;
    act->generation = animator->state->generations;
    /* The weight that one clip's expression gave is not for the next. */
    stn_player *player = stn_seat_player(seat);
    if (player->weighted >> act->layer & 1)
        (void)stance_animator_set_layer_weight(animator, act->layer, 1);
    player->weighted &= (uint16_t) ~(1U << act->layer);
    return result;
}

stance_result stn_play_begin(stn_seat seat, stn_act *act, stn_performer *performer) {
    for (unsigned number = STN_PLAY_FADE; number <= STN_PLAY_START; number++)
        stn_act_read(seat, act, number);
    STN_TRY(start_clip(seat, act, act->cue == 0, performer));
    STN_EACH_ACT(other, seat) {
        if (other == act || !stn_act_is(other, STN_CUE_PLAY) || other->layer != act->layer ||
            other->phase == STN_ACT_WAITING)
            continue;
        bool comes_back = other->plan.mode == STANCE_PLAY_LOOP &&
                          (act->plan.mode == STANCE_PLAY_ONCE || other->visit != act->visit);
        other->phase = comes_back ? STN_ACT_SHELVED : STN_ACT_ENDED;
    }
    return stn_ok();
}

void stn_play_stop(const stn_act *act, stn_performer *performer) {
    double fade = act->plan.numbers[STN_PLAY_FADE];
    if (layer_plays_act(performer->animator.state, act))
        (void)stance_animator_cancel(
            &performer->animator,
            &(stance_cancel){.fade = fade, .no_fade = fade == 0, .layer = act->layer});
}

static bool is_next_on_layer(stn_seat seat, const stn_act *act) {
    bool newer = false;
    STN_EACH_ACT(other, seat) {
        if (other != act && stn_act_is(other, STN_CUE_PLAY) && other->layer == act->layer &&
            other->phase != STN_ACT_WAITING && (newer || other->phase != STN_ACT_SHELVED))
            return false;
        newer |= other == act;
    }
    return true;
}

void stn_play_steer(stn_seat seat, stn_act *act, stn_performer *performer) {
    if (act->phase == STN_ACT_SHELVED && is_next_on_layer(seat, act))
        (void)start_clip(seat, act, false, performer);
    if (act->phase != STN_ACT_RUNNING && act->phase != STN_ACT_RESTING)
        return;
    stn_layer_controls *wanted = &performer->animator.state->layers[act->layer].wanted;
    const double *numbers = act->plan.numbers;
    bool has_x = stn_act_read(seat, act, STN_PLAY_X), has_y = stn_act_read(seat, act, STN_PLAY_Y);
    if (has_x || has_y)
        (void)stance_animator_set_blend(&performer->animator, act->layer,
                                        has_x ? numbers[STN_PLAY_X] : wanted->x,
                                        has_y ? numbers[STN_PLAY_Y] : wanted->y);
    if (!stn_act_read(seat, act, STN_PLAY_WEIGHT))
        return;
    double weight = numbers[STN_PLAY_WEIGHT];
    (void)stance_animator_set_layer_weight(&performer->animator, act->layer,
                                           weight < 0   ? 0
                                           : weight > 1 ? 1
                                                        : weight);
    stn_seat_player(seat)->weighted |= (uint16_t)(1U << act->layer);
}

bool stn_play_follow(stn_seat seat, stn_act *act) {
    if (act->phase != STN_ACT_RUNNING)
        return false;
    const stn_anim_state *state = stn_seat_animator(seat)->state;
    if (!layer_plays_act(state, act))
        act->phase = STN_ACT_ENDED;
    else if (state->layers[act->layer].action.stage == STN_ACTION_HELD)
        act->phase = act->plan.mode == STANCE_PLAY_HOLD ? STN_ACT_RESTING : STN_ACT_ENDED;
    return act->phase != STN_ACT_RUNNING;
}

stance_result stn_seat_set_control(stn_seat seat, const stn_order *order) {
    stn_player *player = stn_seat_player(seat);
    uint16_t layer;
    if (!player)
        return stn_refuse(STANCE_UNKNOWN_CLIP, "the target has no rig, and so no animator");
    if (order->kind == STN_ORDER_SPEED) {
        player->speed = fabs(order->values[0]);
        return stn_ok();
    }
    stn_performer performer;
    stn_performer_open(&performer, seat);
    STN_TRY(stn_layer_by_name(performer.animator.setup, order->name, &layer));
    if (order->kind == STN_ORDER_BLEND)
        return stance_animator_set_blend(&performer.animator, layer, order->values[0],
                                         order->values[1]);
    player->weighted &= (uint16_t) ~(1U << layer);
    return stance_animator_set_layer_weight(&performer.animator, layer, order->values[0]);
}
