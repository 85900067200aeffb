/* The columns that a group keeps beside its store. */
#include "stage/world/columns.h"

#include "base/text.h"
#include "stage/cues/advance.h"
#include "stage/cues/instance.h"
#include "stage/world/rig_binding.h"

enum { INSTANCES_PAGE_SHIFT = 6 };

_Static_assert(sizeof(stn_path_page) <= sizeof(stn_cue_instance), "paths share the acts' pool");

void stn_columns_init(stn_columns *parts, const stance_target_defaults *defaults) {
    size_t layers = (size_t)defaults->animator.layer_count + 1;
    *parts =
        (stn_columns){.instances = stn_pool_make(sizeof(stn_cue_instance), INSTANCES_PAGE_SHIFT)};
    parts->sizes[STN_COLUMN_PLACE] = sizeof(stn_transform);
    parts->sizes[STN_COLUMN_BODY] = sizeof(stn_body);
    parts->sizes[STN_COLUMN_INPUT] = sizeof(stn_actions);
    parts->sizes[STN_COLUMN_INSTANCES] = sizeof(stn_instance_list);
    parts->sizes[STN_COLUMN_PLAYER] =
        (uint32_t)(sizeof(stn_player) + sizeof(stn_anim_state) + layers * sizeof(stn_layer_state));
    parts->sizes[STN_COLUMN_NAME] = STANCE_MAX_NAME + 1;
    parts->sizes[STN_COLUMN_DATA] = (uint32_t)defaults->data_size;
}

void stn_columns_release(stn_columns *parts, const stance_allocator *allocator) {
    for (size_t column = 0; column < STN_COLUMNS; column++)
        stn_release(allocator, parts->columns[column]);
    for (size_t mark = 0; mark < STN_MARKS; mark++)
        stn_release(allocator, parts->marks[mark]);
    stn_pool_release(&parts->instances, allocator);
    stn_release(allocator, parts->animators);
    stn_release(allocator, parts->turns);
}

bool stn_group_reserve(stn_group *group, uint32_t rows) {
    stn_columns *parts = &group->parts;
    if (rows <= parts->capacity)
        return true;
    const stance_allocator *allocator = stn_stage_allocator(group->stage);
    uint32_t had = parts->capacity, capacity = (rows + 63) / 64 * 64;
    bool grown = true;
    for (size_t mark = 0; grown && mark < STN_MARKS; mark++)
        grown =
            stn_resize(allocator, &parts->marks[mark], had / 64, capacity / 64, sizeof(uint64_t));
    for (size_t column = 0; grown && column < STN_COLUMNS; column++)
        grown = !parts->columns[column] ||
                stn_resize(allocator, &parts->columns[column], had, capacity, parts->sizes[column]);
    grown = grown &&
            (!parts->turns ||
             stn_resize(allocator, &parts->turns, had, capacity, sizeof *parts->turns)) &&
            (!parts->animators ||
             stn_resize(allocator, &parts->animators, had, capacity, sizeof *parts->animators));
    stn_group_point_animators(group);
    if (grown)
        parts->capacity = capacity;
    return grown;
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
    if ((column == STN_COLUMN_PLAYER || column == STN_COLUMN_INSTANCES) &&
        !make_column_once(group, &parts->turns, sizeof *parts->turns))
        return false;
    return make_column_once(group, &parts->columns[column], parts->sizes[column]);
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

uint32_t stn_labels_find(const stn_labels *labels, const char *text) {
    for (uint32_t i = 0; i < labels->count; i++)
        if (labels->items[i].text[0] == text[0] && strcmp(labels->items[i].text, text) == 0)
            return i + 1;
    return 0;
}

stance_result stn_labels_add(stn_labels *labels, const stance_allocator *allocator,
                             const char *text, uint32_t most, const char *what, uint32_t *number) {
    *number = *text ? stn_labels_find(labels, text) : 0;
    if (*number || !*text)
        return stn_ok();
    if (labels->count == most)
        return stn_refuse(STANCE_TOO_LARGE,
                          "no room for \"%s\": a stage has at most %u different %s", text,
                          (unsigned)most, what);
    if (!stn_reserve(allocator, &labels->items, &labels->capacity, (size_t)labels->count + 1,
                     sizeof *labels->items))
        return stn_out_of_memory();
    stn_label *label = &labels->items[labels->count++];
    *label = (stn_label){0};
    stn_text_copy(label->text, STANCE_MAX_TAG + 1, text);
    *number = labels->count;
    return stn_ok();
}
