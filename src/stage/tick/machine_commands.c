#include "stage/tick/machine_commands.h"

#include "machine/call_format.h"
#include "stage/cues/instance_list.h"
#include "stage/tick/host.h"
#include "stage/world/signals.h"

static stance_result run_call_command(stance_stage *stage, stn_target_ref ref,
                                      const stn_command *command) {
    (void)stage;
    return stn_target_perform(ref, command->call);
}

/* An event that has waited is heard in the target's own update, like those of the stage. */
static stance_result resume_call_command(stance_stage *stage, stn_target_ref ref,
                                         const stn_command *command) {
    (void)stage;
    if (command->call->kind != STN_CALL_SEND)
        return stn_target_perform(ref, command->call);
    stn_call post = *command->call;
    post.kind = STN_CALL_POST;
    post.duration = (stn_duration){0};
    stn_target_post(ref, &post);
    return stn_ok();
}

static void write_call_command(const stn_group *group, const stn_command *command,
                               stn_writer *list) {
    stn_call_write(command->call, group->chart, list);
}

static stance_result read_call_command(stance_stage *stage, const stn_group *group,
                                       stn_reader *body, stn_command *command,
                                       stn_command_room *room) {
    (void)stage, (void)command;
    return stn_call_read(&room->call, group->chart, body);
}

static stn_command_timing timing_of_call(const stn_command *command) {
    stn_call_kind kind = command->call->kind;
    if (stn_call_traits(kind) & STN_CALL_IS_IMMEDIATE)
        return STN_WAITS_FOR_SPAWN;
    return kind == STN_CALL_CHANGE ? STN_STARTS_OR_WAITS : STN_WAITS_FOR_TICK;
}

const stn_command_type stn_call_command = {
    .run = run_call_command,
    .resume = resume_call_command,
    .write = write_call_command,
    .read = read_call_command,
    .timing_of = timing_of_call,
};

/* Markers have a name after a dot, and `done` has none. */
static bool signal_is_done(const stn_command *signal) {
    return !strchr(signal->name, '.');
}

static stance_result run_signal_command(stance_stage *stage, stn_target_ref ref,
                                        const stn_command *signal) {
    (void)stage;
    stn_call post = {
        .kind = STN_CALL_POST, .name = signal->name, .other = signal->other, .from_stage = true};
    if (signal->number) {
        const stn_cue_instance *visit = stn_target_find_instance(ref, signal->number);
        post.for_state_only = signal_is_done(signal);
        /* A visit that has since started something more is not done after all. */
        if (!visit || (post.for_state_only && visit->phase == STN_INSTANCE_RUNNING))
            return stn_ok();
        post.state = visit->state;
    }
    stn_target_post(ref, &post);
    return stn_ok();
}

const stn_command_type stn_signal_command = {
    .plain = {.most_number = UINT32_MAX, .longest_name = STANCE_MAX_NAME, .needs_name = true},
    .run = run_signal_command,
    .resume = run_signal_command,
};

static stance_result run_data_command(stance_stage *stage, stn_target_ref ref,
                                      const stn_command *command) {
    (void)stage;
    void *data = stn_target_column(ref, STN_COLUMN_DATA);
    if (data)
        memcpy(data, command->spawn->data, command->number);
    return stn_ok();
}

static void write_data_command(const stn_group *group, const stn_command *command,
                               stn_writer *list) {
    (void)group;
    stn_write_block(list, command->spawn->data, command->number);
}

static stance_result read_data_command(stance_stage *stage, const stn_group *group,
                                       stn_reader *body, stn_command *command,
                                       stn_command_room *room) {
    (void)stage;
    size_t size;
    room->spawn.data = stn_read_block(body, &size);
    command->number = (uint32_t)size;
    body->failed |= size == 0 || size != group->parts.sizes[STN_COLUMN_DATA];
    return stn_ok();
}

const stn_command_type stn_data_command = {
    .is_inert = true,
    .run = run_data_command,
    .write = write_data_command,
    .read = read_data_command,
};

static stance_result run_user_command(stance_stage *stage, stn_target_ref ref,
                                      const stn_command *command) {
    (void)stage;
    bool kept = stn_store_set_user(ref.group->store, ref.row, command->spawn->user);
    return kept ? stn_ok() : stn_out_of_memory();
}

const stn_command_type stn_user_command = {
    .is_inert = true,
    .carries_user = true,
    .run = run_user_command,
};
