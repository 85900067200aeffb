/* Decides when each order is carried out, and carries it out. */
#include "stage/cues/instance.h"
#include "stage/cues/play.h"
#include "stage/tick/command_format.h"
#include "stage/tick/host.h"
#include "stage/tick/spawn.h"
#include "stage/world/columns.h"
#include "stage/world/contact.h"
#include "stage/world/handle_table.h"
#include "stage/world/input.h"
#include "stage/world/place.h"

stance_result stn_stage_check_not_frozen(const stance_stage *stage) {
    if (!stage->frozen)
        return stn_ok();
    return stn_fault(
        &stage->faults, STANCE_REENTRANT,
        "an observer cannot change a stage that is being restored, loaded or reloaded");
}

static stance_result start_cue_by_hand(stn_target_ref ref, const stn_cue *cue) {
    if (!(cue->plan.flags & STN_PLAN_DETACHED))
        stn_target_start(ref);
    stance_state_id state = stn_store_running_state(ref.group->store, ref.row);
    if (!state && stn_target_is_running(ref))
        state = stance_machine_current_id(stn_target_machine(ref));
    return stn_target_start_cue(ref, state, cue);
}

static stance_result jump_target(stn_target_ref ref, uint32_t first_axis, uint32_t count,
                                 const double *values) {
    if (!stn_target_need_column(ref, STN_COLUMN_PLACE))
        return stn_out_of_memory();
    for (uint32_t i = 0; i < count; i++)
        stn_target_jump(ref, first_axis + i, values[i]);
    return stn_ok();
}

static stance_result execute_on_target(stn_target_ref ref, const stn_command *command) {
    switch (command->kind) {
    case STN_COMMAND_CALL:
        return stn_target_perform(ref, command->call);
    case STN_COMMAND_CUE:
        return start_cue_by_hand(ref, command->cue);
    case STN_COMMAND_CANCEL:
        return stn_target_cancel(ref, (stn_cue_kind)command->number, command->name);
    case STN_COMMAND_SIGNAL:
        stn_target_post_signal(ref, command);
        return stn_ok();
    case STN_COMMAND_REMOVE:
        return stn_target_remove(ref);
    case STN_COMMAND_POSITION:
        return jump_target(ref, STN_AXIS_X, 3, command->values);
    case STN_COMMAND_YAW:
        return jump_target(ref, STN_AXIS_YAW, 1, command->values);
    case STN_COMMAND_SHAPE:
        return stn_target_set_shape(ref, &command->spawn->shape);
    case STN_COMMAND_TAG:
        return stn_target_set_tag(ref, command->name);
    case STN_COMMAND_DATA: {
        void *data = stn_target_column(ref, STN_COLUMN_DATA);
        if (data)
            memcpy(data, command->spawn->data, command->number);
        return stn_ok();
    }
    case STN_COMMAND_USER:
        return stn_store_set_user(ref.group->store, ref.row, command->spawn->user)
                   ? stn_ok()
                   : stn_out_of_memory();
    default:
        return stn_target_set_control(ref, command);
    }
}

stance_result stn_stage_execute(stance_stage *stage, const stn_command *command) {
    if (command->kind == STN_COMMAND_SPAWN)
        return stn_stage_admit(stage, command);
    if (command->kind == STN_COMMAND_CONTACT)
        return stn_stage_apply_contact(stage, command);
    if (command->kind == STN_COMMAND_INPUT)
        return stn_stage_keep_input(stage, command);
    stn_target_ref ref = stn_stage_lookup(stage, command->target);
    return ref.group ? execute_on_target(ref, command) : stn_stage_stale(command->target);
}

/* Nobody is there to be told of a refusal, so those that mean a loss are reported as faults. */
static void report_lost_command(stance_stage *stage, const stn_command *command,
                                stance_status status) {
    static const stance_status losses[] = {
        STANCE_FULL,         STANCE_TOO_LARGE,    STANCE_OUT_OF_MEMORY, STANCE_UNKNOWN_STATE,
        STANCE_UNKNOWN_NAME, STANCE_UNKNOWN_CLIP, STANCE_BAD_FILE,      STANCE_MISMATCH};
    stn_target_ref ref = stn_stage_lookup(stage, command->target);
    for (size_t i = 0; i < STN_COUNT(losses); i++) {
        if (status != losses[i])
            continue;
        if (ref.group)
            (void)stn_machine_report(stn_target_machine(ref), status);
        else
            stn_report_fault(&stage->faults, status);
    }
}

static stance_result obey_from_list(stance_stage *stage, const stn_writer *list,
                                    const stn_command *command) {
    if (list == &stage->later)
        return stn_stage_execute(stage, command);
    if (command->kind > STN_COMMAND_INPUT)
        return stn_refuse(STANCE_BAD_FILE, "a call that waited for this tick is damaged");
    if (command->kind == STN_COMMAND_INPUT) {
        stn_stage_apply_input(stage, command);
        return stn_ok();
    }
    stn_target_ref ref = stn_stage_lookup(stage, command->target);
    if (!ref.group || command->kind != STN_COMMAND_CALL || command->call->kind != STN_CALL_SEND)
        return stn_stage_execute(stage, command);
    stn_call post = *command->call;
    post.kind = STN_CALL_POST;
    post.duration = (stn_duration){0};
    stn_target_post(ref, &post);
    return stn_ok();
}

void stn_swap_lists(stn_writer *a, stn_writer *b) {
    stn_writer kept = *a;
    *a = *b;
    *b = kept;
}

void stn_stage_execute_list(stance_stage *stage, stn_writer *list, stn_writer *taken) {
    stn_reader reader = {.bytes = taken->bytes, .size = taken->size};
    while (stn_reader_has_more(&reader)) {
        stn_command command;
        stn_command_room room;
        stance_result result =
            stn_command_read(stage, &reader, list == &stage->later, &command, &room);
        if (result.ok)
            result = obey_from_list(stage, list, &command);
        if (stn_call_was_refused(result))
            report_lost_command(stage, &command, result.status);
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
        stn_stage_execute_list(stage, &stage->later, &stage->spare_later);
    }
}

static bool command_is_request(const stn_command *command) {
    if (command->kind == STN_COMMAND_CALL)
        return command->call->kind != STN_CALL_SET && command->call->kind != STN_CALL_RANDOM;
    return command->kind == STN_COMMAND_CUE || command->kind == STN_COMMAND_CANCEL;
}

/* Where a command from a callback waits, or NULL if it need not. */
static stn_writer *list_for_command(stance_stage *stage, const stn_command *command) {
    if (command->kind == STN_COMMAND_INPUT)
        return NULL;
    stn_target_ref ref = stn_stage_lookup(stage, command->target);
    if (stage->ticking && command_is_request(command)) {
        bool starts_it =
            command->kind == STN_COMMAND_CALL && command->call->kind == STN_CALL_CHANGE;
        if (ref.group ? !stn_store_is_busy(ref.group->store, ref.row) : !starts_it)
            return &stage->world.signals;
    }
    return !ref.group || command->kind == STN_COMMAND_REMOVE || command->kind == STN_COMMAND_CONTACT
               ? &stage->later
               : NULL;
}

/* Targets that each answer one call with several would otherwise use up all memory. */
static stance_result check_room_to_wait(const stance_stage *stage) {
    enum { SHARED_ROOM = 32 << 20, ROOM_PER_TARGET = 1024 };
    uint64_t room = SHARED_ROOM + (uint64_t)stage->world.handles.count * ROOM_PER_TARGET;
    if (stage->world.signals.size < room)
        return stn_ok();
    return stn_refuse(STANCE_FULL,
                      "the calls that wait for the next tick fill their %llu bytes; targets may be "
                      "answering each call with several",
                      (unsigned long long)room);
}

stance_result stn_stage_submit(stance_stage *stage, const stn_command *command) {
    STN_TRY(stn_stage_check_not_frozen(stage));
    bool for_all = command->kind == STN_COMMAND_INPUT && command->target == STANCE_EVERY_TARGET;
    if (!for_all && !stn_stage_group_of(stage, command->target))
        return stn_stage_stale(command->target);
    bool outside = stage->depth == 0;
    stn_writer *list = outside ? NULL : list_for_command(stage, command);
    if (list == &stage->world.signals)
        STN_TRY(check_room_to_wait(stage));
    if (list)
        return stn_command_write(stage, command, list == &stage->later, list)
                   ? stn_accept(STANCE_DEFERRED)
                   : stn_out_of_memory();
    if (stage->hooks.hear_commands && stage->depth == stage->mail_depth)
        stn_hooks_command_starts(&stage->hooks, command);
    stage->depth++;
    stance_result result = stn_stage_execute(stage, command);
    if (outside)
        stn_stage_settle(stage);
    stage->depth--;
    if (stage->hooks.hear_commands && outside)
        stn_hooks_command_ended(&stage->hooks, command, result.status);
    return result;
}
