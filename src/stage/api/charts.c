/* Tells a stage of charts and rigs ahead of their spawns. */
#include "machine/crowd/workspace.h"
#include "stage/cues/instance_list.h"
#include "stage/tick/groups.h"
#include "stage/tick/rigs.h"

stance_result stance_stage_add_chart(stance_stage *stage, stance_chart *chart) {
    if (!stage || !chart)
        return stn_stage_missing(stage, "the chart");
    stn_group *group;
    STN_TRY(stn_stage_check_not_frozen(stage));
    return stn_stage_open_group(stage, chart, &group);
}

static stance_result add_rig_for_good(stance_stage *stage, const stance_rig *rig, char *name) {
    uint32_t rig_binding = 0;
    STN_TRY(stn_stage_open_rig(stage, rig, &rig_binding));
    stn_known_rig *known = &stage->rigs[rig_binding - 2];
    known->is_added = true;
    known->name = name ? name : known->name;
    return stn_ok();
}

stance_result stance_stage_add_rig(stance_stage *stage, const stance_rig *rig, const char *name) {
    if (!stage || !rig)
        return stn_stage_missing(stage, "the rig");
    if (!name)
        return add_rig_for_good(stage, rig, NULL);
    stn_stage_sweep_rigs(stage);
    STN_TRY(stn_check_tag(&stage->faults, "rig's name", name));
    for (uint32_t i = 0; i < stage->rig_count; i++) {
        const stn_known_rig *known = &stage->rigs[i];
        bool same_name = known->name && strcmp(known->name, name) == 0;
        if (same_name && known->rig == rig)
            return stn_ok();
        if (same_name || (known->name && known->rig == rig))
            return stn_refuse(STANCE_DUPLICATE_NAME, "the stage already knows %s rig as \"%s\"",
                              same_name ? "another" : "this", known->name);
    }
    char *copy = stn_allocate(stn_stage_allocator(stage), strlen(name) + 1, 1);
    if (!copy)
        return stn_out_of_memory();
    stance_result result = add_rig_for_good(stage, rig, memcpy(copy, name, strlen(name) + 1));
    if (!result.ok)
        stn_release(stn_stage_allocator(stage), copy);
    return result;
}

stance_result stance_stage_reserve(stance_stage *stage, stance_chart *chart, uint32_t targets,
                                   uint32_t parts) {
    stn_group *group;
    STN_TRY(stn_stage_check_idle(stage, "make room on"));
    if (targets > STANCE_MAX_TARGETS)
        return stn_refuse(STANCE_TOO_LARGE, "a stage has at most %d targets", STANCE_MAX_TARGETS);
    STN_TRY(stn_stage_open_group(stage, chart, &group));
    const stance_allocator *allocator = stn_stage_allocator(stage);
    if (!stn_store_reserve(group->store, targets) || !stn_group_reserve(group, targets) ||
        (targets > 0 && !stn_group_add_column(group, STN_COLUMN_BIRTH)) ||
        !stn_store_reserve_parts(group->store, parts) || !stn_crowd_prepare(group->store))
        return stn_out_of_memory();
    if (!stn_group_reserve_instances(group, parts))
        return stn_out_of_memory();
    uint64_t room = 0;
    for (uint32_t i = 0; i < stage->group_count; i++)
        room += stage->groups[i]->parts.capacity;
    return stn_handle_table_reserve(&stage->world.handles, allocator, room) ? stn_ok()
                                                                            : stn_out_of_memory();
}
