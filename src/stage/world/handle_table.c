/* Handles. The table's size follows from the spawns alone, never from the room reserved, because it
 * decides which ids are passed over. */
#include "stage/world/handle_table.h"

#include "stage/world/stage.h"

static bool handle_table_holds(uint32_t size, uint64_t targets) {
    return targets <= size - size / 8;
}

bool stn_handle_table_reserve_table(stn_handle_table *handles, const stance_allocator *allocator,
                                    uint32_t size) {
    if (size <= handles->capacity)
        return true;
    if (!stn_resize(allocator, &handles->entries, handles->capacity, size,
                    sizeof *handles->entries))
        return false;
    handles->capacity = size;
    return true;
}

bool stn_handle_table_reserve(stn_handle_table *handles, const stance_allocator *allocator,
                              uint64_t targets) {
    uint32_t size = STN_HANDLE_TABLE_SMALLEST;
    while (size < STN_HANDLE_TABLE_LARGEST && !handle_table_holds(size, targets))
        size *= 2;
    return stn_handle_table_reserve_table(handles, allocator, size);
}

static bool entry_is_awaited(uint32_t entry) {
    return (entry & STN_ROW_AWAITED) == STN_ROW_AWAITED;
}

/* The id of an awaited target, which is always the latest to have come to its place. */
static stance_target latest_id_at(const stn_handle_table *handles, uint32_t place) {
    uint32_t id =
        (uint32_t)handles->last_id - (((uint32_t)handles->last_id - place) & handles->mask);
    return (stance_target)(id & INT32_MAX);
}

static stance_target id_at_place(const stance_stage *stage, uint32_t place) {
    uint32_t entry = stage->world.handles.entries[place];
    if (entry_is_awaited(entry))
        return latest_id_at(&stage->world.handles, place);
    return entry ? stn_group_target(stage->groups[(entry >> STN_ROW_BITS) - 1],
                                    entry & STN_ROW_AWAITED)
                 : 0;
}

static stance_result double_handle_table(stance_stage *stage) {
    stn_handle_table *handles = &stage->world.handles;
    uint32_t half = handles->mask + 1;
    if (half == STN_HANDLE_TABLE_LARGEST)
        return stn_refuse(STANCE_TOO_LARGE, "too many spawns are waiting for the end of one tick");
    if (!stn_handle_table_reserve_table(handles, stn_stage_allocator(stage), 2 * half))
        return stn_out_of_memory();
    for (uint32_t place = 0; place < half; place++) {
        uint32_t entry = handles->entries[place];
        bool moves = (uint32_t)id_at_place(stage, place) & half;
        handles->entries[place] = moves ? 0 : entry;
        handles->entries[place + half] = moves ? entry : 0;
    }
    handles->mask += half;
    return stn_ok();
}

stance_result stn_handle_table_claim(stance_stage *stage, const stn_group *group,
                                     stance_target *target) {
    stn_handle_table *handles = &stage->world.handles;
    if (handles->count == STANCE_MAX_TARGETS)
        return stn_refuse(STANCE_TOO_LARGE, "a stage has at most %d targets", STANCE_MAX_TARGETS);
    if (!handle_table_holds(handles->mask + 1, handles->count + 1))
        STN_TRY(double_handle_table(stage));
    for (uint32_t entry = 1; entry != 0;) {
        stance_target id = handles->last_id == INT32_MAX ? 1 : handles->last_id + 1;
        entry = handles->entries[(uint32_t)id & handles->mask];
        /* Passing over an awaited target would make it look like a later one. */
        if (entry_is_awaited(entry))
            STN_TRY(double_handle_table(stage));
        else
            handles->last_id = id;
    }
    *target = handles->last_id;
    stn_handle_table_assign(handles, *target, group->index, STN_ROW_AWAITED);
    handles->count++;
    return stn_ok();
}

void stn_handle_table_assign(stn_handle_table *handles, stance_target target, uint32_t group,
                             uint32_t row) {
    handles->entries[(uint32_t)target & handles->mask] = (group + 1) << STN_ROW_BITS | row;
}

void stn_handle_table_free(stn_handle_table *handles, stance_target target) {
    handles->entries[(uint32_t)target & handles->mask] = 0;
    handles->count--;
}

stn_group *stn_stage_awaited(const stance_stage *stage, stance_target target) {
    const stn_handle_table *handles = &stage->world.handles;
    uint32_t place = (uint32_t)target & handles->mask, entry = handles->entries[place];
    return entry_is_awaited(entry) && latest_id_at(handles, place) == target
               ? stage->groups[(entry >> STN_ROW_BITS) - 1]
               : NULL;
}

stn_group *stn_stage_group_of(const stance_stage *stage, stance_target target) {
    stn_group *group = stn_stage_lookup(stage, target).group;
    return group ? group : stn_stage_awaited(stage, target);
}
