#include "stage/tick/world_commands.h"

#include "stage/world/body.h"
#include "stage/world/contact.h"
#include "stage/world/place.h"

static stance_result jump_target(stn_target_ref ref, uint32_t first_axis, uint32_t count,
                                 const double *values) {
    if (!stn_target_need_column(ref, STN_COLUMN_PLACE))
        return stn_out_of_memory();
    for (uint32_t i = 0; i < count; i++)
        stn_target_jump(ref, first_axis + i, values[i]);
    return stn_ok();
}

static stance_result run_position_command(stance_stage *stage, stn_target_ref ref,
                                          const stn_command *command) {
    (void)stage;
    return jump_target(ref, STN_AXIS_X, 3, command->values);
}

const stn_command_type stn_position_command = {
    .is_inert = true,
    .plain.values = 3,
    .run = run_position_command,
};

static stance_result run_slide_command(stance_stage *stage, stn_target_ref ref,
                                       const stn_command *command) {
    (void)stage;
    if (!stn_target_need_column(ref, STN_COLUMN_PLACE))
        return stn_out_of_memory();
    for (uint32_t axis = 0; axis < 3; axis++)
        stn_target_move(ref, axis, command->values[axis]);
    return stn_ok();
}

const stn_command_type stn_slide_command = {
    .is_inert = true,
    .plain.values = 3,
    .run = run_slide_command,
};

static stance_result run_yaw_command(stance_stage *stage, stn_target_ref ref,
                                     const stn_command *command) {
    (void)stage;
    return jump_target(ref, STN_AXIS_YAW, 1, command->values);
}

const stn_command_type stn_yaw_command = {
    .is_inert = true,
    .plain.values = 1,
    .run = run_yaw_command,
};

static stance_result run_shape_command(stance_stage *stage, stn_target_ref ref,
                                       const stn_command *command) {
    (void)stage;
    return stn_target_set_shape(ref, &command->spawn->shape);
}

static void write_shape_command(const stn_group *group, const stn_command *command,
                                stn_writer *list) {
    (void)group;
    stn_write_shape(list, &command->spawn->shape);
}

static stance_result read_shape_command(stance_stage *stage, const stn_group *group,
                                        stn_reader *body, stn_command *command,
                                        stn_command_room *room) {
    (void)stage, (void)group, (void)command;
    room->spawn.shape = stn_read_shape(body);
    return stn_ok();
}

const stn_command_type stn_shape_command = {
    .is_inert = true,
    .run = run_shape_command,
    .write = write_shape_command,
    .read = read_shape_command,
};

static stance_result run_tag_command(stance_stage *stage, stn_target_ref ref,
                                     const stn_command *command) {
    (void)stage;
    return stn_target_set_tag(ref, command->name);
}

const stn_command_type stn_tag_command = {
    .is_inert = true,
    .plain.longest_name = STANCE_MAX_TAG,
    .run = run_tag_command,
};

static stance_result run_contact_command(stance_stage *stage, stn_target_ref ref,
                                         const stn_command *command) {
    (void)ref;
    return stn_stage_set_touch(stage, command->target, command->other, command->number != 0);
}

const stn_command_type stn_contact_command = {
    .addressee = STN_FOR_AWAITED,
    .timing = STN_WAITS_FOR_END,
    .plain.most_number = 1,
    .run = run_contact_command,
};

static stance_result run_shared_command(stance_stage *stage, stn_target_ref ref,
                                        const stn_command *command) {
    (void)ref;
    const stn_variable *variable = NULL;
    STN_TRY(stn_stage_find_shared(stage, command->name, &variable));
    stn_value value = stn_value_from_number(variable->integer, command->values[0]);
    return stn_stage_store_shared(stage, variable, stn_value_number(variable->integer, value));
}

const stn_command_type stn_shared_command = {
    .addressee = STN_FOR_ANY_OR_ALL,
    .timing = STN_NEVER_WAITS,
    .is_inert = true,
    .plain = {.values = 1, .needs_name = true},
    .run = run_shared_command,
};
