/* Gives out handles, and finds the group and row of one. */
#ifndef STN_STAGE_WORLD_HANDLE_TABLE_H
#define STN_STAGE_WORLD_HANDLE_TABLE_H

#include "stage/world/group.h"

/* Finds a target at `id & mask`. Ids rise, passing over those whose place is taken. */
typedef struct {
    uint32_t *entries; /* 0, or the group's index + 1 above STN_ROW_BITS of row */
    uint32_t mask, capacity;
    uint32_t count;
    int32_t last_id;
} stn_handle_table;

enum { STN_ROW_BITS = 22, STN_ROW_AWAITED = (1 << STN_ROW_BITS) - 1 };

enum { STN_HANDLE_TABLE_SMALLEST = 16, STN_HANDLE_TABLE_LARGEST = 1 << 23 };

/* Room for a table of this size, or for this many targets. Neither changes what ids come next. */
bool stn_handle_table_reserve_table(stn_handle_table *handles, const stance_allocator *allocator,
                                    uint32_t size);
bool stn_handle_table_reserve(stn_handle_table *handles, const stance_allocator *allocator,
                              uint64_t targets);
/* Takes the next id, for a target of `group` that has no row yet. */
stance_result stn_handle_table_claim(stance_stage *stage, const stn_group *group,
                                     stance_target *target);
void stn_handle_table_assign(stn_handle_table *handles, stance_target target, uint32_t group,
                             uint32_t row);
void stn_handle_table_free(stn_handle_table *handles, stance_target target);
/* The group of a target whose spawn has yet to take effect, or NULL. */
stn_group *stn_stage_awaited(const stance_stage *stage, stance_target target);
/* The group of a target that is there or awaited, or NULL. */
stn_group *stn_stage_group_of(const stance_stage *stage, stance_target target);

static inline stance_target stn_target_from_number(double number) {
    return number >= 1 && number <= INT32_MAX ? (stance_target)number : 0;
}

#endif
