/* Reading a save. All of it is read into a world and groups of its own before anything changes. */
#include "persist/load.h"

#include "base/file.h"
#include "machine/persist/read.h"
#include "persist/commit.h"
#include "persist/format.h"
#include "stage/sections/stage_sections.h"
#include "stage/sections/target_sections.h"
#include "stage/tick/groups.h"
#include "stage/tick/rigs.h"
#include "stage/world/columns.h"
#include "stage/world/fields.h"
#include "stage/world/handle_table.h"

stance_result stn_open_save(const void *bytes, size_t size, stance_attachment *attachment,
                            stn_reader *body, uint32_t *version) {
    stn_reader reader = {.bytes = bytes, .size = size};
    STN_TRY(stn_read_preamble(&reader, STN_SAVE_MAGIC, "save", version));
    STN_TRY(stn_read_sealed(&reader, body));
    attachment->bytes = stn_read_block(body, &attachment->size);
    return body->failed ? stn_refuse(STANCE_BAD_FILE, "the save's attachment is damaged")
                        : stn_ok();
}

stance_result stn_group_read(stn_group *group, stn_reader *reader, const stn_row_source *source,
                             stn_lost_fn *on_lost, void *data) {
    STN_TRY(stn_store_read(group->store, reader, on_lost, data));
    if (!stn_group_reserve(group, group->store->count))
        return stn_out_of_memory();
    for (stn_target_ref ref = {group, 0}; ref.row < group->store->count && !reader->failed;
         ref.row++) {
        if (!stn_group_target(group, ref.row))
            continue;
        stn_target_mark(ref, STN_MARK_UNSTARTED,
                        stn_store_row(group->store, ref.row)->flags & STN_ROW_UNSTARTED);
        STN_TRY(stn_target_read_sections(ref, reader, source));
        stn_group_note_member(ref);
    }
    return stn_ok();
}

static bool enrol_rows(stn_world *world, const stn_group *group) {
    const stn_store *store = group->store;
    stn_handle_table *handles = &world->handles;
    if (store->ticks != world->ticks || store->step != 1 / world->rate ||
        store->count > STANCE_MAX_TARGETS)
        return false;
    for (uint32_t row = 0; row < store->count; row++) {
        const stn_row *record = stn_store_row(store, row);
        if (record->flags & STN_ROW_FREE)
            continue;
        if (record->id <= 0 || handles->entries[(uint32_t)record->id & handles->mask] ||
            ++handles->count > STANCE_MAX_TARGETS)
            return false;
        stn_handle_table_assign(handles, record->id, group->index, row);
    }
    return true;
}

static stance_result read_saved_group(stance_stage *stage, stn_reader *reader, stn_world *world,
                                      const stn_row_source *source) {
    stn_group *group = stn_read_chart_name(stage, reader);
    bool has_targets = stn_read_up_to(reader, 1);
    stn_reader rows = stn_read_sized(reader);
    reader->failed |= group && group->staged;
    /* A game may have dropped a chart whose targets were all gone. */
    if (!group && !has_targets)
        return stn_ok();
    if (!group || reader->failed)
        return stn_failure(STANCE_MISMATCH);
    STN_TRY(stn_group_open_staged(group, group->chart));
    stn_store *store = group->staged->store;
    store->ticks = world->ticks;
    store->seed = world->seed;
    store->step = 1 / world->rate;
    world->order[world->order_count++] = group->index;
    stance_result result = stn_group_read(group->staged, &rows, source, NULL, NULL);
    if (!result.ok && *stance_chart_name(group->chart))
        stn_set_error("%s: %s", stance_chart_name(group->chart), stance_last_error());
    reader->failed |=
        rows.failed || (result.ok && (rows.at != rows.size || !enrol_rows(world, group->staged)));
    return result;
}

static stance_result read_saved_groups(stance_stage *stage, stn_reader *reader, stn_world *world,
                                       uint32_t version, stn_reader *rigs, uint32_t rig_count) {
    for (uint32_t i = 0; i < rig_count; i++) {
        rigs[i] = *reader;
        (void)stn_read_rig_name(stage, reader);
    }
    uint32_t count = stn_read_up_to(reader, STANCE_MAX_CHARTS);
    if (!stn_reserve(stn_stage_allocator(stage), &world->order, &world->order_capacity, count,
                     sizeof *world->order))
        return stn_out_of_memory();
    stn_row_source source = {
        .version = version, .world = world, .rigs = rigs, .rig_count = rig_count};
    for (uint32_t i = 0; i < count && !reader->failed; i++)
        STN_TRY(read_saved_group(stage, reader, world, &source));
    reader->failed |= reader->at != reader->size;
    return stn_ok();
}

static stance_result read_save(stance_stage *stage, uint32_t version, stn_reader *reader,
                               stn_world *world) {
    const stance_allocator *allocator = stn_stage_allocator(stage);
    STN_TRY(stn_world_read(stn_stage_sections(), version, world, reader, stage));
    uint32_t rig_count = stn_read_up_to(reader, STANCE_MAX_CHARTS);
    stn_reader *rigs = stn_allocate(allocator, rig_count, sizeof *rigs);
    if (!rigs)
        return stn_out_of_memory();
    stance_result result = read_saved_groups(stage, reader, world, version, rigs, rig_count);
    stn_release(allocator, rigs);
    if (reader->failed)
        return stn_refuse(STANCE_BAD_FILE, "the save is damaged near byte %zu", reader->at);
    if (!result.ok && result.status != STANCE_OUT_OF_MEMORY)
        return stn_refuse(result.status == STANCE_BAD_FILE ? STANCE_BAD_FILE : STANCE_MISMATCH,
                          "the save cannot be loaded: %s", stance_last_error());
    STN_TRY(result);
    for (uint32_t i = 0; i < stage->group_count; i++)
        if (stage->groups[i]->enlisted && !stage->groups[i]->staged)
            STN_TRY(stn_group_open_staged(stage->groups[i], stage->groups[i]->chart));
    for (uint32_t i = 0; i < stage->group_count; i++)
        stage->groups[i]->changing = stage->groups[i]->staged != NULL;
    return stn_commit_prepare(stage);
}

stance_result stance_stage_load(stance_stage *stage, const void *bytes, size_t size) {
    STN_TRY(stn_stage_check_idle(stage, "load"));
    if (!bytes && size > 0)
        return stn_stage_missing(stage, "the save");
    stance_attachment attachment;
    stn_reader body;
    uint32_t version;
    STN_TRY(stn_open_save(bytes, size, &attachment, &body, &version));
    stn_world world = {0};
    stance_result result = read_save(stage, version, &body, &world);
    if (result.ok) {
        stn_world old = stage->world;
        stage->world = world;
        world = old;
        stn_commit_apply(stage);
        stn_clear_error();
        stn_commit_announce(stage, STN_MATCH_BY_NAME);
        stn_hooks_jumped(&stage->hooks);
    } else {
        stn_commit_abandon(stage);
    }
    stn_world_release(&world, stn_stage_allocator(stage));
    return result;
}

stance_result stance_stage_load_file(stance_stage *stage, const char *path) {
    STN_TRY(stn_stage_check_idle(stage, "load"));
    if (!path)
        return stn_stage_missing(stage, "the path");
    char *bytes;
    size_t size;
    STN_TRY(stn_file_read(stn_stage_allocator(stage), path, STANCE_MAX_SAVE, &bytes, &size));
    stance_result result = stance_stage_load(stage, bytes, size);
    if (!result.ok)
        stn_set_error("%s: %s", path, stance_last_error());
    stn_release(stn_stage_allocator(stage), bytes);
    return result;
}
