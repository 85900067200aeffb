/* The targets of one chart are a group: a store of machines, and columns beside it. A target ref
 * is a row of a group. */
#ifndef STN_STAGE_WORLD_GROUP_H
#define STN_STAGE_WORLD_GROUP_H

#include "base/assert.h"
#include "machine/store/store.h"
#include "stage/world/columns.h"
#include "stage/world/event_filter.h"

enum { STN_ROW_UNSTARTED = STN_ROW_HOST_FIRST };

typedef struct stn_group {
    stance_stage *stage;
    stance_chart *chart;
    stn_store *store;
    uint32_t index;
    stn_columns parts;
    uint64_t
        membership;    /* a hash of every spawn and removal, so that a restore can tell none was */
    uint32_t summoned; /* targets that statements have spawned, and that have no row yet */
    uint64_t summons_failed; /* the last tick on which one was refused, + 1 */
    bool enlisted;           /* it is in the stage's `order` */
    stn_rig_binding
        *rig_bindings; /* by a player's `rig_binding` - 1; those with no setup are yet to be made */
    uint32_t rig_binding_capacity;
    const stance_rig *rig_in_use; /* the chart's, while the group has targets */
    uint32_t ordinal;             /* among the stage's charts of its name, from 1 */
    stn_event_filter event_filter;
    bool heard; /* its store passes notices on to the stage's observers */
    bool lent;  /* the game has had pointers to its variables or bytes */

    struct stn_group *staged; /* made ready to take its place, by a restore, load or reload */
    bool changing;            /* that is about to bring or take targets */
    uint32_t previous_rows;
} stn_group;

/* Where a target is. */
typedef struct {
    stn_group *group;
    uint32_t row;
} stn_target_ref;

/* All zero for a chart that has told the stage nothing. A chart's `stage_data` opens with them. */
const stance_target_defaults *stn_chart_defaults(const stance_chart *chart);

static inline const stance_target_defaults *stn_group_defaults(const stn_group *group) {
    return stn_chart_defaults(group->chart);
}

/* 0 for a free row. */
static inline stance_target stn_group_target(const stn_group *group, uint32_t row) {
    const stn_row *found = stn_store_row(group->store, row);
    return found->flags & STN_ROW_FREE ? 0 : found->id;
}

static inline stance_target stn_target_handle(stn_target_ref ref) {
    return stn_store_row(ref.group->store, ref.row)->id;
}

static inline stance_machine *stn_target_machine(stn_target_ref ref) {
    return stn_store_machine(ref.group->store, ref.row);
}

static inline stn_target_ref stn_machine_ref(const stance_machine *machine) {
    return (stn_target_ref){stn_machine_store(machine)->host_data, stn_machine_row(machine)};
}

/* NULL where the group has no such column. */
static inline void *stn_target_column(stn_target_ref ref, stn_column column) {
    const stn_columns *parts = &ref.group->parts;
    if (!parts->columns[column])
        return NULL;
    return parts->columns[column] + (size_t)ref.row * parts->sizes[column];
}

static inline bool stn_target_is_running(stn_target_ref ref) {
    return ref.group->store->width > 0 &&
           stn_store_row(ref.group->store, ref.row)->slots[0].state != 0;
}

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
        uint32_t step = (rest & 0xff) ? 1 : 8;
        row = rest == 0 ? (row | 63) + 1 : row + step;
    }
    return end;
}

#define STN_EACH_MARKED(row, group, mark, first, end)                                              \
    for (uint32_t row = stn_group_next_marked(group, mark, first, end); (row) < (end);             \
         (row) = stn_group_next_marked(group, mark, (row) + 1, end))

#endif
