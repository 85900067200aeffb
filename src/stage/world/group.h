/* Groups and what they are made of, and the handle table that finds a target in one. */
#ifndef STN_STAGE_WORLD_GROUP_H
#define STN_STAGE_WORLD_GROUP_H

#include "stage/world/fields.h"
#include "stage/world/stage.h"

/* ---- group.c ---- */

/* A group that the stage does not yet hold. NULL when out of memory. */
stn_group *stn_group_create(stance_stage *stage, stance_chart *chart, uint32_t index);
void stn_group_destroy(stn_group *group);
stn_group *stn_stage_find_group(const stance_stage *stage, const stance_chart *chart);
/* Finds or adds it. A null chart is the one with no states. */
stance_result stn_stage_open_group(stance_stage *stage, stance_chart *chart, stn_group **group);
/* Gives it its place in the order of updates. */
bool stn_group_prepare_enlisting(stn_group *group);
void stn_group_enlist(stn_group *group);
/* Finds or adds a rig, and gives a player's `rig_binding` for it. */
stance_result stn_stage_open_rig(stance_stage *stage, const stance_rig *rig, uint32_t *rig_binding);

static inline const stance_target_defaults *stn_group_defaults(const stn_group *group) {
    return &stn_cues_of(group->chart)->defaults;
}

/* How saves and recordings refer to a chart or a rig. Reading gives NULL or 0, with the last error
 * set, for one that the stage does not know. */
void stn_write_chart_name(const stn_group *group, stn_writer *writer);
stn_group *stn_read_chart_name(stance_stage *stage, stn_reader *reader);
void stn_write_rig_name(const stance_stage *stage, uint32_t rig_binding, stn_writer *writer);
uint32_t stn_read_rig_name(const stance_stage *stage, stn_reader *reader);

/* ---- parts.c ---- */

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

/* ---- handle table.c ---- */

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

/* ---- cast.c ---- */

/* Makes the rig binding if need be, and looks up every cue that the chart has by now. */
stance_result stn_group_prepare_rig_binding(stn_group *group, uint32_t rig_binding);
/* NULL when there is no such rig. */
const stance_rig *stn_group_rig(const stn_group *group, uint32_t rig_binding);
void stn_group_release_rig_bindings(stn_group *group);
/* Refuses a chart that plays clips, for a target with no rig. */
stance_result stn_check_needs_no_rig(const stance_chart *chart);
stance_result stn_bind_cue(const stn_anim_setup *setup, const stn_cue *cue,
                           stn_cue_binding *binding);
stance_result stn_layer_by_name(const stn_anim_setup *setup, const char *name, uint16_t *layer);
/* Gives the row an animator at rest. The rig binding is prepared and the column is there. */
void stn_target_give_animator(stn_target_ref ref, uint32_t rig_binding);
/* Points the group's `animators` at the states again, after those have moved or changed. */
void stn_group_point_animators(stn_group *group);

/* NULL for a target with no animator. */
static inline stn_player *stn_target_player(stn_target_ref ref) {
    stn_player *player = stn_target_column(ref, STN_COLUMN_PLAYER);
    return player && player->rig_binding ? player : NULL;
}

static inline stance_animator *stn_target_animator(stn_target_ref ref) {
    return &ref.group->parts.animators[ref.row];
}

/* ---- ears.c ---- */

enum { STN_EVENT_NAME_SIZE = STANCE_MAX_NAME + 1 };

/* Joins the two into `event`, spelt as the chart does. False when nothing there can hear it. */
bool stn_group_hears(stn_group *group, const char *prefix, const char *name, char *event);
/* Brings the list up to date ahead of a tick, where it would otherwise allocate. */
void stn_group_refresh_event_filter(stn_group *group);

/* ---- host.c ---- */

extern const stn_host stn_stage_host;

/* ---- place.c ---- */

static inline double stn_target_axis(stn_target_ref ref, uint32_t axis) {
    const stn_transform *placing = stn_target_column(ref, STN_COLUMN_PLACE);
    return placing ? placing->at[axis] : 0;
}

/* Both need the column. A move is drawn as one; a jump is not. */
void stn_target_move(stn_target_ref ref, uint32_t axis, double value);
void stn_target_jump(stn_target_ref ref, uint32_t axis, double value);
/* From -pi to pi. */
double stn_wrap_heading(double radians);

static inline bool stn_shape_is_set(const stance_shape *shape) {
    return shape->radius > 0 || shape->size.x > 0 || shape->size.y > 0 || shape->size.z > 0;
}

stance_shape stn_target_shape(stn_target_ref ref);
const char *stn_target_tag(stn_target_ref ref);
stance_result stn_target_set_shape(stn_target_ref ref, const stance_shape *shape);
/* "" is the chart's. */
stance_result stn_target_set_tag(stn_target_ref ref, const char *tag);

#endif
