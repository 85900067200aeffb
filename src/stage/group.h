/* Groups and what they are made of, and the roster that finds a target in one. */
#ifndef STN_GROUP_H
#define STN_GROUP_H

#include "stage/fields.h"
#include "stage/stage.h"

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
/* Finds or adds a rig, and gives a player's `cast` for it. */
stance_result stn_stage_open_rig(stance_stage *stage, const stance_rig *rig, uint32_t *cast);

static inline const stance_target_defaults *stn_group_defaults(const stn_group *group) {
    return &stn_cues_of(group->chart)->defaults;
}

/* How saves and recordings refer to a chart or a rig. Reading gives NULL or 0, with the last error
 * set, for one that the stage does not know. */
void stn_write_chart_name(const stn_group *group, stn_writer *writer);
stn_group *stn_read_chart_name(stance_stage *stage, stn_reader *reader);
void stn_write_rig_name(const stance_stage *stage, uint32_t cast, stn_writer *writer);
uint32_t stn_read_rig_name(const stance_stage *stage, stn_reader *reader);

/* ---- parts.c ---- */

void stn_parts_init(stn_parts *parts, const stance_target_defaults *defaults);
void stn_parts_release(stn_parts *parts, const stance_allocator *allocator);
/* Room for this many rows in all. It moves the columns. */
bool stn_group_reserve(stn_group *group, uint32_t rows);
bool stn_group_add_column(stn_group *group, stn_column column);
/* The row's part, in a column that is made if need be. NULL when out of memory. */
void *stn_seat_need(stn_seat seat, stn_column column);
void stn_seat_clear_parts(stn_seat seat);
void stn_seat_mark(stn_seat seat, stn_mark mark, bool on);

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

/* ---- roster.c ---- */

enum { STN_ROSTER_SMALLEST = 16, STN_ROSTER_LARGEST = 1 << 23 };

/* Room for a table of this size, or for this many targets. Neither changes what ids come next. */
bool stn_roster_reserve_table(stn_roster *roster, const stance_allocator *allocator, uint32_t size);
bool stn_roster_reserve(stn_roster *roster, const stance_allocator *allocator, uint64_t targets);
/* Takes the next id, for a target of `group` that has no row yet. */
stance_result stn_roster_claim(stance_stage *stage, const stn_group *group, stance_target *target);
void stn_roster_seat(stn_roster *roster, stance_target target, uint32_t group, uint32_t row);
void stn_roster_free(stn_roster *roster, stance_target target);
/* The group of a target whose spawn has yet to take effect, or NULL. */
stn_group *stn_stage_awaited(const stance_stage *stage, stance_target target);
/* The group of a target that is there or awaited, or NULL. */
stn_group *stn_stage_group_of(const stance_stage *stage, stance_target target);

static inline stance_target stn_target_from_number(double number) {
    return number >= 1 && number <= INT32_MAX ? (stance_target)number : 0;
}

/* ---- cast.c ---- */

/* Makes the cast if need be, and looks up every cue that the chart has by now. */
stance_result stn_group_prepare_cast(stn_group *group, uint32_t cast);
/* NULL when there is no such rig. */
const stance_rig *stn_group_rig(const stn_group *group, uint32_t cast);
void stn_group_release_casts(stn_group *group);
/* Refuses a chart that plays clips, for a target with no rig. */
stance_result stn_check_needs_no_rig(const stance_chart *chart);
stance_result stn_bind_cue(const stn_anim_setup *setup, const stn_cue *cue, stn_binding *binding);
stance_result stn_layer_by_name(const stn_anim_setup *setup, const char *name, uint16_t *layer);
/* Gives the row an animator at rest. The cast is prepared and the column is there. */
void stn_seat_give_animator(stn_seat seat, uint32_t cast);
/* Points the group's `animators` at the states again, after those have moved or changed. */
void stn_group_point_animators(stn_group *group);

/* NULL for a target with no animator. */
static inline stn_player *stn_seat_player(stn_seat seat) {
    stn_player *player = stn_seat_part(seat, STN_COLUMN_PLAYER);
    return player && player->cast ? player : NULL;
}

static inline stance_animator *stn_seat_animator(stn_seat seat) {
    return &seat.group->parts.animators[seat.row];
}

/* ---- ears.c ---- */

enum { STN_EVENT_NAME_SIZE = STANCE_MAX_NAME + 1 };

/* Joins the two into `event`, spelt as the chart does. False when nothing there can hear it. */
bool stn_group_hears(stn_group *group, const char *prefix, const char *name, char *event);
/* Brings the list up to date ahead of a tick, where it would otherwise allocate. */
void stn_group_tune_ears(stn_group *group);

/* ---- host.c ---- */

extern const stn_host stn_stage_host;

/* ---- place.c ---- */

static inline double stn_seat_axis(stn_seat seat, uint32_t axis) {
    const stn_placing *placing = stn_seat_part(seat, STN_COLUMN_PLACE);
    return placing ? placing->at[axis] : 0;
}

/* Both need the column. A move is drawn as one; a jump is not. */
void stn_seat_move(stn_seat seat, uint32_t axis, double value);
void stn_seat_jump(stn_seat seat, uint32_t axis, double value);
/* From -pi to pi. */
double stn_wrap_heading(double radians);

static inline bool stn_shape_is_set(const stance_shape *shape) {
    return shape->radius > 0 || shape->size.x > 0 || shape->size.y > 0 || shape->size.z > 0;
}

stance_shape stn_seat_shape(stn_seat seat);
const char *stn_seat_tag(stn_seat seat);
stance_result stn_seat_set_shape(stn_seat seat, const stance_shape *shape);
/* "" is the chart's. */
stance_result stn_seat_set_tag(stn_seat seat, const char *tag);

#endif
