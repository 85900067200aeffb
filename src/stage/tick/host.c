#include "stage/tick/host.h"

#include "base/text.h"
#include "chart/texts.h"
#include "stage/cues/instance.h"
#include "stage/tick/queries.h"
#include "stage/tick/statements.h"
#include "stage/world/place.h"

#include <stdio.h>

static void mark_started(stn_target_ref ref) {
    stn_store_row(ref.group->store, ref.row)->flags &= ~(uint32_t)STN_ROW_UNSTARTED;
    stn_target_mark(ref, STN_MARK_UNSTARTED, false);
}

void stn_target_await_start(stn_target_ref ref) {
    stn_store_row(ref.group->store, ref.row)->flags |= STN_ROW_UNSTARTED;
    stn_target_mark(ref, STN_MARK_UNSTARTED, true);
}

static bool is_unstarted(stn_target_ref ref) {
    return stn_store_row(ref.group->store, ref.row)->flags & STN_ROW_UNSTARTED;
}

void stn_target_start(stn_target_ref ref) {
    if (!is_unstarted(ref) || stn_store_is_busy(ref.group->store, ref.row))
        return;
    mark_started(ref);
    if (ref.group->chart->state_count > 0)
        (void)stn_machine_perform(stn_target_machine(ref), &(stn_call){.kind = STN_CALL_START});
}

stance_result stn_target_perform(stn_target_ref ref, const stn_call *call) {
    stance_machine *machine = stn_target_machine(ref);
    if (!is_unstarted(ref))
        return stn_machine_perform(machine, call);
    unsigned traits = stn_call_traits(call->kind);
    if (traits & STN_CALL_REPLACES_START) {
        mark_started(ref);
        stance_result result = stn_machine_perform(machine, call);
        if (!result.ok && !stn_target_is_running(ref))
            stn_target_await_start(ref);
        return result;
    }
    if (traits & STN_CALL_NEEDS_START)
        stn_target_start(ref);
    return stn_machine_perform(machine, call);
}

static bool host_intercept(void *data, stance_machine *machine, const stn_call *call,
                           stance_result *result) {
    stn_target_ref ref = {data, stn_machine_row(machine)};
    if (ref.group->store->frames && stn_store_is_busy(ref.group->store, ref.row) &&
        !ref.group->stage->in_sink)
        return false;
    /* From outside, these run none of the game's code, so there is nothing to defer or settle. */
    const stance_stage *stage = ref.group->stage;
    if ((call->kind == STN_CALL_POST || call->kind == STN_CALL_SET) && stage->depth == 0 &&
        !stage->hooks.hear_commands && !stage->frozen && ref.group->store->observer_count == 0 &&
        !is_unstarted(ref))
        return false;
    *result = stn_stage_submit(
        ref.group->stage,
        &(stn_command){.kind = STN_COMMAND_CALL, .target = stn_target_handle(ref), .call = call});
    return true;
}

static void host_statement(void *data, stance_machine *machine, const stn_host_statement *run) {
    stn_target_ref ref = {data, stn_machine_row(machine)};
    double before[STN_AXIS_YAW];
    for (uint32_t axis = 0; axis < STN_AXIS_YAW; axis++)
        before[axis] = stn_target_axis(ref, axis);
    stn_target_run_statement(ref, run);
    /* Of all that it can do to itself, others see only a move at once, through `distance`. */
    for (uint32_t axis = 0; axis < STN_AXIS_YAW; axis++)
        if (before[axis] != stn_target_axis(ref, axis))
            stn_stage_note_change(ref.group->stage);
}

static void host_left(void *data, stance_machine *machine, stance_state_id state) {
    stn_target_end_visit((stn_target_ref){data, stn_machine_row(machine)}, state);
}

static void host_send(void *data, stance_machine *machine, int32_t receiver,
                      const stn_call *event) {
    stn_target_ref ref = {data, stn_machine_row(machine)};
    stance_stage *stage = ref.group->stage;
    if (!stn_stage_group_of(stage, receiver))
        return;
    stn_call send = *event;
    send.event = 0; /* the receiver's chart has numbers of its own */
    send.other = stn_target_handle(ref);
    stance_result result = stn_stage_submit(
        stage, &(stn_command){.kind = STN_COMMAND_CALL, .target = receiver, .call = &send});
    if (stn_call_was_refused(result) &&
        (result.status == STANCE_FULL || result.status == STANCE_OUT_OF_MEMORY))
        (void)stn_machine_report(machine, result.status);
}

static double host_get_shared(void *data, const stn_variable *variable) {
    const stn_group *group = data;
    return stn_shared_get(&group->stage->world.shared, variable);
}

static void host_set_shared(void *data, const stn_variable *variable, double value) {
    stance_stage *stage = ((stn_group *)data)->stage;
    stance_result result = stn_stage_store_shared(stage, variable, value);
    if (!result.ok)
        stn_report_fault(&stage->faults, result.status);
}

static const char *host_find_text(void *data, double number) {
    const stance_stage *stage = ((const stn_group *)data)->stage;
    const char *text = NULL;
    for (uint32_t i = 0; !text && i < stage->group_count; i++)
        text = stn_chart_find_text(stage->groups[i]->chart, number);
    return text;
}

const char *stn_show_target(const stance_stage *stage, stance_target target,
                            stn_shown_value *room) {
    stn_target_ref ref = stn_stage_lookup(stage, target);
    const char *name = ref.group ? stn_target_column(ref, STN_COLUMN_NAME) : NULL;
    if (name && *name)
        return name;
    const char *kind = ref.group ? ref.group->chart->name : "";
    size_t length = stn_text_copy(room->text, STANCE_MAX_NAME, *kind ? kind : "Target");
    (void)snprintf(room->text + length, sizeof room->text - length, " %ld", (long)target);
    return room->text;
}

static const char *host_show_target(void *data, int32_t target, stn_shown_value *room) {
    return stn_show_target(((const stn_group *)data)->stage, target, room);
}

const stn_host stn_stage_host = {
    .get_shared = host_get_shared,
    .set_shared = host_set_shared,
    .find_text = host_find_text,
    .show_target = host_show_target,
    .intercept = host_intercept,
    .statement = host_statement,
    .left = host_left,
    .query = stn_stage_query,
    .query_lanes = stn_stage_query_lanes,
    .send = host_send,
};
