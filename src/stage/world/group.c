#include "stage/world/group.h"

#include "stage/world/stage.h"

const stance_target_defaults *stn_chart_defaults(const stance_chart *chart) {
    static const stance_target_defaults none;
    return chart->stage_data ? chart->stage_data : &none;
}

static bool make_column_once(const stn_group *group, void *pointer, size_t size) {
    void *made;
    memcpy(&made, pointer, sizeof made);
    return made ||
           stn_resize(stn_stage_allocator(group->stage), pointer, 0, group->parts.capacity, size);
}

bool stn_group_add_column(stn_group *group, stn_column column) {
    stn_columns *parts = &group->parts;
    stance_stage *stage = group->stage;
    if (parts->columns[column])
        return true;
    if (column == STN_COLUMN_PLAYER && !stage->anim_events)
        stage->anim_events = stn_allocate(stn_stage_allocator(stage), STN_MOST_ANIM_EVENTS,
                                          sizeof *stage->anim_events);
    if (column == STN_COLUMN_PLAYER &&
        !(stage->anim_events &&
          make_column_once(group, &parts->animators, sizeof *parts->animators)))
        return false;
    if ((column == STN_COLUMN_PLAYER || column == STN_COLUMN_INSTANCES) && !parts->turns &&
        !stn_resize(stn_stage_allocator(stage), &parts->turns, 0, parts->capacity / STN_TURN_ROWS,
                    sizeof *parts->turns))
        return false;
    if (column == STN_COLUMN_PLAYER && stn_group_defaults(group)->animator.inertial &&
        !stn_group_add_column(group, STN_COLUMN_EXTRAS))
        return false;
    if (!make_column_once(group, &parts->columns[column], parts->sizes[column]))
        return false;
    for (uint32_t row = 0; column == STN_COLUMN_EXTRAS && parts->animators && row < parts->capacity;
         row++)
        parts->animators[row].extras = stn_target_column((stn_target_ref){group, row}, column);
    return true;
}

void *stn_target_need_column(stn_target_ref ref, stn_column column) {
    return stn_group_add_column(ref.group, column) ? stn_target_column(ref, column) : NULL;
}

void stn_target_clear_parts(stn_target_ref ref) {
    for (stn_column column = 0; column < STN_COLUMNS; column++) {
        void *part = stn_target_column(ref, column);
        if (part)
            memset(part, 0, ref.group->parts.sizes[column]);
    }
    for (stn_mark mark = 0; mark < STN_MARKS; mark++)
        stn_target_mark(ref, mark, false);
}

void stn_target_mark(stn_target_ref ref, stn_mark mark, bool on) {
    stn_columns *parts = &ref.group->parts;
    uint64_t *word = &parts->marks[mark][ref.row / 64], bit = (uint64_t)1 << (ref.row % 64);
    if (((*word & bit) != 0) == on)
        return;
    *word ^= bit;
    parts->marked[mark] = on ? parts->marked[mark] + 1 : parts->marked[mark] - 1;
}
