#include "persist/shadow.h"

static size_t shadow_value_bytes(const stn_group *group) {
    return (size_t)group->chart->variable_count * sizeof(stn_value);
}

static size_t shadow_row_size(const stn_group *group) {
    return 1 + shadow_value_bytes(group) + group->parts.sizes[STN_COLUMN_DATA];
}

static bool group_has_shadow(const stn_shadows *shadows, const stn_group *group) {
    return group && group->lent && !shadows->out_of_memory;
}

/* Its first byte says whether the running command has used the target. */
static uint8_t *shadow_of(const stn_shadows *shadows, stn_target_ref ref) {
    const stn_group_shadow *shadow = &shadows->groups[ref.group->index];
    size_t size = shadow_row_size(ref.group);
    STN_ASSERT((ref.row + 1) * size <= shadow->capacity);
    return shadow->rows + ref.row * size;
}

static bool make_room_for_shadow(stn_shadows *shadows, const stn_group *group) {
    const stance_allocator *allocator = stn_stage_allocator(shadows->stage);
    bool made = stn_reserve(allocator, &shadows->groups, &shadows->group_capacity,
                            (size_t)group->index + 1, sizeof *shadows->groups);
    stn_group_shadow *shadow = made ? &shadows->groups[group->index] : NULL;
    made = made && stn_reserve(allocator, &shadow->rows, &shadow->capacity,
                               group->store->count * shadow_row_size(group), 1);
    shadows->out_of_memory |= !made;
    return made;
}

static void take_target_shadow(const stn_shadows *shadows, stn_target_ref ref) {
    uint8_t *known = shadow_of(shadows, ref);
    *known++ = false;
    for (uint32_t i = 1; i <= ref.group->chart->variable_count; i++, known += sizeof(stn_value))
        memcpy(known, &stn_store_column(ref.group->store, i)[ref.row], sizeof(stn_value));
    const void *data = stn_target_column(ref, STN_COLUMN_DATA);
    if (data)
        memcpy(known, data, ref.group->parts.sizes[STN_COLUMN_DATA]);
}

static void compare_with_shadow(const stn_shadows *shadows, stn_target_ref ref) {
    const stn_store *store = ref.group->store;
    uint8_t *known = shadow_of(shadows, ref) + 1;
    for (uint32_t i = 1; i <= store->chart->variable_count; i++, known += sizeof(stn_value)) {
        const int32_t *bits = &stn_store_column(store, i)[ref.row].integer;
        if (memcmp(known, bits, sizeof *bits) == 0)
            continue;
        memcpy(known, bits, sizeof *bits);
        stn_call set = {
            .kind = STN_CALL_SET, .variable = i, .number = stn_store_get(store, ref.row, i)};
        shadows->found(shadows->data, &(stn_command){.kind = STN_COMMAND_CALL,
                                                     .target = stn_target_handle(ref),
                                                     .call = &set});
    }
    uint32_t size = ref.group->parts.sizes[STN_COLUMN_DATA];
    stance_spawn with = {.data = stn_target_column(ref, STN_COLUMN_DATA)};
    if (!with.data || memcmp(known, with.data, size) == 0)
        return;
    memcpy(known, with.data, size);
    shadows->found(shadows->data, &(stn_command){.kind = STN_COMMAND_DATA,
                                                 .target = stn_target_handle(ref),
                                                 .number = size,
                                                 .spawn = &with});
}

void stn_shadows_release(stn_shadows *shadows) {
    const stance_allocator *allocator = stn_stage_allocator(shadows->stage);
    for (uint32_t i = 0; i < shadows->group_capacity; i++)
        stn_release(allocator, shadows->groups[i].rows);
    stn_release(allocator, shadows->groups);
    stn_release(allocator, shadows->in_use.bytes);
}

void stn_shadows_take_group(stn_shadows *shadows, stn_group *group) {
    if (shadows->out_of_memory || !make_room_for_shadow(shadows, group))
        return;
    for (uint32_t row = 0; row < group->store->count; row++)
        take_target_shadow(shadows, (stn_target_ref){group, row});
}

void stn_shadows_take(stn_shadows *shadows) {
    for (uint32_t i = 0; i < shadows->stage->group_count; i++)
        if (shadows->stage->groups[i]->lent)
            stn_shadows_take_group(shadows, shadows->stage->groups[i]);
}

void stn_shadows_compare(stn_shadows *shadows) {
    for (uint32_t i = 0; i < shadows->stage->group_count; i++) {
        stn_target_ref ref = {shadows->stage->groups[i], 0};
        shadows->spent += sizeof(void *);
        if (!group_has_shadow(shadows, ref.group))
            continue;
        shadows->spent += ref.group->store->count * shadow_row_size(ref.group);
        for (; ref.row < ref.group->store->count; ref.row++)
            if (stn_group_target(ref.group, ref.row) && !*shadow_of(shadows, ref))
                compare_with_shadow(shadows, ref);
    }
}

void stn_shadows_use(stn_shadows *shadows, stance_target target) {
    if (shadows->all_in_use)
        return;
    stn_target_ref ref = stn_stage_lookup(shadows->stage, target);
    if (!group_has_shadow(shadows, ref.group) || *shadow_of(shadows, ref))
        return;
    compare_with_shadow(shadows, ref);
    *shadow_of(shadows, ref) = true;
    shadows->in_use.allocator = stn_stage_allocator(shadows->stage);
    stn_write_bytes(&shadows->in_use, &target, sizeof target);
    shadows->out_of_memory |= shadows->in_use.failed;
}

void stn_shadows_admit(stn_shadows *shadows, stn_target_ref ref) {
    if (group_has_shadow(shadows, ref.group) && make_room_for_shadow(shadows, ref.group))
        take_target_shadow(shadows, ref);
}

void stn_shadows_use_all(stn_shadows *shadows) {
    if (!shadows->all_in_use)
        stn_shadows_compare(shadows);
    shadows->all_in_use = true;
}

void stn_shadows_end_use(stn_shadows *shadows) {
    if (shadows->all_in_use)
        stn_shadows_take(shadows);
    for (size_t at = 0; !shadows->all_in_use && at < shadows->in_use.size;
         at += sizeof(stance_target)) {
        stance_target target;
        memcpy(&target, shadows->in_use.bytes + at, sizeof target);
        stn_target_ref ref = stn_stage_lookup(shadows->stage, target);
        if (group_has_shadow(shadows, ref.group))
            take_target_shadow(shadows, ref);
    }
    shadows->in_use.size = 0;
    shadows->all_in_use = false;
}
