/* Random calls, and a chart whose callbacks make them. */
#include "game.h"

#include <stdlib.h>

static const char *const state_names[GAME_STATES] = {"S0", "S1", "S2", "S3"};

static const char *any_state(game *played) {
    return state_names[roll(played, GAME_STATES)];
}

static const char *any_event(game *played) {
    return ONE_OF(played, "hit", "hit.fire", "ping", "unheard");
}

static double any_number(game *played) {
    return roll(played, 120) / 10.0 - 2;
}

static stance_result call_with_event(game *played, stance_machine *machine) {
    const char *event = any_event(played);
    stance_message message = {.payload = "four", .other = (int32_t)roll(played, 3)};
    message.payload_size = one_in(played, 4) ? 4 : 0;
    if (one_in(played, 2))
        return stance_machine_send(machine, event, &message);
    message.delay = uses(played, USES_DELAYS) ? 0.1 : 0;
    return stance_machine_post(machine, event, &message);
}

static stance_result call_with_gates(game *played, stance_machine *machine) {
    const char *state = any_state(played);
    switch (roll(played, 4)) {
    case 0:
        return stance_machine_queue(machine, state, &(stance_request){.lifetime = 0.3});
    case 1:
        return stance_machine_lock(machine, state, "grip");
    case 2:
        stance_machine_set_queue_phase(machine, (stance_queue_phase)roll(played, 2));
        return stance_machine_try_queue(machine);
    default:
        return stance_machine_clear_locks(machine, NULL);
    }
}

static stance_result call_on_machine(game *played, stance_machine *machine) {
    uint32_t kind = roll(played, 20);
    if (kind < 5 && uses(played, USES_EVENTS))
        return call_with_event(played, machine);
    if (kind == 5)
        return stance_machine_change(machine, any_state(played), NULL);
    if (kind == 6 && uses(played, USES_GATES))
        return call_with_gates(played, machine);
    if (kind == 7 && uses(played, USES_PAUSES))
        return stance_machine_set_paused(machine, one_in(played, 3));
    if (kind == 8 && uses(played, USES_TIME_SCALES))
        return stance_machine_set_time_scale(
            machine, (roll(played, 4) + !uses(played, USES_FROZEN_TIME)) / 2.0);
    if (kind == 9 && uses(played, USES_SPAWNS))
        return one_in(played, 4) ? stance_machine_stop(machine) : stance_machine_start(machine);
    const char *variable = ONE_OF(played, "a", "b", "n");
    return stance_machine_set(machine, variable, any_number(played));
}

void call_machine(game *played, stance_machine *machine) {
    log_line(played, "machine call: %s",
             note_status(played, call_on_machine(played, machine).status));
}

static stance_result call_on_target(game *played, stance_stage *stage, stance_target target,
                                    stance_target other) {
    uint32_t kind = roll(played, 14);
    float number = (float)any_number(played);
    if (kind < 4 && uses(played, USES_INPUT)) {
        const char *action = ONE_OF(played, "up", "fire");
        return stance_target_set_held(stage, kind == 0 ? STANCE_EVERY_TARGET : target, action,
                                      !uses(played, USES_RELEASES) || one_in(played, 2));
    }
    if (kind == 4 && uses(played, USES_SHAPES))
        return stance_stage_set_contact(stage, target, other, one_in(played, 2));
    if (kind == 5 && uses(played, USES_SHAPES))
        return stance_target_set_tag(stage, target, ONE_OF(played, "wall", NULL));
    if (kind == 6 && uses(played, USES_SHAPES))
        return stance_target_set_shape(stage, target, &(stance_shape){.radius = number + 2});
    if (kind == 7 && uses(played, USES_CLIPS))
        return stance_target_play(stage, target, &(stance_play){.clip = "Jump", .rate = 2});
    if (kind == 8 && uses(played, USES_TWEENS))
        return stance_target_tween(stage, target, &(stance_tween){"z", number, .seconds = 0.2});
    /* Corrected: the gait on arriving. */
    if (kind == 9 && uses(played, USES_MOTIONS) && !stance_target_animator(stage, target))
        return stance_target_move(stage, target, &(stance_motion){.toward = other, .speed = 3});
    if (kind == 10 && uses(played, USES_GAITS))
        return stance_target_set_speed(stage, target, number);
    if (kind == 11)
        return stance_target_set(stage, target, "foe", other);
    return stance_target_set_position(stage, target, (stance_vec3){number, 0, number / 3});
}

void call_target(game *played, stance_stage *stage, stance_target target, stance_target other) {
    log_line(played, "target call: %s",
             note_status(played, call_on_target(played, stage, target, other).status));
}

static void on_change(stance_machine *machine, void *data) {
    log_line(data, "callback of %d in %s", stance_machine_target(machine),
             stance_machine_current(machine));
    if (one_in(data, 4))
        call_machine(data, machine);
}

static void on_update(stance_machine *machine, double seconds, void *data) {
    game *played = data;
    log_line(played, "update of %d by %a at %a", stance_machine_target(machine), seconds,
             stance_machine_state_time(machine));
    stance_machine_set_id(machine, 1, stance_machine_get_id(machine, 1) + seconds);
    if (one_in(played, 20))
        call_machine(played, machine);
    stance_stage *stage = stance_machine_stage(machine);
    if (stage && one_in(played, 20))
        call_target(played, stage, (stance_target)stance_machine_get(machine, "foe"),
                    stance_machine_target(machine));
}

static void on_batch(const stance_batch *batch, void *data) {
    (void)data;
    float *b = stance_batch_floats(batch, 2);
    for (size_t i = 0; i < batch->count; i++)
        b[batch->rows[i]] += (float)batch->seconds;
}

static bool on_event(stance_machine *machine, const stance_event *event, void *data) {
    log_line(data, "%d heard %s from %d with %zu", stance_machine_target(machine), event->name,
             event->other, event->payload_size);
    return one_in(data, 2);
}

static void add_rule(game *played, stance_chart *chart) {
    char when[4096];
    FILE *out = fmemopen(when, sizeof when, "w");
    if (!out)
        abort();
    write_condition(played, out, (int)roll(played, 3));
    (void)fclose(out);
    stance_rule_desc rule = {.to = any_state(played), .data = played};
    rule.from = one_in(played, 6) ? NULL : any_state(played);
    uint32_t trigger = roll(played, 6);
    rule.event = trigger < 2 && uses(played, USES_EVENTS) ? any_event(played) : NULL;
    rule.after = trigger == 2 ? 0.15 : 0;
    rule.when = trigger > 0 ? when : "a > 4";
    rule.action = one_in(played, 4) ? on_change : NULL;
    rule.late = one_in(played, 8);
    rule.immediate = !rule.late && one_in(played, 16);
    log_line(played, "rule: %s", stance_status_name(stance_chart_add_rule(chart, &rule).status));
}

stance_chart *make_chart(game *played) {
    static const stance_variable_desc variables[] = {{.name = "a", .value = 1},
                                                     {.name = "b", .value = 2},
                                                     {.name = "n", .integer = true},
                                                     {.name = "foe", .integer = true}};
    stance_chart *chart = stance_chart_create(
        &(stance_chart_desc){.name = "Coded", .on_fault = log_fault, .fault_data = played});
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        stance_chart_add_variable(chart, &variables[i]);
    bool has_batches = one_in(played, 4);
    for (size_t i = 0; i < GAME_STATES; i++) {
        stance_state_desc state = {.name = state_names[i], .data = played};
        state.enter = one_in(played, 2) ? on_change : NULL;
        state.exit = one_in(played, 3) ? on_change : NULL;
        state.update = one_in(played, 2) ? on_update : NULL;
        state.event = one_in(played, 5) ? on_event : NULL;
        state.batch_update = has_batches && one_in(played, 2) ? on_batch : NULL;
        if (i > 1 && uses(played, USES_NESTING))
            state.parent = state_names[0];
        stance_chart_add_state(chart, &state);
    }
    for (uint32_t i = 4 + roll(played, 6); i > 0; i--)
        add_rule(played, chart);
    return chart;
}
