/* Commands as bytes: a size, the kind, the target, and what that kind needs. */
#include "stage/tick/command_format.h"

#include "stage/world/handle_table.h"
#include "stage/world/rig_binding.h"

static uint32_t command_value_count(stn_command_kind kind) {
    static const uint8_t counts[STN_COMMAND_KINDS] = {[STN_COMMAND_POSITION] = 3,
                                                      [STN_COMMAND_YAW] = 1,
                                                      [STN_COMMAND_SPEED] = 1,
                                                      [STN_COMMAND_BLEND] = 2,
                                                      [STN_COMMAND_WEIGHT] = 1};
    return counts[kind];
}

static void write_spawn_command(const stance_stage *stage, const stn_command *command,
                                stn_writer *list) {
    const stance_spawn *spawn = command->spawn;
    stn_write_chart_name(command->group, list);
    stn_write_uint(list, command->number >= 2);
    if (command->number >= 2)
        stn_write_rig_name(stage, command->number, list);
    stn_write_text(list, spawn->name ? spawn->name : "");
    stn_write_text(list, spawn->tag ? spawn->tag : "");
    stn_write_vec3(list, spawn->position);
    stn_write_float(list, spawn->yaw);
    stn_write_uint(list, spawn->placed);
    stn_write_shape(list, &spawn->shape);
    stn_write_block(list, spawn->data,
                    spawn->data ? command->group->parts.sizes[STN_COLUMN_DATA] : 0);
}

static void write_command_body(const stance_stage *stage, const stn_command *command,
                               stn_writer *list) {
    if (command->kind == STN_COMMAND_CALL) {
        stn_call_write(command->call, stn_stage_group_of(stage, command->target)->chart, list);
    } else if (command->kind == STN_COMMAND_SPAWN) {
        write_spawn_command(stage, command, list);
    } else if (command->kind == STN_COMMAND_CUE) {
        stn_write_cue_plan(list, &command->cue->plan);
        stn_write_text(list, command->cue->name);
        stn_write_text(list, command->cue->layer);
        stn_write_uint(list, command->cue->path_count);
        for (uint32_t i = 0; i < command->cue->path_count; i++)
            stn_write_vec3(list, command->cue->path[i]);
    } else if (command->kind == STN_COMMAND_SHAPE) {
        stn_write_shape(list, &command->spawn->shape);
    } else if (command->kind == STN_COMMAND_DATA) {
        stn_write_block(list, command->spawn->data, command->number);
    } else {
        stn_write_int(list, command->other);
        stn_write_uint(list, command->number);
        stn_write_text(list, command->name ? command->name : "");
        for (uint32_t i = 0; i < command_value_count(command->kind); i++)
            stn_write_double(list, command->values[i]);
    }
}

static bool command_has_user(stn_command_kind kind) {
    return kind == STN_COMMAND_SPAWN || kind == STN_COMMAND_USER;
}

bool stn_command_write(const stance_stage *stage, const stn_command *command, bool fleeting,
                       stn_writer *list) {
    size_t start = list->size;
    stn_write_u32(list, 0);
    stn_write_uint(list, command->kind);
    stn_write_int(list, command->target);
    write_command_body(stage, command, list);
    if (fleeting && command_has_user(command->kind))
        stn_write_bytes(list, &command->spawn->user, sizeof command->spawn->user);
    stn_patch_size(list, start);
    if (!list->failed)
        return true;
    list->failed = false;
    list->size = start;
    return false;
}

stn_reader stn_command_open(stn_reader *list, stn_command *command) {
    stn_reader rest = stn_read_sized(list);
    *command = (stn_command){.kind = (stn_command_kind)stn_read_up_to(&rest, STN_COMMAND_KINDS - 1),
                             .name = ""};
    command->target = stn_read_int32(&rest);
    return rest;
}

static stance_result read_spawn_command(stance_stage *stage, stn_reader *reader,
                                        stn_command *command, stance_spawn *spawn) {
    command->group = stn_read_chart_name(stage, reader);
    if (!command->group)
        return stn_failure(STANCE_MISMATCH);
    bool own_rig = stn_read_up_to(reader, 1);
    command->number =
        own_rig ? stn_read_rig_name(stage, reader) : stn_group_rig(command->group, 1) != NULL;
    if (own_rig && command->number == 0)
        return stn_failure(STANCE_MISMATCH);
    size_t size;
    spawn->name = stn_read_short_text(reader, STANCE_MAX_NAME);
    spawn->tag = stn_read_short_text(reader, STANCE_MAX_TAG);
    spawn->position = stn_read_vec3(reader);
    spawn->yaw = stn_read_float(reader);
    spawn->placed = stn_read_up_to(reader, 1);
    spawn->shape = stn_read_shape(reader);
    const void *data = stn_read_block(reader, &size);
    spawn->data = size > 0 ? data : NULL;
    reader->failed |=
        !isfinite(spawn->yaw) || (size > 0 && size != command->group->parts.sizes[STN_COLUMN_DATA]);
    return stn_ok();
}

static void read_cue_command(stn_reader *reader, stn_command_room *room) {
    stn_cue *cue = &room->cue;
    *cue = (stn_cue){.plan = stn_read_cue_plan(reader), .path = room->path};
    cue->name = stn_read_text(reader);
    cue->layer = stn_read_text(reader);
    cue->path_count = stn_read_up_to(reader, STANCE_MAX_PATH_POINTS);
    for (uint32_t i = 0; i < cue->path_count; i++)
        room->path[i] = stn_read_vec3(reader);
    bool on_path = cue->plan.kind == STN_CUE_MOTION && cue->plan.mode == STN_GO_PATH;
    reader->failed |= cue->plan.kind == STN_CUE_GAIT || on_path != (cue->path_count > 0);
}

static void read_plain_command(stn_reader *reader, stn_command *command) {
    bool is_signal = command->kind == STN_COMMAND_SIGNAL,
         is_input = command->kind == STN_COMMAND_INPUT;
    command->other = stn_read_int32(reader);
    command->number = stn_read_up_to(reader, is_signal  ? UINT32_MAX
                                             : is_input ? STN_INPUT_HOLD
                                                        : STN_CUE_MOTION);
    command->name =
        stn_read_short_text(reader, is_input || command->kind == STN_COMMAND_TAG ? STANCE_MAX_TAG
                                    : is_signal                                  ? STANCE_MAX_NAME
                                                                                 : SIZE_MAX);
    reader->failed |= !*command->name && (is_input || is_signal);
    for (uint32_t i = 0; i < command_value_count(command->kind); i++)
        command->values[i] = stn_read_modest(reader);
}

static stance_result read_command_body(stance_stage *stage, stn_reader *reader,
                                       stn_command *command, stn_command_room *room) {
    if (command->kind == STN_COMMAND_SPAWN)
        return read_spawn_command(stage, reader, command, &room->spawn);
    const stn_group *group = stn_stage_group_of(stage, command->target);
    if (!group) {
        if (command->kind != STN_COMMAND_INPUT || command->target != STANCE_EVERY_TARGET)
            return stn_failure(STANCE_STALE_TARGET);
        read_plain_command(reader, command);
        return stn_ok();
    }
    if (command->kind == STN_COMMAND_CALL)
        return stn_call_read(&room->call, group->chart, reader);
    if (command->kind == STN_COMMAND_CUE) {
        read_cue_command(reader, room);
    } else if (command->kind == STN_COMMAND_SHAPE) {
        room->spawn.shape = stn_read_shape(reader);
    } else if (command->kind == STN_COMMAND_DATA) {
        size_t size;
        room->spawn.data = stn_read_block(reader, &size);
        command->number = (uint32_t)size;
        reader->failed |= size == 0 || size != group->parts.sizes[STN_COLUMN_DATA];
    } else {
        read_plain_command(reader, command);
    }
    return stn_ok();
}

stance_result stn_command_read(stance_stage *stage, stn_reader *list, bool fleeting,
                               stn_command *command, stn_command_room *room) {
    stn_reader reader = stn_command_open(list, command);
    room->spawn = (stance_spawn){0};
    command->call = &room->call;
    command->cue = &room->cue;
    command->spawn = &room->spawn;
    stance_result result =
        reader.failed ? stn_ok() : read_command_body(stage, &reader, command, room);
    const void *user = fleeting && result.ok && command_has_user(command->kind)
                           ? stn_read_bytes(&reader, sizeof(void *))
                           : NULL;
    if (user)
        memcpy(&room->spawn.user, user, sizeof(void *));
    return reader.failed ? stn_refuse(STANCE_BAD_FILE, "a stored call is damaged") : result;
}
