#include "draw.h"

#include <stance/moving.h>
#include <stance/prove.h>

static void ask_machine(const stance_machine *machine, const char *state) {
    stance_state_id active[STANCE_MAX_ACTIVE];
    size_t count = stance_machine_active_states(machine, active, STANCE_MAX_ACTIVE);
    for (size_t i = 0; i < count; i++) {
        stance_state_id parent =
            stance_chart_state_parent(stance_machine_chart(machine), active[i]);
        REQUIRE(!parent || stance_machine_is_active_id(machine, parent));
    }
    uint32_t locks = stance_machine_lock_count(machine, NULL);
    REQUIRE(!stance_machine_lock_name(machine, NULL, locks));
    REQUIRE(locks == 0 || stance_machine_lock_name(machine, NULL, locks - 1));
    stance_request request;
    REQUIRE(stance_machine_queued_request(machine, &request) == !!stance_machine_queued(machine));
    REQUIRE(stance_machine_time_in(machine, state) >= 0);
    stance_machine_was_in(machine, state);
    stance_machine_previous(machine, 1);
    REQUIRE(stance_machine_cooldown(machine, state) >= 0);
    stance_machine_state_value(machine, state, "a");
    stance_machine_get_text(machine, "mood");
}

static void call_with_event(fuzz_dice *dice, stance_machine *machine) {
    const char *event = draw_event(dice);
    stance_message message = draw_message(dice);
    switch (draw_below(dice, 4)) {
    case 0:
        stance_machine_send(machine, event, &message);
        break;
    case 1:
        stance_machine_post(machine, event, &message);
        break;
    case 2:
        stance_machine_dispatch(machine, event, &message);
        break;
    default:
        stance_machine_send(machine, event, NULL);
    }
}

static void call_with_request(fuzz_dice *dice, stance_machine *machine, const char *state) {
    stance_request request = draw_request(dice);
    switch (draw_below(dice, 6)) {
    case 0:
        stance_machine_change(machine, state, &request);
        break;
    case 1:
        stance_machine_queue(machine, state, &request);
        break;
    case 2:
        stance_machine_push(machine, state, &request);
        break;
    case 3:
        stance_machine_pop(machine, &request);
        break;
    case 4:
        stance_machine_back(machine, &request);
        break;
    default:
        stance_machine_change_id(machine, draw_below(dice, 10), NULL);
    }
}

void call_machine(fuzz_dice *dice, stance_machine *machine) {
    const char *state = draw_state(dice);
    uint32_t kind = draw_below(dice, 24);
    switch (kind) {
    case 0:
        stance_machine_start(machine);
        break;
    case 1:
        stance_machine_stop(machine);
        break;
    case 2:
        stance_machine_update(machine, draw_number(dice));
        break;
    case 3:
        stance_machine_lock(machine, state, draw_word(dice));
        break;
    case 4:
        stance_machine_unlock(machine, state, draw_word(dice));
        break;
    case 5:
        stance_machine_clear_locks(machine, state);
        break;
    case 6:
        stance_machine_set_time_scale(machine, draw_number(dice));
        break;
    case 7:
        if (draw_below(dice, 3) == 2)
            stance_machine_freeze(machine, draw_option(dice), 1);
        else
            stance_machine_set_paused(machine, draw_flag(dice));
        break;
    case 8:
        stance_machine_try_queue(machine);
        break;
    case 9:
        stance_machine_clear_queue(machine);
        break;
    case 10:
        stance_machine_set_queue_phase(machine, (stance_queue_phase)draw_below(dice, 4));
        break;
    case 11:
        stance_machine_enable_guard(machine, state, STANCE_GATE_EXIT, "up", draw_flag(dice));
        break;
    case 12: {
        const char *variable = draw_variable(dice);
        if (draw_flag(dice))
            stance_machine_set_text(machine, variable, draw_word(dice));
        else
            stance_machine_set(machine, variable, draw_number(dice));
        break;
    }
    case 13:
        if (machine)
            ask_machine(machine, state);
        stance_machine_check_invariants(machine);
        break;
    default:
        if (kind % 2)
            call_with_event(dice, machine);
        else
            call_with_request(dice, machine, state);
    }
}

static void call_to_move(fuzz_dice *dice, stance_stage *stage, stance_target target) {
    uint32_t kind = draw_below(dice, 8);
    stance_target other = (stance_target)draw_below(dice, 6);
    stance_vec3 point = draw_point(dice);
    double amount = draw_option(dice);
    bool flag = draw_flag(dice);
    if (kind < 2)
        stance_target_turn(
            stage, target,
            &(stance_turn){
                .to = other ? 0 : point.x, .toward = other, .speed = amount, .forever = flag});
    else if (kind == 2)
        stance_target_knockback(
            stage, target, &(stance_knockback){.by = point, .seconds = amount, .chained = flag});
    else if (kind == 3)
        stance_target_knockback(
            stage, target,
            &(stance_knockback){.from = other, .distance = point.x, .detached = flag});
    else if (kind == 4)
        (flag ? stance_target_cancel_turn : stance_target_cancel_knockback)(stage, target);
    else if (kind == 5)
        stance_target_goal(stage, target, &point);
    else
        stance_target_slide(stage, target, point);
}

static void call_for_many(fuzz_dice *dice, stance_stage *stage) {
    if (draw_flag(dice)) {
        const char *name = draw_variable(dice);
        stance_stage_set_shared(stage, name, draw_number(dice));
        return;
    }
    stance_message message = draw_message(dice);
    stance_audience audience = {.tag = draw_word(dice)};
    audience.centre = draw_point(dice);
    audience.radius = draw_option(dice);
    stance_stage_broadcast(stage, draw_event(dice), &message, &audience);
}

static void call_with_cue(fuzz_dice *dice, stance_stage *stage, stance_target target) {
    uint32_t kind = draw_below(dice, 6);
    if (kind == 5) {
        call_for_many(dice, stage);
    } else if (kind == 4) {
        call_to_pose_target(dice, stage, target);
    } else if (kind == 3) {
        call_to_move(dice, stage, target);
    } else if (kind == 0) {
        stance_play play = draw_play(dice);
        stance_target_play(stage, target, &play);
    } else if (kind == 1) {
        stance_tween tween = draw_tween(dice);
        stance_target_tween(stage, target, &tween);
    } else {
        stance_motion motion = draw_motion(dice);
        stance_target_move(stage, target, &motion);
    }
}

void call_target(fuzz_dice *dice, stance_stage *stage) {
    stance_target targets[8] = {0};
    size_t count = stance_stage_targets(stage, NULL, targets, STN_COUNT(targets));
    uint32_t choice = draw_below(dice, count < 8 ? (uint32_t)count + 1 : 8);
    stance_target target =
        choice < count ? targets[choice] : (stance_target)draw_below(dice, 20) - 1;
    double number = draw_number(dice);
    uint32_t kind = draw_below(dice, 32);
    switch (kind) {
    case 0:
        stance_stage_remove(stage, target);
        break;
    case 1:
        stance_target_press(stage, target, draw_word(dice));
        break;
    case 2:
        stance_target_release(stage, target, draw_word(dice));
        break;
    case 3:
        stance_target_set_position(stage, target, draw_point(dice));
        break;
    case 4:
        stance_target_set_yaw(stage, target, draw_point(dice).x);
        break;
    case 5:
        stance_target_set_tag(stage, target, draw_word(dice));
        break;
    case 6:
        stance_stage_set_contact(stage, target, targets[0], !draw_flag(dice));
        break;
    case 7:
        stance_target_cancel_play(stage, target, draw_layer(dice));
        break;
    case 8:
        stance_target_cancel_tween(stage, target, draw_variable(dice));
        break;
    case 9:
        stance_target_cancel_motion(stage, target);
        break;
    case 10:
        stance_target_set_speed(stage, target, number);
        break;
    case 11:
        stance_target_set_blend(stage, target, draw_layer(dice), number, 0.5);
        break;
    case 12:
        stance_target_set_layer_weight(stage, target, draw_layer(dice), number);
        break;
    case 13:
        stance_target_change(stage, target, draw_state(dice), NULL);
        break;
    case 14:
        stance_target_send(stage, target, draw_event(dice), NULL);
        break;
    case 15: {
        stance_shape shape = draw_shape(dice);
        stance_target_set_shape(stage, target, draw_flag(dice) ? NULL : &shape);
        break;
    }
    default:
        if (kind < 22)
            call_with_cue(dice, stage, target);
        else if (stance_target_machine(stage, target))
            call_machine(dice, stance_target_machine(stage, target));
    }
}

static void check_animator_snapshot(stance_animator *animator) {
    size_t size = stance_animator_snapshot_size(animator);
    void *snapshot = malloc(size);
    REQUIRE(stance_animator_snapshot(animator, snapshot, size).ok);
    stance_animator_update(animator, 1, 0.1);
    REQUIRE(stance_animator_restore(animator, snapshot, size).ok);
    free(snapshot);
}

static void play_action(fuzz_dice *dice, stance_animator *animator, int layer) {
    stance_play play = draw_play(dice);
    stance_animator_play(animator, play.clip,
                         &(stance_action){.priority = play.priority,
                                          .fade = play.fade,
                                          .mode = play.mode,
                                          .layer = layer,
                                          .rate = play.rate,
                                          .start = play.start,
                                          .end = play.end,
                                          .yoyo = play.yoyo,
                                          .fade_out = play.fade_out,
                                          .inertial = play.inertial,
                                          .whole_travel = play.whole_travel});
}

void call_animator(fuzz_dice *dice, stance_animator *animator) {
    static stance_matrix model[64];
    stance_anim_event event;
    int layer = (int)draw_below(dice, 4);
    double number = draw_number(dice);
    switch (draw_below(dice, 13)) {
    case 10:
    case 11:
        call_to_pose_animator(dice, animator, layer);
        break;
    case 0:
        stance_animator_cancel(animator, &(stance_cancel){number, .layer = layer});
        break;
    case 1:
        stance_animator_set_blend(animator, layer, number, draw_number(dice));
        break;
    case 2:
        stance_animator_set_layer_weight(animator, layer, number);
        break;
    case 3:
        stance_animator_set_gaits(
            animator, &(stance_gaits){.walk = draw_clip(dice), .walk_clip_speed = number});
        break;
    case 4:
        stance_animator_sample(animator, number, &(stance_pose){.model = model});
        break;
    case 5:
        check_animator_snapshot(animator);
        break;
    case 6:
    case 7:
        play_action(dice, animator, layer);
        break;
    default:
        stance_animator_update(animator, number, draw_number(dice));
        while (layer > 0 && stance_animator_poll(animator, &event))
            REQUIRE(event.clip > 0);
    }
}
