/* Decides when each order is carried out, and carries it out. */
#include "stage/act.h"
#include "stage/lasting.h"

stance_result stn_stage_check_thawed(const stance_stage *stage) {
    if (!stage->frozen)
        return stn_ok();
    return stn_fault(
        &stage->faults, STANCE_REENTRANT,
        "an observer cannot change a stage that is being restored, loaded or reloaded");
}

static stance_result start_cue_by_hand(stn_seat seat, const stn_cue *cue) {
    if (!(cue->plan.flags & STN_PLAN_DETACHED))
        stn_seat_start(seat);
    stance_state_id state = stn_store_running_state(seat.group->store, seat.row);
    if (!state && stn_seat_is_running(seat))
        state = stance_machine_current_id(stn_seat_machine(seat));
    return stn_seat_start_cue(seat, state, cue);
}

static stance_result jump_seat(stn_seat seat, uint32_t first_axis, uint32_t count,
                               const double *values) {
    if (!stn_seat_need(seat, STN_COLUMN_PLACE))
        return stn_out_of_memory();
    for (uint32_t i = 0; i < count; i++)
        stn_seat_jump(seat, first_axis + i, values[i]);
    return stn_ok();
}

static stance_result obey_at_seat(stn_seat seat, const stn_order *order) {
    switch (order->kind) {
    case STN_ORDER_CALL:
        return stn_seat_perform(seat, order->call);
    case STN_ORDER_CUE:
        return start_cue_by_hand(seat, order->cue);
    case STN_ORDER_CANCEL:
        return stn_seat_cancel(seat, (stn_cue_kind)order->number, order->name);
    case STN_ORDER_SIGNAL:
        stn_seat_post_signal(seat, order);
        return stn_ok();
    case STN_ORDER_REMOVE:
        return stn_seat_remove(seat);
    case STN_ORDER_POSITION:
        return jump_seat(seat, STN_AXIS_X, 3, order->values);
    case STN_ORDER_YAW:
        return jump_seat(seat, STN_AXIS_YAW, 1, order->values);
    case STN_ORDER_SHAPE:
        return stn_seat_set_shape(seat, &order->spawn->shape);
    case STN_ORDER_TAG:
        return stn_seat_set_tag(seat, order->name);
    case STN_ORDER_DATA: {
        void *data = stn_seat_part(seat, STN_COLUMN_DATA);
        if (data)
            memcpy(data, order->spawn->data, order->number);
        return stn_ok();
    }
    case STN_ORDER_USER:
        return stn_store_set_user(seat.group->store, seat.row, order->spawn->user)
                   ? stn_ok()
                   : stn_out_of_memory();
    default:
        return stn_seat_set_control(seat, order);
    }
}

stance_result stn_stage_obey(stance_stage *stage, const stn_order *order) {
    if (order->kind == STN_ORDER_SPAWN)
        return stn_stage_admit(stage, order);
    if (order->kind == STN_ORDER_CONTACT)
        return stn_stage_apply_contact(stage, order);
    if (order->kind == STN_ORDER_INPUT)
        return stn_stage_keep_input(stage, order);
    stn_seat seat = stn_stage_seat(stage, order->target);
    return seat.group ? obey_at_seat(seat, order) : stn_stage_stale(order->target);
}

/* Nobody is there to be told of a refusal, so those that mean a loss are reported as faults. */
static void report_lost_order(stance_stage *stage, const stn_order *order, stance_status status) {
    static const stance_status losses[] = {
        STANCE_FULL,         STANCE_TOO_LARGE,    STANCE_OUT_OF_MEMORY, STANCE_UNKNOWN_STATE,
        STANCE_UNKNOWN_NAME, STANCE_UNKNOWN_CLIP, STANCE_BAD_FILE,      STANCE_MISMATCH};
    stn_seat seat = stn_stage_seat(stage, order->target);
    for (size_t i = 0; i < STN_COUNT(losses); i++) {
        if (status != losses[i])
            continue;
        if (seat.group)
            (void)stn_machine_report(stn_seat_machine(seat), status);
        else
            stn_report_fault(&stage->faults, status);
    }
}

static stance_result obey_from_list(stance_stage *stage, const stn_writer *list,
                                    const stn_order *order) {
    if (list == &stage->later)
        return stn_stage_obey(stage, order);
    if (order->kind > STN_ORDER_INPUT)
        return stn_refuse(STANCE_BAD_FILE, "a call that waited for this tick is damaged");
    if (order->kind == STN_ORDER_INPUT) {
        stn_stage_apply_input(stage, order);
        return stn_ok();
    }
    stn_seat seat = stn_stage_seat(stage, order->target);
    if (!seat.group || order->kind != STN_ORDER_CALL || order->call->kind != STN_CALL_SEND)
        return stn_stage_obey(stage, order);
    stn_call post = *order->call;
    post.kind = STN_CALL_POST;
    post.duration = (stn_duration){0};
    stn_seat_post(seat, &post);
    return stn_ok();
}

void stn_swap_lists(stn_writer *a, stn_writer *b) {
    stn_writer kept = *a;
    *a = *b;
    *b = kept;
}

void stn_stage_obey_list(stance_stage *stage, stn_writer *list, stn_writer *taken) {
    stn_reader reader = {.bytes = taken->bytes, .size = taken->size};
    while (stn_reader_has_more(&reader)) {
        stn_order order;
        stn_order_room room;
        stance_result result = stn_order_read(stage, &reader, list == &stage->later, &order, &room);
        if (result.ok)
            result = obey_from_list(stage, list, &order);
        if (stn_call_was_refused(result))
            report_lost_order(stage, &order, result.status);
    }
    taken->size = 0;
    /* The list goes back to the larger buffer, so that only one of the two has to grow. */
    if (taken->capacity > list->capacity) {
        stn_write_bytes(taken, list->bytes, list->size);
        list->size = 0;
        stn_swap_lists(list, taken);
    }
}

void stn_stage_settle(stance_stage *stage) {
    while (stage->later.size > 0) {
        stn_swap_lists(&stage->later, &stage->spare_later);
        stn_stage_obey_list(stage, &stage->later, &stage->spare_later);
    }
}

static bool order_is_request(const stn_order *order) {
    if (order->kind == STN_ORDER_CALL)
        return order->call->kind != STN_CALL_SET && order->call->kind != STN_CALL_RANDOM;
    return order->kind == STN_ORDER_CUE || order->kind == STN_ORDER_CANCEL;
}

/* Where an order from a callback waits, or NULL if it need not. */
static stn_writer *list_for_order(stance_stage *stage, const stn_order *order) {
    if (order->kind == STN_ORDER_INPUT)
        return NULL;
    stn_seat seat = stn_stage_seat(stage, order->target);
    if (stage->ticking && order_is_request(order)) {
        bool starts_it = order->kind == STN_ORDER_CALL && order->call->kind == STN_CALL_CHANGE;
        if (seat.group ? !stn_store_is_busy(seat.group->store, seat.row) : !starts_it)
            return &stage->world.signals;
    }
    return !seat.group || order->kind == STN_ORDER_REMOVE || order->kind == STN_ORDER_CONTACT
               ? &stage->later
               : NULL;
}

/* Targets that each answer one call with several would otherwise use up all memory. */
static stance_result check_room_to_wait(const stance_stage *stage) {
    enum { SHARED_ROOM = 32 << 20, ROOM_PER_TARGET = 1024 };
    uint64_t room = SHARED_ROOM + (uint64_t)stage->world.roster.count * ROOM_PER_TARGET;
    if (stage->world.signals.size < room)
        return stn_ok();
    return stn_refuse(STANCE_FULL,
                      "the calls that wait for the next tick fill their %llu bytes; targets may be "
                      "answering each call with several",
                      (unsigned long long)room);
}

stance_result stn_stage_submit(stance_stage *stage, const stn_order *order) {
    STN_TRY(stn_stage_check_thawed(stage));
    bool for_all = order->kind == STN_ORDER_INPUT && order->target == STANCE_EVERY_TARGET;
    if (!for_all && !stn_stage_group_of(stage, order->target))
        return stn_stage_stale(order->target);
    bool outside = stage->depth == 0;
    stn_writer *list = outside ? NULL : list_for_order(stage, order);
    if (list == &stage->world.signals)
        STN_TRY(check_room_to_wait(stage));
    if (list)
        return stn_order_write(stage, order, list == &stage->later, list)
                   ? stn_accept(STANCE_DEFERRED)
                   : stn_out_of_memory();
    if (stage->recorder && stage->depth == stage->mail_depth)
        stn_record_order(stage, order);
    stage->depth++;
    stance_result result = stn_stage_obey(stage, order);
    if (outside)
        stn_stage_settle(stage);
    stage->depth--;
    if (outside && stage->recorder)
        stn_record_order_done(stage, order, result.status);
    return result;
}
