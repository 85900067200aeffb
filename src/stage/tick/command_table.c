#include "stage/tick/command_table.h"

#include "stage/tick/broadcast.h"
#include "stage/tick/cue_commands.h"
#include "stage/tick/input_queue.h"
#include "stage/tick/machine_commands.h"
#include "stage/tick/spawn.h"
#include "stage/tick/steering.h"
#include "stage/tick/world_commands.h"

const stn_command_type *const stn_command_types[STN_COMMAND_KINDS] = {
    [STN_COMMAND_BROADCAST] = &stn_broadcast_command,
    [STN_COMMAND_CALL] = &stn_call_command,
    [STN_COMMAND_CUE] = &stn_cue_command,
    [STN_COMMAND_CANCEL] = &stn_cancel_command,
    [STN_COMMAND_SIGNAL] = &stn_signal_command,
    [STN_COMMAND_INPUT] = &stn_input_command,
    [STN_COMMAND_SPAWN] = &stn_spawn_command,
    [STN_COMMAND_REMOVE] = &stn_remove_command,
    [STN_COMMAND_CONTACT] = &stn_contact_command,
    [STN_COMMAND_POSITION] = &stn_position_command,
    [STN_COMMAND_YAW] = &stn_yaw_command,
    [STN_COMMAND_SPEED] = &stn_speed_command,
    [STN_COMMAND_BLEND] = &stn_blend_command,
    [STN_COMMAND_WEIGHT] = &stn_weight_command,
    [STN_COMMAND_SHAPE] = &stn_shape_command,
    [STN_COMMAND_TAG] = &stn_tag_command,
    [STN_COMMAND_DATA] = &stn_data_command,
    [STN_COMMAND_USER] = &stn_user_command,
    [STN_COMMAND_SLIDE] = &stn_slide_command,
    [STN_COMMAND_SHARED] = &stn_shared_command,
    [STN_COMMAND_STEER] = &stn_steer_command,
};

bool stn_command_write(const stance_stage *stage, const stn_command *command, bool fleeting,
                       stn_writer *list) {
    const stn_command_type *type = stn_command_type_of(command);
    size_t start = stn_command_begin(list, command);
    if (type->write)
        type->write(command->group ? command->group : stn_stage_group_of(stage, command->target),
                    command, list);
    else
        stn_command_write_plain(list, command, type->plain.values);
    if (fleeting && type->carries_user)
        stn_write_bytes(list, &command->spawn->user, sizeof command->spawn->user);
    return stn_command_end(list, start);
}

static void read_plain_body(stn_reader *body, const stn_plain_body *plain, stn_command *command) {
    command->other = stn_read_int32(body);
    command->number = stn_read_up_to(body, plain->most_number);
    command->name =
        plain->longest_name ? stn_read_short_text(body, plain->longest_name) : stn_read_text(body);
    body->failed |= plain->needs_name && !*command->name;
    for (uint32_t i = 0; i < plain->values; i++)
        command->values[i] = stn_read_modest(body);
}

static stance_result read_command_body(stance_stage *stage, stn_reader *body, stn_command *command,
                                       stn_command_room *room) {
    const stn_command_type *type = stn_command_type_of(command);
    const stn_group *group = NULL;
    if (command->kind != STN_COMMAND_SPAWN && !stn_command_is_for_all(command)) {
        group = stn_stage_group_of(stage, command->target);
        if (!group)
            return stn_failure(STANCE_STALE_TARGET);
    }
    if (type->read)
        return type->read(stage, group, body, command, room);
    read_plain_body(body, &type->plain, command);
    return stn_ok();
}

stance_result stn_command_read(stance_stage *stage, stn_reader *list, bool fleeting,
                               stn_command *command, stn_command_room *room) {
    stn_reader body = stn_command_open(list, command);
    room->spawn = (stance_spawn){0};
    command->call = &room->call;
    command->cue = &room->cue;
    command->spawn = &room->spawn;
    stance_result result = body.failed ? stn_ok() : read_command_body(stage, &body, command, room);
    if (fleeting && result.ok && stn_command_type_of(command)->carries_user) {
        const void *user = stn_read_bytes(&body, sizeof(void *));
        if (user)
            memcpy(&room->spawn.user, user, sizeof(void *));
    }
    return body.failed ? stn_refuse(STANCE_BAD_FILE, "a stored call is damaged") : result;
}
