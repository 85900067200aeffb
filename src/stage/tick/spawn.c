/* Targets coming and going. */
#include "stage/tick/spawn.h"

#include "base/text.h"
#include "stage/cues/instance.h"
#include "stage/cues/instance_list.h"
#include "stage/tick/host.h"
#include "stage/world/columns.h"
#include "stage/world/event_filter.h"
#include "stage/world/handle_table.h"
#include "stage/world/place.h"
#include "stage/world/rig_binding.h"

static stance_result check_spawn(const stance_stage *stage, const stance_spawn *spawn) {
    if (spawn->name && (strlen(spawn->name) > STANCE_MAX_NAME ||
                        !stn_utf8_valid(spawn->name, strlen(spawn->name))))
        return stn_refuse(STANCE_BAD_NAME, "a target's name must be at most %d bytes of UTF-8",
                          STANCE_MAX_NAME);
    if (spawn->tag)
        STN_TRY(stn_check_tag(&stage->faults, "tag", spawn->tag));
    if (!stn_vec3_is_finite(spawn->position) || !isfinite(spawn->yaw))
        return stn_fault(&stage->faults, STANCE_BAD_ARGUMENT,
                         "a position and a yaw must be finite");
    return stn_check_shape(&stage->faults, &spawn->shape);
}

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
    const stance_allocator *allocator = stn_stage_allocator(group->stage);
    const stance_spawn *spawn = command->spawn;
    const stn_chart_cues *cues = stn_cues_of(group->chart);
    stance_placement placement = spawn_placement(command);
    uint32_t live = group->store->live;
    /* Rows may move. Every other callback has returned by the time that a spawn takes effect. */
    if (group->store->frames)
        return stn_fault(&group->stage->faults, STANCE_REENTRANT,
                         "a dispatched event cannot lead to a spawn");
    bool tagged = spawn->tag && *spawn->tag;
    bool needs[STN_COLUMNS] = {[STN_COLUMN_PLACE] = cues->moves || !is_origin(placement.position) ||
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
    if ((cues->cue_count > 0 && !stn_pool_reserve(&group->parts.instances, allocator, 1)) ||
        !stn_group_prepare_enlisting(group))
        return stn_out_of_memory();
    /* A lone machine, too, has room for a few parts from the start. */
    if (live == 0 && !stn_store_reserve_parts(group->store, 1))
        return stn_out_of_memory();
    stn_group_refresh_event_filter(group);
    return stn_labels_add(&group->stage->world.tags, allocator, tagged ? spawn->tag : "",
                          STANCE_MAX_TAGS, "tags", tag);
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
    if (command->number)
        stn_target_give_animator(ref, command->number);
    stn_target_await_start(ref);
}

stance_result stn_stage_admit(stance_stage *stage, const stn_command *spawn) {
    stn_target_ref ref = {spawn->group, 0};
    stn_group *group = ref.group;
    uint32_t tag = 0, tags_before = stage->world.tags.count;
    stance_result result = make_room_for_spawn(spawn, &tag);
    if (result.ok)
        result = stn_store_add(group->store, spawn->target, spawn->spawn->user, &ref.row);
    if (!result.ok) {
        stage->world.tags.count = tags_before;
        stn_handle_table_free(&stage->world.handles, spawn->target);
        return result;
    }
    stn_group_enlist(group);
    stn_handle_table_assign(&stage->world.handles, spawn->target, group->index, ref.row);
    group->membership =
        stn_hash_mix(group->membership, (uint64_t)ref.row << 32 | (uint32_t)spawn->target);
    furnish_row(ref, spawn, tag);
    stn_target_report(ref, (stance_report){.kind = STANCE_REPORT_SPAWNED});
    return result;
}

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

static stance_result spawn_target(stance_stage *stage, stance_chart *chart, stn_command *command) {
    STN_TRY(stn_stage_check_not_frozen(stage));
    if (stage->closing)
        return stn_refuse(STANCE_SHUTTING_DOWN, "the stage is being destroyed");
    STN_TRY(check_spawn(stage, command->spawn));
    STN_TRY(stn_stage_open_group(stage, chart, &command->group));
    const stance_rig *own = command->spawn->rig, *usual = stn_group_rig(command->group, 1);
    command->number = usual != NULL;
    if (!own || own == usual)
        return stn_stage_spawn_command(stage, command);
    uint32_t known = stage->rig_count;
    STN_TRY(stn_stage_open_rig(stage, own, &command->number));
    stance_result result = stn_group_prepare_rig_binding(command->group, command->number);
    if (result.ok)
        return stn_stage_spawn_command(stage, command);
    /* The game may well destroy a rig that was refused. */
    stage->rig_count = known;
    return result;
}

stance_target stance_stage_spawn(stance_stage *stage, stance_chart *chart,
                                 const stance_spawn *spawn) {
    static const stance_spawn usual;
    stn_command command = {.kind = STN_COMMAND_SPAWN, .spawn = spawn ? spawn : &usual};
    return stn_stage_given(stage) && spawn_target(stage, chart, &command).ok ? command.target : 0;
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
    stn_target_clear_parts(ref);
    stn_handle_table_free(&stage->world.handles, report.target);
    group->membership = stn_hash_mix(group->membership, ref.row);
    stage->has_stale_contacts = true;
    if (stn_stage_is_observed(stage))
        stn_stage_report(stage, report);
    return stn_ok();
}

stance_result stance_stage_remove(stance_stage *stage, stance_target target) {
    if (!stage)
        return stn_stage_missing(stage, "");
    return stn_stage_submit(stage, &(stn_command){.kind = STN_COMMAND_REMOVE, .target = target});
}
