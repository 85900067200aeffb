#include "stage/world/columns.h"

#include "base/memory.h"

void stn_columns_init(stn_columns *parts, const stance_target_defaults *defaults) {
    *parts = (stn_columns){0};
    parts->sizes[STN_COLUMN_PLACE] = sizeof(stn_transform);
    parts->sizes[STN_COLUMN_BODY] = sizeof(stn_body);
    parts->sizes[STN_COLUMN_INPUT] = sizeof(stn_actions);
    parts->sizes[STN_COLUMN_MISSED] = sizeof(stn_actions);
    parts->sizes[STN_COLUMN_EXTRAS] = sizeof(stn_anim_extras);
    parts->sizes[STN_COLUMN_NAME] = STANCE_MAX_NAME + 1;
    parts->sizes[STN_COLUMN_BIRTH] = sizeof(uint32_t);
    parts->sizes[STN_COLUMN_DATA] = (uint32_t)defaults->data_size;
}

void stn_columns_release(stn_columns *parts, const stance_allocator *allocator) {
    for (size_t column = 0; column < STN_COLUMNS; column++)
        stn_release(allocator, parts->columns[column]);
    for (size_t mark = 0; mark < STN_MARKS; mark++)
        stn_release(allocator, parts->marks[mark]);
    for (size_t pool = 0; pool < STN_CUE_POOLS; pool++)
        stn_pool_release(&parts->instances[pool], allocator);
    stn_release(allocator, parts->animators);
    stn_release(allocator, parts->turns);
    stn_release(allocator, parts->reaches);
}

bool stn_columns_reserve(stn_columns *parts, const stance_allocator *allocator, uint32_t rows) {
    if (rows <= parts->capacity)
        return true;
    uint32_t had = parts->capacity, capacity = (rows + 63) / 64 * 64;
    bool grown = true;
    for (size_t mark = 0; grown && mark < STN_MARKS; mark++)
        grown =
            stn_resize(allocator, &parts->marks[mark], had / 64, capacity / 64, sizeof(uint64_t));
    for (size_t column = 0; grown && column < STN_COLUMNS; column++)
        grown = !parts->columns[column] ||
                stn_resize(allocator, &parts->columns[column], had, capacity, parts->sizes[column]);
    grown = grown &&
            (!parts->turns || stn_resize(allocator, &parts->turns, had / STN_TURN_ROWS,
                                         capacity / STN_TURN_ROWS, sizeof *parts->turns)) &&
            (!parts->animators ||
             stn_resize(allocator, &parts->animators, had, capacity, sizeof *parts->animators));
    if (grown)
        parts->capacity = capacity;
    return grown;
}
