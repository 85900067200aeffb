/* Handles. The table's size follows from the spawns alone, never from the room reserved, because it
 * decides which ids are passed over. */
#include "stage/group.h"

static bool roster_holds(uint32_t size, uint64_t targets) {
    return targets <= size - size / 8;
}

bool stn_roster_reserve_table(stn_roster *roster, const stance_allocator *allocator,
                              uint32_t size) {
    if (size <= roster->capacity)
        return true;
    if (!stn_resize(allocator, &roster->entries, roster->capacity, size, sizeof *roster->entries))
        return false;
    roster->capacity = size;
    return true;
}

bool stn_roster_reserve(stn_roster *roster, const stance_allocator *allocator, uint64_t targets) {
    uint32_t size = STN_ROSTER_SMALLEST;
    while (size < STN_ROSTER_LARGEST && !roster_holds(size, targets))
        size *= 2;
    return stn_roster_reserve_table(roster, allocator, size);
}

static bool entry_is_awaited(uint32_t entry) {
    return (entry & STN_ROW_AWAITED) == STN_ROW_AWAITED;
}

/* The id of an awaited target, which is always the latest to have come to its place. */
static stance_target latest_id_at(const stn_roster *roster, uint32_t place) {
    uint32_t id = (uint32_t)roster->last_id - (((uint32_t)roster->last_id - place) & roster->mask);
    return (stance_target)(id & INT32_MAX);
}

static stance_target id_at_place(const stance_stage *stage, uint32_t place) {
    uint32_t entry = stage->world.roster.entries[place];
    if (entry_is_awaited(entry))
        return latest_id_at(&stage->world.roster, place);
    return entry ? stn_group_target(stage->groups[(entry >> STN_ROW_BITS) - 1],
                                    entry & STN_ROW_AWAITED)
                 : 0;
}

static stance_result double_roster(stance_stage *stage) {
    stn_roster *roster = &stage->world.roster;
    uint32_t half = roster->mask + 1;
    if (half == STN_ROSTER_LARGEST)
        return stn_refuse(STANCE_TOO_LARGE, "too many spawns are waiting for the end of one tick");
    if (!stn_roster_reserve_table(roster, stn_stage_allocator(stage), 2 * half))
        return stn_out_of_memory();
    for (uint32_t place = 0; place < half; place++) {
        uint32_t entry = roster->entries[place];
        bool moves = (uint32_t)id_at_place(stage, place) & half;
        roster->entries[place] = moves ? 0 : entry;
        roster->entries[place + half] = moves ? entry : 0;
    }
    roster->mask += half;
    return stn_ok();
}

stance_result stn_roster_claim(stance_stage *stage, const stn_group *group, stance_target *target) {
    stn_roster *roster = &stage->world.roster;
    if (roster->count == STANCE_MAX_TARGETS)
        return stn_refuse(STANCE_TOO_LARGE, "a stage has at most %d targets", STANCE_MAX_TARGETS);
    if (!roster_holds(roster->mask + 1, roster->count + 1))
        STN_TRY(double_roster(stage));
    for (uint32_t entry = 1; entry != 0;) {
        stance_target id = roster->last_id == INT32_MAX ? 1 : roster->last_id + 1;
        entry = roster->entries[(uint32_t)id & roster->mask];
        /* Passing over an awaited target would make it look like a later one. */
        if (entry_is_awaited(entry))
            STN_TRY(double_roster(stage));
        else
            roster->last_id = id;
    }
    *target = roster->last_id;
    stn_roster_seat(roster, *target, group->index, STN_ROW_AWAITED);
    roster->count++;
    return stn_ok();
}

void stn_roster_seat(stn_roster *roster, stance_target target, uint32_t group, uint32_t row) {
    roster->entries[(uint32_t)target & roster->mask] = (group + 1) << STN_ROW_BITS | row;
}

void stn_roster_free(stn_roster *roster, stance_target target) {
    roster->entries[(uint32_t)target & roster->mask] = 0;
    roster->count--;
}

stn_group *stn_stage_awaited(const stance_stage *stage, stance_target target) {
    const stn_roster *roster = &stage->world.roster;
    uint32_t place = (uint32_t)target & roster->mask, entry = roster->entries[place];
    return entry_is_awaited(entry) && latest_id_at(roster, place) == target
               ? stage->groups[(entry >> STN_ROW_BITS) - 1]
               : NULL;
}

stn_group *stn_stage_group_of(const stance_stage *stage, stance_target target) {
    stn_group *group = stn_stage_seat(stage, target).group;
    return group ? group : stn_stage_awaited(stage, target);
}
