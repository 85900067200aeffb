/* A stage's snapshots: its sections, and then each group in the order of updates. */
#include "machine/persist/snapshot.h"
#include "base/assert.h"
#include "machine/persist/sparse.h"
#include "persist/commit.h"
#include "persist/payloads.h"
#include "stage/cues/rig_binding.h"
#include "stage/sections/stage_sections.h"
#include "stage/sections/target_sections.h"
#include "stage/tick/groups.h"

#define STAGE_SNAPSHOT_MAGIC 0x50414e534e5453U

/* What has to be known of a group before any of it is restored. */
typedef struct {
    uint64_t membership;
    uint32_t rows, is_sparse;
    uint32_t has_columns;
    uint32_t rig_bindings;
    uint32_t sizes[STN_COLUMNS];
} group_outline;

static bool refuse_foreign_snapshot(stn_copier *copier) {
    return stn_copier_check(
        copier,
        stn_refuse(STANCE_MISMATCH,
                   "the snapshot is of other charts or rigs, or of these before they changed"));
}

static uint32_t columns_of_group(const stn_group *group) {
    uint32_t columns = 0;
    for (unsigned column = 0; column < STN_COLUMNS; column++)
        if (group->parts.columns[column] && (column != STN_COLUMN_BIRTH || group->parts.has_births))
            columns |= 1U << column;
    return columns;
}

static void outline_group(const stn_group *group, group_outline *outline) {
    /* The padding too, so that two snapshots of one moment are equal. */
    memset(outline, 0, sizeof *outline);
    outline->membership = group->membership;
    outline->rows = group->store->count;
    outline->is_sparse = stn_store_has_sparse_rows(group->store);
    outline->has_columns = columns_of_group(group);
    outline->rig_bindings = group->rig_binding_capacity;
    memcpy(outline->sizes, group->parts.sizes, sizeof outline->sizes);
}

static bool outline_has_column(const group_outline *outline, stn_column column) {
    return outline->has_columns >> column & 1;
}

/* Never 0, which stands for a rig binding that has not been made. */
static uint64_t snapshot_rig_key(const stance_rig *rig) {
    return stn_rig_fingerprint(rig) | 1;
}

static void copy_rig_binding(stn_copier *copier, stn_group *group, uint32_t rig_binding) {
    uint64_t key = 0;
    /* A rig that no target has may be gone by the time of the restore. */
    if (copier->pass == STN_COPY_OUT && group->rig_bindings[rig_binding - 1].setup &&
        (rig_binding == 1 || group->stage->rigs[rig_binding - 2].targets > 0))
        key = snapshot_rig_key(group->rig_bindings[rig_binding - 1].setup->rig);
    if (!STN_COPY_LOCAL(copier, key) || copier->pass != STN_COPY_PREPARE || !key)
        return;
    const stance_rig *rig = stn_group_rig(group, rig_binding);
    if (rig && snapshot_rig_key(rig) == key)
        stn_copier_check(copier, stn_group_prepare_rig_binding(group, rig_binding));
    else
        refuse_foreign_snapshot(copier);
}

static bool make_room_for_outline(stn_group *group, const group_outline *outline) {
    bool made = stn_group_reserve(group, outline->rows);
    for (stn_column column = 0; made && column < STN_COLUMNS; column++)
        made = !outline_has_column(outline, column) || stn_group_add_column(group, column);
    return made;
}

/* A free row reads as all zero, so a row that the snapshot may not cover has to be cleared. */
static void clear_uncovered_rows(stn_group *group, const group_outline *outline) {
    bool covers_its_rows = !outline->is_sparse && outline->has_columns == columns_of_group(group);
    for (uint32_t row = covers_its_rows ? outline->rows : 0; row < group->store->count; row++)
        if (stn_group_target(group, row))
            stn_target_clear_parts((stn_target_ref){group, row});
}

static void copy_group_columns(stn_copier *copier, stn_group *group, const group_outline *outline) {
    stn_columns *parts = &group->parts;
    for (stn_column column = 0; column < STN_COLUMNS; column++)
        if (outline_has_column(outline, column))
            stn_copy_rows(copier, parts->columns[column], parts->sizes[column]);
    for (stn_mark mark = 0; mark < STN_MARKS; mark++)
        stn_copy_row_bits(copier, parts->marks[mark]);
    STN_COPY_FIELD(copier, parts->marked);
}

static void copy_group(stn_copier *copier, stn_group *group) {
    group_outline outline;
    outline_group(group, &outline);
    if (!STN_COPY_LOCAL(copier, outline))
        return;
    if (memcmp(outline.sizes, group->parts.sizes, sizeof outline.sizes) != 0)
        refuse_foreign_snapshot(copier);
    for (uint32_t i = 0; i < outline.rig_bindings && !copier->failure; i++)
        copy_rig_binding(copier, group, i + 1);
    if (copier->pass == STN_COPY_IN)
        clear_uncovered_rows(group, &outline);
    stn_store_copy(copier, group->store);
    if (copier->pass == STN_COPY_PREPARE && !copier->failure) {
        stn_copier_check_room(copier, make_room_for_outline(group, &outline));
        group->changing = outline.membership != group->membership;
    }
    copy_group_columns(copier, group, &outline);
    stn_group_copy_sections(copier, group);
    if (copier->pass == STN_COPY_IN) {
        group->membership = outline.membership;
        group->parts.has_births = outline_has_column(&outline, STN_COLUMN_BIRTH);
        stn_group_point_animators(group);
    }
}

static void prepare_to_empty_group(stn_copier *copier, stn_group *group) {
    group->changing = true;
    stn_copier_check(copier, stn_group_open_staged(group, group->chart));
}

static void copy_groups(stn_copier *copier, stance_stage *stage) {
    bool is_in_snapshot[STANCE_MAX_CHARTS] = {0};
    uint32_t count = stage->world.order_count;
    STN_COPY_LOCAL(copier, count);
    for (uint32_t rank = 0; rank < count && !copier->failure; rank++) {
        uint32_t index = stn_copier_is_reading(copier) ? 0 : stage->world.order[rank];
        if (!STN_COPY_LOCAL(copier, index))
            return;
        if (index >= stage->group_count || is_in_snapshot[index]) {
            refuse_foreign_snapshot(copier);
            return;
        }
        is_in_snapshot[index] = true;
        copy_group(copier, stage->groups[index]);
    }
    for (uint32_t i = 0; copier->pass == STN_COPY_PREPARE && i < stage->group_count; i++)
        if (!copier->failure && stage->groups[i]->enlisted && !is_in_snapshot[i])
            prepare_to_empty_group(copier, stage->groups[i]);
}

/* Measuring and copying out change nothing, so the stage may be constant for them. */
static stn_copier copy_stage(const stance_stage *constant, stn_copier copier) {
    stance_stage *stage = (stance_stage *)constant;
    uint64_t magic = STAGE_SNAPSHOT_MAGIC;
    copier.allocator = stn_stage_allocator(stage);
    if (STN_COPY_LOCAL(&copier, magic) && magic != STAGE_SNAPSHOT_MAGIC)
        stn_copier_check(&copier, stn_refuse(STANCE_BAD_FILE, "this is not a snapshot of a stage"));
    stn_world_copy(&copier, &stage->world);
    copy_groups(&copier, stage);
    return copier;
}

size_t stance_stage_snapshot_size(const stance_stage *stage) {
    return stn_stage_given(stage) ? copy_stage(stage, (stn_copier){.pass = STN_COPY_MEASURE}).at
                                  : 0;
}

stance_result stance_stage_snapshot(const stance_stage *stage, void *buffer, size_t capacity) {
    STN_TRY(stn_stage_check_idle(stage, "take a snapshot of"));
    size_t size = stance_stage_snapshot_size(stage);
    if (size > capacity)
        return stn_refuse(STANCE_TOO_LARGE, "the snapshot needs %zu bytes, and the buffer has %zu",
                          size, capacity);
    if (!buffer)
        return stn_stage_missing(stage, "the buffer");
    STN_TRY(stn_stage_check_payloads(stage));
    stn_copier taken = copy_stage(stage, (stn_copier){.pass = STN_COPY_OUT, .to = buffer});
    STN_ASSERT(taken.at == size);
    stn_hooks_copied(&stage->hooks, buffer, size, false);
    return stn_ok();
}

stance_result stance_stage_restore(stance_stage *stage, const void *buffer, size_t size) {
    STN_TRY(stn_stage_check_idle(stage, "restore"));
    if (!buffer)
        return stn_stage_missing(stage, "the snapshot");
    stn_copier prepared =
        copy_stage(stage, (stn_copier){.pass = STN_COPY_PREPARE, .from = buffer, .size = size});
    if (prepared.failure || !stn_copier_check(&prepared, stn_commit_prepare(stage))) {
        stn_commit_abandon(stage);
        return stn_copier_result(&prepared);
    }
    stn_copier restored =
        copy_stage(stage, (stn_copier){.pass = STN_COPY_IN, .from = buffer, .size = size});
    STN_ASSERT(restored.at == prepared.at);
    stn_commit_apply(stage);
    stn_commit_announce(stage, STN_MATCH_BY_BIRTH);
    stn_hooks_copied(&stage->hooks, buffer, restored.at, true);
    stn_hooks_jumped(&stage->hooks);
    return stn_ok();
}
