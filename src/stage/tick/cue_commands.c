#include "stage/tick/cue_commands.h"

#include "stage/cues/instance_format.h"
#include "stage/cues/play.h"
#include "stage/tick/host.h"

static stance_result run_cue_command(stance_stage *stage, stn_target_ref ref,
                                     const stn_command *command) {
    (void)stage;
    const stn_cue *cue = command->cue;
    if (!(cue->plan.flags & STN_PLAN_DETACHED))
        stn_target_start(ref);
    stance_state_id state = stn_store_running_state(ref.group->store, ref.row);
    if (!state && stn_target_is_running(ref))
        state = stance_machine_current_id(stn_target_machine(ref));
    return stn_target_start_cue(ref, state, cue);
}

static void write_cue_command(const stn_group *group, const stn_command *command,
                              stn_writer *list) {
    (void)group;
    const stn_cue *cue = command->cue;
    stn_write_cue_plan(list, &cue->plan);
    stn_write_text(list, cue->name);
    stn_write_text(list, cue->layer);
    stn_write_uint(list, cue->path_count);
    for (uint32_t i = 0; i < cue->path_count; i++)
        stn_write_vec3(list, cue->path[i]);
    stn_write_more_cue_names(list, cue);
}

static stance_result read_cue_command(stance_stage *stage, const stn_group *group,
                                      stn_reader *reader, stn_command *command,
                                      stn_command_room *room) {
    (void)stage, (void)group, (void)command;
    stn_cue *cue = &room->cue;
    *cue = (stn_cue){.plan = stn_read_cue_plan(reader), .path = room->path};
    cue->name = stn_read_text(reader);
    cue->layer = stn_read_text(reader);
    cue->path_count = stn_read_up_to(reader, STANCE_MAX_PATH_POINTS);
    for (uint32_t i = 0; i < cue->path_count; i++)
        room->path[i] = stn_read_vec3(reader);
    stn_read_more_cue_names(reader, cue);
    reader->failed |= stn_cue_types[cue->plan.kind]->is_chart_only ||
                      stn_plan_has_path(&cue->plan) != (cue->path_count > 0);
    return stn_ok();
}

const stn_command_type stn_cue_command = {
    .timing = STN_WAITS_FOR_TICK,
    .run = run_cue_command,
    .resume = run_cue_command,
    .write = write_cue_command,
    .read = read_cue_command,
};

static stance_result run_cancel_command(stance_stage *stage, stn_target_ref ref,
                                        const stn_command *command) {
    (void)stage;
    return stn_target_cancel(ref, (stn_cue_kind)command->number, command->name);
}

const stn_command_type stn_cancel_command = {
    .timing = STN_WAITS_FOR_TICK,
    .plain.most_number = STN_CUE_KINDS - 1,
    .run = run_cancel_command,
    .resume = run_cancel_command,
};

static stance_result run_control_command(stance_stage *stage, stn_target_ref ref,
                                         const stn_command *command) {
    (void)stage;
    return stn_target_set_control(ref, command);
}

const stn_command_type stn_speed_command = {
    .is_inert = true,
    .plain.values = 1,
    .run = run_control_command,
};

const stn_command_type stn_blend_command = {
    .is_inert = true,
    .plain.values = 2,
    .run = run_control_command,
};

const stn_command_type stn_weight_command = {
    .is_inert = true,
    .plain.values = 1,
    .run = run_control_command,
};
