/* What a stage does for its machines, and how it reaches them. */
#include "stage/act.h"

static void mark_started(stn_seat seat) {
    stn_store_row(seat.group->store, seat.row)->flags &= ~(uint32_t)STN_ROW_UNSTARTED;
    stn_seat_mark(seat, STN_MARK_UNSTARTED, false);
}

void stn_seat_await_start(stn_seat seat) {
    stn_store_row(seat.group->store, seat.row)->flags |= STN_ROW_UNSTARTED;
    stn_seat_mark(seat, STN_MARK_UNSTARTED, true);
}

static bool is_unstarted(stn_seat seat) {
    return stn_store_row(seat.group->store, seat.row)->flags & STN_ROW_UNSTARTED;
}

void stn_seat_start(stn_seat seat) {
    if (!is_unstarted(seat) || stn_store_is_busy(seat.group->store, seat.row))
        return;
    mark_started(seat);
    if (seat.group->chart->state_count > 0)
        (void)stn_machine_perform(stn_seat_machine(seat), &(stn_call){.kind = STN_CALL_START});
}

stance_result stn_seat_perform(stn_seat seat, const stn_call *call) {
    stance_machine *machine = stn_seat_machine(seat);
    if (!is_unstarted(seat))
        return stn_machine_perform(machine, call);
    switch (call->kind) {
    case STN_CALL_START:
    case STN_CALL_STOP:
    case STN_CALL_CHANGE: {
        mark_started(seat);
        stance_result result = stn_machine_perform(machine, call);
        if (!result.ok && !stn_seat_is_running(seat))
            stn_seat_await_start(seat);
        return result;
    }
    case STN_CALL_PUSH:
    case STN_CALL_POP:
    case STN_CALL_BACK:
    case STN_CALL_QUEUE:
    case STN_CALL_SEND:
    case STN_CALL_POST:
        stn_seat_start(seat);
        break;
    default:
        break;
    }
    return stn_machine_perform(machine, call);
}

void stn_seat_post(stn_seat seat, const stn_call *post) {
    if (!stn_seat_is_running(seat))
        return;
    stance_result result = stn_machine_perform(stn_seat_machine(seat), post);
    if (result.status == STANCE_FULL || result.status == STANCE_OUT_OF_MEMORY)
        (void)stn_machine_report(stn_seat_machine(seat), result.status);
}

void stn_seat_signal(stn_seat seat, const char *prefix, const char *name, uint32_t visit,
                     stance_target other) {
    stance_stage *stage = seat.group->stage;
    char event[STN_EVENT_NAME_SIZE];
    if (!stn_group_hears(seat.group, prefix, name, event))
        return;
    stn_order signal = {.kind = STN_ORDER_SIGNAL,
                        .target = stn_seat_target(seat),
                        .other = other,
                        .number = visit,
                        .name = event};
    if (!stn_order_write(stage, &signal, false, &stage->world.signals))
        (void)stn_machine_report(stn_seat_machine(seat), STANCE_OUT_OF_MEMORY);
}

void stn_seat_post_signal(stn_seat seat, const stn_order *signal) {
    stn_call post = {.kind = STN_CALL_POST, .name = signal->name, .other = signal->other};
    if (signal->number) {
        const stn_act *visit = stn_seat_find_act(seat, signal->number);
        post.flag = !strchr(signal->name, '.');
        /* A visit that has since started something more is not done after all. */
        if (!visit || (post.flag && visit->phase == STN_ACT_RUNNING))
            return;
        post.state = visit->state;
    }
    stn_seat_post(seat, &post);
}

static bool host_intercept(void *data, stance_machine *machine, const stn_call *call,
                           stance_result *result) {
    stn_seat seat = {data, stn_machine_row(machine)};
    if (seat.group->store->frames && stn_store_is_busy(seat.group->store, seat.row))
        return false;
    /* From outside, these run none of the game's code, so there is nothing to defer or settle. */
    const stance_stage *stage = seat.group->stage;
    if ((call->kind == STN_CALL_POST || call->kind == STN_CALL_SET) && stage->depth == 0 &&
        !stage->recorder && !stage->frozen && seat.group->store->observer_count == 0 &&
        !is_unstarted(seat))
        return false;
    *result = stn_stage_submit(
        seat.group->stage,
        &(stn_order){.kind = STN_ORDER_CALL, .target = stn_seat_target(seat), .call = call});
    return true;
}

static void host_cue(void *data, stance_machine *machine, stance_state_id state,
                     const stance_cue *cue) {
    stance_result result =
        stn_seat_start_cue((stn_seat){data, stn_machine_row(machine)}, state, stn_cue_of(cue));
    if (!result.ok)
        (void)stn_machine_report(machine, result.status);
}

static void host_left(void *data, stance_machine *machine, stance_state_id state) {
    stn_seat_end_visit((stn_seat){data, stn_machine_row(machine)}, state);
}

/* A target that has gone is as far away as a float can say. */
static double distance_from_seat(stn_seat seat, const double *operands, size_t count) {
    stn_seat other = seat;
    if (count == 1)
        other = stn_stage_seat(seat.group->stage, stn_target_from_number(operands[0]));
    if (!other.group)
        return FLT_MAX;
    double squares = 0;
    for (uint32_t axis = STN_AXIS_X; axis <= STN_AXIS_Z; axis++) {
        double gap =
            (count == 1 ? stn_seat_axis(other, axis) : operands[axis]) - stn_seat_axis(seat, axis);
        squares += gap * gap;
    }
    return sqrt(squares);
}

static double host_query(void *data, stance_machine *machine, const stn_node *node,
                         const double *operands, size_t count) {
    stn_seat seat = {data, stn_machine_row(machine)};
    if (node->op == STN_OP_HELD) {
        seat.group->asks_held = true;
        return stn_seat_holds(seat, node->text);
    }
    if (node->op == STN_OP_DISTANCE)
        return distance_from_seat(seat, operands, count);
    return stn_seat_axis(seat, (uint32_t)(node->op - STN_OP_X));
}

static void host_send(void *data, stance_machine *machine, int32_t receiver, const char *event) {
    stn_seat seat = {data, stn_machine_row(machine)};
    stance_stage *stage = seat.group->stage;
    if (!stn_stage_group_of(stage, receiver))
        return;
    stn_call send = {.kind = STN_CALL_SEND, .name = event, .other = stn_seat_target(seat)};
    stance_result result = stn_stage_submit(
        stage, &(stn_order){.kind = STN_ORDER_CALL, .target = receiver, .call = &send});
    if (stn_call_was_refused(result) &&
        (result.status == STANCE_FULL || result.status == STANCE_OUT_OF_MEMORY))
        (void)stn_machine_report(machine, result.status);
}

const stn_host stn_stage_host = {host_intercept, host_cue, host_left, host_query, host_send};
