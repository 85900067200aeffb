#include "stage/tick/spawn.h"

#include "base/text.h"
#include "machine/crowd/workspace.h"
#include "machine/removal.h"
#include "stage/cues/defaults.h"
#include "stage/cues/instance.h"
#include "stage/cues/instance_list.h"
#include "stage/cues/rig_binding.h"
#include "stage/tick/command.h"
#include "stage/tick/groups.h"
#include "stage/tick/host.h"
#include "stage/tick/rigs.h"
#include "stage/world/identity.h"
#include "stage/world/names.h"
#include "stage/world/place.h"
#include "stage/world/reports.h"

static bool is_origin(stance_vec3 position) {
    return position.x == 0 && position.y == 0 && position.z == 0;
}

static stance_placement spawn_placement(const stn_command *command) {
    const stance_target_defaults *defaults = stn_group_defaults(command->group);
    const stance_spawn *spawn = command->spawn;
    return (stance_placement){spawn->placed || !is_origin(spawn->position) ? spawn->position
                                                                           : defaults->position,
                              spawn->placed || spawn->yaw != 0 ? spawn->yaw : defaults->yaw};
}

/* Everything that can fail but the row itself. */
static stance_result make_room_for_spawn(const stn_command *command, uint32_t *tag) {
    stn_group *group = command->group;
    const stance_spawn *spawn = command->spawn;
    const stn_chart_cues *cues = stn_cues_of(group->chart);
    stance_placement placement = spawn_placement(command);
    uint32_t live = group->store->live;
    /* Rows may move. Every other callback has returned by the time that a spawn takes effect. */
    if (group->store->frames)
        return stn_fault(&group->stage->faults, STANCE_REENTRANT,
                         "a dispatched event cannot lead to a spawn");
    bool tagged = spawn->tag && *spawn->tag;
    bool needs[STN_COLUMNS] = {[STN_COLUMN_BIRTH] = stn_birth_of(group, spawn) != STN_BIRTH_PLAIN,
                               [STN_COLUMN_PLACE] = cues->moves || !is_origin(placement.position) ||
                                                    placement.yaw != 0,
                               [STN_COLUMN_BODY] = tagged || stn_shape_is_set(&spawn->shape),
                               [STN_COLUMN_INSTANCES] = cues->cue_count > 0,
                               [STN_COLUMN_PLAYER] = command->number > 0,
                               [STN_COLUMN_NAME] = spawn->name && *spawn->name,
                               [STN_COLUMN_DATA] = cues->defaults.data_size > 0};
    if (live == group->parts.capacity && !stn_group_reserve(group, live + live / 2 + 1))
        return stn_out_of_memory();
    for (stn_column column = 0; column < STN_COLUMNS; column++)
        if (needs[column] && !stn_group_add_column(group, column))
            return stn_out_of_memory();
    if ((cues->cue_count > 0 && live == 0 && !stn_group_reserve_instances(group, 1)) ||
        !stn_group_prepare_enlisting(group))
        return stn_out_of_memory();
    /* A lone machine, too, has room for a few parts from the start. */
    if (live == 0 && !stn_store_reserve_parts(group->store, 1))
        return stn_out_of_memory();
    stn_group_refresh_event_filter(group);
    return stn_stage_add_tag(group->stage, tagged ? spawn->tag : "", tag);
}

static void furnish_row(stn_target_ref ref, const stn_command *command, uint32_t tag) {
    const stance_spawn *spawn = command->spawn;
    stn_target_clear_parts(ref);
    if (stn_target_column(ref, STN_COLUMN_PLACE)) {
        stance_placement at = spawn_placement(command);
        float values[] = {at.position.x, at.position.y, at.position.z, at.yaw};
        for (uint32_t axis = 0; axis < STN_COUNT(values); axis++)
            stn_target_jump(ref, axis, values[axis]);
    }
    if (stn_shape_is_set(&spawn->shape))
        (void)stn_target_set_shape(ref, &spawn->shape);
    stn_body *body = stn_target_column(ref, STN_COLUMN_BODY);
    if (body)
        body->tag = (uint16_t)tag;
    if (spawn->name && *spawn->name)
        stn_text_copy(stn_target_column(ref, STN_COLUMN_NAME), STANCE_MAX_NAME + 1, spawn->name);
    void *data = stn_target_column(ref, STN_COLUMN_DATA);
    if (spawn->data && data)
        memcpy(data, spawn->data, ref.group->parts.sizes[STN_COLUMN_DATA]);
    uint32_t *birth = stn_target_column(ref, STN_COLUMN_BIRTH);
    if (birth)
        *birth = stn_birth_of(ref.group, spawn);
    if (command->number)
        stn_target_give_animator(ref, command->number);
    stn_target_await_start(ref);
}

static stance_result admit_target(stance_stage *stage, stn_target_ref ref,
                                  const stn_command *spawn) {
    STN_ASSERT(!ref.group && stn_stage_awaited(stage, spawn->target) == spawn->group);
    stn_group *group = ref.group = spawn->group;
    group->summoned -= group->summoned > 0;
    uint32_t tag = 0;
    bool has_new_tag = spawn->spawn->tag && !stn_labels_find(&stage->world.tags, spawn->spawn->tag);
    stance_result result = make_room_for_spawn(spawn, &tag);
    if (result.ok)
        result = stn_store_add(group->store, spawn->target, spawn->spawn->user, &ref.row);
    if (!result.ok) {
        if (tag && has_new_tag)
            stn_labels_undo(&stage->world.tags, tag);
        stn_handle_table_free(&stage->world.handles, spawn->target);
        return result;
    }
    /* Without the memory for this the crowd is only slower, and the tick tries again. */
    (void)stn_crowd_prepare(group->store);
    stn_group_enlist(group);
    stn_handle_table_assign(&stage->world.handles, spawn->target, group->index, ref.row);
    furnish_row(ref, spawn, tag);
    stn_group_note_member(ref);
    stn_hooks_admitted(&stage->hooks, spawn->target);
    stn_target_enter_name(ref);
    stn_group_count_rig(group, spawn->number, true);
    stn_target_report(ref, (stance_report){.kind = STANCE_REPORT_SPAWNED});
    return result;
}

static void write_spawn_command(const stn_group *group, const stn_command *command,
                                stn_writer *list) {
    const stance_spawn *spawn = command->spawn;
    stn_write_chart_name(group, list);
    stn_write_uint(list, command->number >= 2);
    if (command->number >= 2)
        stn_write_rig_name(group->stage, command->number, list);
    stn_write_text(list, spawn->name ? spawn->name : "");
    stn_write_text(list, spawn->tag ? spawn->tag : "");
    stn_write_vec3(list, spawn->position);
    stn_write_float(list, spawn->yaw);
    stn_write_uint(list, spawn->placed);
    stn_write_shape(list, &spawn->shape);
    stn_write_block(list, spawn->data, spawn->data ? group->parts.sizes[STN_COLUMN_DATA] : 0);
}

static stance_result read_spawn_command(stance_stage *stage, const stn_group *none,
                                        stn_reader *reader, stn_command *command,
                                        stn_command_room *room) {
    (void)none;
    stance_spawn *spawn = &room->spawn;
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

const stn_command_type stn_spawn_command = {
    .addressee = STN_FOR_AWAITED,
    .timing = STN_WAITS_FOR_END,
    .carries_user = true,
    .run = admit_target,
    .write = write_spawn_command,
    .read = read_spawn_command,
};

stance_result stn_stage_spawn_command(stance_stage *stage, stn_command *command) {
    stn_group *group = command->group;
    stn_handle_table *handles = &stage->world.handles;
    STN_TRY(command->number ? stn_group_prepare_rig_binding(group, command->number)
                            : stn_check_needs_no_rig(group->chart));
    stance_target last_id = handles->last_id;
    STN_TRY(stn_handle_table_claim(stage, group, &command->target));
    stance_result result = stn_stage_submit(stage, command);
    if (result.ok)
        return result;
    if (stn_stage_awaited(stage, command->target))
        stn_handle_table_free(handles, command->target);
    handles->last_id = last_id;
    return result;
}

stance_result stn_target_remove(stn_target_ref ref) {
    stn_group *group = ref.group;
    stance_stage *stage = group->stage;
    stance_report report = {.kind = STANCE_REPORT_REMOVED,
                            .target = stn_target_handle(ref),
                            .user = stance_machine_user(stn_target_machine(ref))};
    STN_TRY(stn_store_remove(group->store, ref.row));
    STN_EACH_INSTANCE(instance, ref)
    instance->phase = STN_INSTANCE_ENDED;
    stn_target_drop_ended_instances(ref);
    stn_target_withdraw_name(ref, report.target);
    stn_group_count_rig(group, stn_target_player(ref) ? stn_target_player(ref)->rig_binding : 0,
                        false);
    stn_target_clear_parts(ref);
    stn_handle_table_free(&stage->world.handles, report.target);
    group->membership = stn_hash_mix(group->membership, ref.row);
    stage->has_stale_contacts = true;
    if (stn_stage_is_observed(stage))
        stn_stage_report(stage, report);
    return stn_ok();
}

static stance_result run_remove_command(stance_stage *stage, stn_target_ref ref,
                                        const stn_command *command) {
    (void)stage, (void)command;
    return stn_target_remove(ref);
}

const stn_command_type stn_remove_command = {
    .timing = STN_WAITS_FOR_END,
    .run = run_remove_command,
};
