/* What a stage does for its machines, and how it reaches them. */
#include "stage/tick/host.h"

#include "stage/cues/instance.h"
#include "stage/cues/instance_list.h"
#include "stage/tick/command_format.h"
#include "stage/world/columns.h"
#include "stage/world/event_filter.h"
#include "stage/world/handle_table.h"
#include "stage/world/input.h"
#include "stage/world/place.h"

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
    switch (call->kind) {
    case STN_CALL_START:
    case STN_CALL_STOP:
    case STN_CALL_CHANGE: {
        mark_started(ref);
        stance_result result = stn_machine_perform(machine, call);
        if (!result.ok && !stn_target_is_running(ref))
            stn_target_await_start(ref);
        return result;
    }
    case STN_CALL_PUSH:
    case STN_CALL_POP:
    case STN_CALL_BACK:
    case STN_CALL_QUEUE:
    case STN_CALL_SEND:
    case STN_CALL_POST:
        stn_target_start(ref);
        break;
    default:
        break;
    }
    return stn_machine_perform(machine, call);
}

void stn_target_post(stn_target_ref ref, const stn_call *post) {
    if (!stn_target_is_running(ref))
        return;
    stance_result result = stn_machine_perform(stn_target_machine(ref), post);
    if (result.status == STANCE_FULL || result.status == STANCE_OUT_OF_MEMORY)
        (void)stn_machine_report(stn_target_machine(ref), result.status);
}

void stn_target_signal(stn_target_ref ref, const char *prefix, const char *name, uint32_t visit,
                       stance_target other) {
    stance_stage *stage = ref.group->stage;
    char event[STN_EVENT_NAME_SIZE];
    if (!stn_group_hears(ref.group, prefix, name, event))
        return;
    stn_command signal = {.kind = STN_COMMAND_SIGNAL,
                          .target = stn_target_handle(ref),
                          .other = other,
                          .number = visit,
                          .name = event};
    if (!stn_command_write(stage, &signal, false, &stage->world.signals))
        (void)stn_machine_report(stn_target_machine(ref), STANCE_OUT_OF_MEMORY);
}

void stn_target_post_signal(stn_target_ref ref, const stn_command *signal) {
    stn_call post = {.kind = STN_CALL_POST, .name = signal->name, .other = signal->other};
    if (signal->number) {
        const stn_cue_instance *visit = stn_target_find_instance(ref, signal->number);
        post.flag = !strchr(signal->name, '.');
        /* A visit that has since started something more is not done after all. */
        if (!visit || (post.flag && visit->phase == STN_INSTANCE_RUNNING))
            return;
        post.state = visit->state;
    }
    stn_target_post(ref, &post);
}

static bool host_intercept(void *data, stance_machine *machine, const stn_call *call,
                           stance_result *result) {
    stn_target_ref ref = {data, stn_machine_row(machine)};
    if (ref.group->store->frames && stn_store_is_busy(ref.group->store, ref.row))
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

static void host_cue(void *data, stance_machine *machine, stance_state_id state,
                     const stance_cue *cue) {
    stance_result result = stn_target_start_cue((stn_target_ref){data, stn_machine_row(machine)},
                                                state, stn_cue_of(cue));
    if (!result.ok)
        (void)stn_machine_report(machine, result.status);
}

static void host_left(void *data, stance_machine *machine, stance_state_id state) {
    stn_target_end_visit((stn_target_ref){data, stn_machine_row(machine)}, state);
}

/* A target that has gone is as far away as a float can say. */
static double distance_from_target(stn_target_ref ref, const double *operands, size_t count) {
    stn_target_ref other = ref;
    if (count == 1)
        other = stn_stage_lookup(ref.group->stage, stn_target_from_number(operands[0]));
    if (!other.group)
        return FLT_MAX;
    double squares = 0;
    for (uint32_t axis = STN_AXIS_X; axis <= STN_AXIS_Z; axis++) {
        double gap = (count == 1 ? stn_target_axis(other, axis) : operands[axis]) -
                     stn_target_axis(ref, axis);
        squares += gap * gap;
    }
    return sqrt(squares);
}

static double host_query(void *data, stance_machine *machine, const stn_node *node,
                         const double *operands, size_t count) {
    stn_target_ref ref = {data, stn_machine_row(machine)};
    if (node->op == STN_OP_HELD) {
        ref.group->asks_held = true;
        return stn_target_holds(ref, node->text);
    }
    if (node->op == STN_OP_DISTANCE)
        return distance_from_target(ref, operands, count);
    return stn_target_axis(ref, (uint32_t)(node->op - STN_OP_X));
}

static void host_send(void *data, stance_machine *machine, int32_t receiver, const char *event) {
    stn_target_ref ref = {data, stn_machine_row(machine)};
    stance_stage *stage = ref.group->stage;
    if (!stn_stage_group_of(stage, receiver))
        return;
    stn_call send = {.kind = STN_CALL_SEND, .name = event, .other = stn_target_handle(ref)};
    stance_result result = stn_stage_submit(
        stage, &(stn_command){.kind = STN_COMMAND_CALL, .target = receiver, .call = &send});
    if (stn_call_was_refused(result) &&
        (result.status == STANCE_FULL || result.status == STANCE_OUT_OF_MEMORY))
        (void)stn_machine_report(machine, result.status);
}

const stn_host stn_stage_host = {host_intercept, host_cue, host_left, host_query, host_send};
