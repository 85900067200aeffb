/* What a group's targets have besides their machines, a column for each kind. */
#ifndef STN_STAGE_WORLD_COLUMNS_H
#define STN_STAGE_WORLD_COLUMNS_H

#include "stage/world/group.h"

void stn_columns_init(stn_columns *parts, const stance_target_defaults *defaults);
void stn_columns_release(stn_columns *parts, const stance_allocator *allocator);
/* Room for this many rows in all. It moves the columns. */
bool stn_group_reserve(stn_group *group, uint32_t rows);
bool stn_group_add_column(stn_group *group, stn_column column);
/* The row's part, in a column that is made if need be. NULL when out of memory. */
void *stn_target_need_column(stn_target_ref ref, stn_column column);
void stn_target_clear_parts(stn_target_ref ref);
void stn_target_mark(stn_target_ref ref, stn_mark mark, bool on);

/* The first marked row from `row` on, or else `end`. */
static inline uint32_t stn_group_next_marked(const stn_group *group, stn_mark mark, uint32_t row,
                                             uint32_t end) {
    while (row < end) {
        uint64_t rest = group->parts.marks[mark][row / 64] >> (row % 64);
        if (rest & 1)
            return row;
        row = rest == 0 ? (row | 63) + 1 : row + ((rest & 0xff) ? 1 : 8);
    }
    return end;
}

#define STN_EACH_MARKED(row, group, mark, first, end)                                              \
    for (uint32_t row = stn_group_next_marked(group, mark, first, end); (row) < (end);             \
         (row) = stn_group_next_marked(group, mark, (row) + 1, end))

/* 0 when it is not there. */
uint32_t stn_labels_find(const stn_labels *labels, const char *text);
/* "" is number 0. `what` is the plural for a refusal. */
stance_result stn_labels_add(stn_labels *labels, const stance_allocator *allocator,
                             const char *text, uint32_t most, const char *what, uint32_t *number);

static inline const char *stn_label_text(const stn_labels *labels, uint32_t number) {
    return number ? labels->items[number - 1].text : "";
}

#endif
