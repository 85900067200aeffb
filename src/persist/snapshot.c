/* Snapshots: the stage's arrays, copied as they are. No row is looked at, except in groups whose
 * targets have come or gone, or have animators. */
#include "persist/commit.h"
#include "persist/persist.h"
#include "stage/tick/groups.h"
#include "stage/world/columns.h"
#include "stage/world/handle_table.h"
#include "stage/world/rig_binding.h"

#define STAGE_SNAPSHOT_MAGIC 0x50414e534e5453U

enum { SNAPSHOT_ARRAYS = 8 };

typedef struct {
    uint64_t magic, size, ticks, seed;
    double rate;
    stn_actions held;
    uint32_t counts[SNAPSHOT_ARRAYS];
    uint32_t targets;
    int32_t last_id;
} stage_shot;

typedef struct {
    uint64_t handles;
    uint32_t rows, asks_held;
    uint32_t rig_bindings, unused;
    uint32_t sizes[STN_COLUMNS], has_columns;
    uint32_t marked[STN_MARKS];
} group_shot;

typedef struct {
    void *items;
    size_t count, size;
} shot_array;

enum {
    SHOT_HANDLE_TABLE,
    SHOT_ORDER,
    SHOT_ACTIONS,
    SHOT_TAGS,
    SHOT_OVERLAPS,
    SHOT_TOUCHES,
    SHOT_INPUTS,
    SHOT_SIGNALS
};

static void list_world_arrays(const stn_world *world, shot_array *arrays) {
    arrays[SHOT_HANDLE_TABLE] =
        (shot_array){world->handles.entries, (size_t)world->handles.mask + 1, sizeof(uint32_t)};
    arrays[SHOT_ORDER] = (shot_array){world->order, world->order_count, sizeof(uint32_t)};
    arrays[SHOT_ACTIONS] =
        (shot_array){world->actions.items, world->actions.count, sizeof(stn_label)};
    arrays[SHOT_TAGS] = (shot_array){world->tags.items, world->tags.count, sizeof(stn_label)};
    arrays[SHOT_OVERLAPS] =
        (shot_array){world->overlaps.items, world->overlaps.count, sizeof(stn_contact)};
    arrays[SHOT_TOUCHES] =
        (shot_array){world->touches.items, world->touches.count, sizeof(stn_contact)};
    arrays[SHOT_INPUTS] = (shot_array){world->inputs.bytes, world->inputs.size, 1};
    arrays[SHOT_SIGNALS] = (shot_array){world->signals.bytes, world->signals.size, 1};
}

static size_t mark_bytes(uint32_t rows) {
    return ((size_t)rows + 63) / 64 * sizeof(uint64_t);
}

/* With no buffer, it only counts. */
typedef struct {
    uint8_t *bytes;
    size_t size;
} shot_writer;

static void shot_put(shot_writer *writer, const void *from, size_t size) {
    if (writer->bytes && size > 0)
        memcpy(writer->bytes + writer->size, from, size);
    writer->size += size;
}

static void put_group(shot_writer *writer, const stn_group *group) {
    const stn_columns *parts = &group->parts;
    group_shot shot = {.handles = group->membership,
                       .rows = group->store->count,
                       .asks_held = group->asks_held,
                       .rig_bindings = group->rig_binding_capacity};
    memcpy(shot.sizes, parts->sizes, sizeof shot.sizes);
    memcpy(shot.marked, parts->marked, sizeof shot.marked);
    for (unsigned column = 0; column < STN_COLUMNS; column++)
        shot.has_columns |= parts->columns[column] ? 1U << column : 0;
    shot_put(writer, &shot, sizeof shot);
    for (uint32_t i = 0; i < shot.rig_bindings; i++) {
        const stn_anim_setup *setup = writer->bytes ? group->rig_bindings[i].setup : NULL;
        uint64_t rig = setup ? stn_rig_fingerprint(setup->rig) | 1 : 0;
        shot_put(writer, &rig, sizeof rig);
    }
    if (writer->bytes)
        stn_store_snapshot(group->store, writer->bytes + writer->size);
    writer->size += stn_store_snapshot_size(group->store);
    for (unsigned column = 0; column < STN_COLUMNS; column++)
        shot_put(writer, parts->columns[column],
                 parts->columns[column] ? (size_t)shot.rows * parts->sizes[column] : 0);
    for (unsigned mark = 0; mark < STN_MARKS; mark++)
        shot_put(writer, parts->marks[mark], mark_bytes(shot.rows));
    if (writer->bytes)
        stn_pool_snapshot(&parts->instances, writer->bytes + writer->size);
    writer->size += stn_pool_snapshot_size(&parts->instances);
}

static size_t put_stage(const stance_stage *stage, uint8_t *bytes) {
    const stn_world *world = &stage->world;
    stage_shot shot = {.magic = STAGE_SNAPSHOT_MAGIC,
                       .ticks = world->ticks,
                       .seed = world->seed,
                       .rate = world->rate,
                       .held = world->held,
                       .targets = world->handles.count,
                       .last_id = world->handles.last_id};
    shot_writer writer = {bytes, sizeof shot};
    shot_array arrays[SNAPSHOT_ARRAYS];
    list_world_arrays(world, arrays);
    for (size_t i = 0; i < SNAPSHOT_ARRAYS; i++) {
        shot.counts[i] = (uint32_t)arrays[i].count;
        shot_put(&writer, arrays[i].items, arrays[i].count * arrays[i].size);
    }
    for (uint32_t rank = 0; rank < world->order_count; rank++)
        put_group(&writer, stn_stage_group_at(stage, rank));
    shot.size = writer.size;
    if (bytes)
        memcpy(bytes, &shot, sizeof shot);
    return writer.size;
}

size_t stance_stage_snapshot_size(const stance_stage *stage) {
    return stn_stage_given(stage) ? put_stage(stage, NULL) : 0;
}

stance_result stance_stage_snapshot(const stance_stage *stage, void *buffer, size_t capacity) {
    STN_TRY(stn_stage_check_idle(stage, "take a snapshot of"));
    size_t size = put_stage(stage, NULL);
    if (size > capacity)
        return stn_refuse(STANCE_TOO_LARGE, "the snapshot needs %zu bytes, and the buffer has %zu",
                          size, capacity);
    if (!buffer)
        return stn_stage_missing(stage, "the buffer");
    STN_TRY(stn_stage_check_payloads(stage));
    put_stage(stage, buffer);
    return stn_ok();
}

static void shot_take(stn_reader *reader, void *to, size_t size) {
    const void *from = stn_read_bytes(reader, size);
    if (from && size > 0)
        memcpy(to, from, size);
}

static stance_result snapshot_is_foreign(void) {
    return stn_refuse(STANCE_MISMATCH,
                      "the snapshot is of other charts or rigs, or of these before they changed");
}

static stance_result snapshot_is_short(void) {
    return stn_refuse(STANCE_BAD_FILE, "the snapshot is cut short");
}

static stance_result prepare_shot_rig_bindings(stn_group *group, stn_reader *reader,
                                               uint32_t rig_bindings) {
    for (uint32_t rig_binding = 1; rig_binding <= rig_bindings && !reader->failed; rig_binding++) {
        uint64_t fingerprint = 0;
        shot_take(reader, &fingerprint, sizeof fingerprint);
        const stance_rig *rig = stn_group_rig(group, rig_binding);
        if (fingerprint && (!rig || (stn_rig_fingerprint(rig) | 1) != fingerprint))
            return snapshot_is_foreign();
        if (fingerprint)
            STN_TRY(stn_group_prepare_rig_binding(group, rig_binding));
    }
    return reader->failed ? snapshot_is_short() : stn_ok();
}

static stance_result prepare_shot_group(stn_group *group, stn_reader *reader) {
    group_shot shot = {0};
    shot_take(reader, &shot, sizeof shot);
    if (!reader->failed && memcmp(shot.sizes, group->parts.sizes, sizeof shot.sizes) != 0)
        return snapshot_is_foreign();
    STN_TRY(prepare_shot_rig_bindings(group, reader, shot.rig_bindings));
    size_t size;
    STN_TRY(stn_store_prepare(group->store, reader->bytes + reader->at, reader->size - reader->at,
                              &size));
    stn_read_bytes(reader, size + STN_MARKS * mark_bytes(shot.rows));
    if (!reader->failed && !stn_group_reserve(group, shot.rows))
        return stn_out_of_memory();
    for (stn_column column = 0; column < STN_COLUMNS; column++)
        if ((shot.has_columns >> column & 1) &&
            stn_read_bytes(reader, (size_t)shot.rows * shot.sizes[column]) &&
            !stn_group_add_column(group, column))
            return stn_out_of_memory();
    if (reader->failed)
        return snapshot_is_short();
    const uint8_t *end =
        stn_pool_prepare(&group->parts.instances, stn_stage_allocator(group->stage),
                         reader->bytes + reader->at, reader->bytes + reader->size);
    if (!end)
        return stn_out_of_memory();
    reader->at = (size_t)(end - reader->bytes);
    group->changing = shot.handles != group->membership;
    return stn_ok();
}

static bool reserve_list(stn_writer *list, size_t size) {
    if (size > list->capacity &&
        !stn_resize(list->allocator, &list->bytes, list->size, 2 * size, 1))
        return false;
    list->capacity = size > list->capacity ? 2 * size : list->capacity;
    return true;
}

static bool reserve_world(stn_world *world, const stance_allocator *allocator,
                          const uint32_t *counts) {
    return stn_handle_table_reserve_table(&world->handles, allocator, counts[SHOT_HANDLE_TABLE]) &&
           stn_reserve(allocator, &world->order, &world->order_capacity, counts[SHOT_ORDER],
                       sizeof(uint32_t)) &&
           stn_reserve(allocator, &world->actions.items, &world->actions.capacity,
                       counts[SHOT_ACTIONS], sizeof(stn_label)) &&
           stn_reserve(allocator, &world->tags.items, &world->tags.capacity, counts[SHOT_TAGS],
                       sizeof(stn_label)) &&
           stn_reserve(allocator, &world->overlaps.items, &world->overlaps.capacity,
                       counts[SHOT_OVERLAPS], sizeof(stn_contact)) &&
           stn_reserve(allocator, &world->touches.items, &world->touches.capacity,
                       counts[SHOT_TOUCHES], sizeof(stn_contact)) &&
           reserve_list(&world->inputs, counts[SHOT_INPUTS]) &&
           reserve_list(&world->signals, counts[SHOT_SIGNALS]);
}

/* A group that the snapshot lacks is replaced by an empty one. */
static stance_result prepare_restore(stance_stage *stage, const stage_shot *shot,
                                     stn_reader reader) {
    shot_array arrays[SNAPSHOT_ARRAYS];
    stn_reader command = reader;
    list_world_arrays(&stage->world, arrays);
    for (size_t i = 0; i < SNAPSHOT_ARRAYS; i++) {
        command = i == SHOT_ORDER ? reader : command;
        stn_read_bytes(&reader, shot->counts[i] * arrays[i].size);
    }
    if (reader.failed)
        return snapshot_is_short();
    bool present[STANCE_MAX_CHARTS] = {0};
    for (uint32_t rank = 0; rank < shot->counts[SHOT_ORDER]; rank++) {
        uint32_t index = 0;
        shot_take(&command, &index, sizeof index);
        if (index >= stage->group_count || present[index])
            return snapshot_is_foreign();
        present[index] = true;
        STN_TRY(prepare_shot_group(stage->groups[index], &reader));
    }
    for (uint32_t i = 0; i < stage->group_count; i++) {
        stn_group *group = stage->groups[i];
        if (present[i] || !group->enlisted)
            continue;
        group->changing = true;
        STN_TRY(stn_group_open_staged(group, group->chart));
    }
    if (!reserve_world(&stage->world, stn_stage_allocator(stage), shot->counts))
        return stn_out_of_memory();
    return stn_commit_prepare(stage);
}

/* Takes `size` bytes, and zeroes the rest of the `had` that were in use. */
static void shot_take_and_clear(stn_reader *reader, void *to, size_t size, size_t had) {
    shot_take(reader, to, size);
    if (had > size)
        memset((uint8_t *)to + size, 0, had - size);
}

static void restore_group(stn_group *group, stn_reader *reader) {
    stn_columns *parts = &group->parts;
    group_shot shot = {0};
    uint32_t had = group->store->count;
    size_t size = 0;
    shot_take(reader, &shot, sizeof shot);
    stn_read_bytes(reader, shot.rig_bindings * sizeof(uint64_t));
    (void)stn_store_prepare(group->store, reader->bytes + reader->at, reader->size - reader->at,
                            &size);
    stn_store_restore(group->store, stn_read_bytes(reader, size));
    for (unsigned column = 0; column < STN_COLUMNS; column++)
        if (parts->columns[column])
            shot_take_and_clear(
                reader, parts->columns[column],
                shot.has_columns >> column & 1 ? (size_t)shot.rows * parts->sizes[column] : 0,
                (size_t)had * parts->sizes[column]);
    for (unsigned mark = 0; mark < STN_MARKS; mark++)
        shot_take_and_clear(reader, parts->marks[mark], mark_bytes(shot.rows), mark_bytes(had));
    reader->at =
        (size_t)(stn_pool_restore(&parts->instances, reader->bytes + reader->at) - reader->bytes);
    memcpy(parts->marked, shot.marked, sizeof shot.marked);
    group->membership = shot.handles;
    group->asks_held |= shot.asks_held != 0;
    stn_group_point_animators(group);
}

static void restore_world(stn_world *world, const stage_shot *shot, stn_reader *reader) {
    shot_array arrays[SNAPSHOT_ARRAYS];
    list_world_arrays(world, arrays);
    for (size_t i = 0; i < SNAPSHOT_ARRAYS; i++)
        shot_take(reader, arrays[i].items, shot->counts[i] * arrays[i].size);
    world->ticks = shot->ticks;
    world->seed = shot->seed;
    world->rate = shot->rate;
    world->held = shot->held;
    world->handles.mask = shot->counts[SHOT_HANDLE_TABLE] - 1;
    world->handles.count = shot->targets;
    world->handles.last_id = shot->last_id;
    world->order_count = shot->counts[SHOT_ORDER];
    world->actions.count = shot->counts[SHOT_ACTIONS];
    world->tags.count = shot->counts[SHOT_TAGS];
    world->overlaps.count = shot->counts[SHOT_OVERLAPS];
    world->touches.count = shot->counts[SHOT_TOUCHES];
    world->inputs.size = shot->counts[SHOT_INPUTS];
    world->signals.size = shot->counts[SHOT_SIGNALS];
}

stance_result stance_stage_restore(stance_stage *stage, const void *buffer, size_t size) {
    STN_TRY(stn_stage_check_idle(stage, "restore"));
    if (!buffer)
        return stn_stage_missing(stage, "the snapshot");
    stn_reader reader = {.bytes = buffer, .size = size};
    stage_shot shot = {0};
    shot_take(&reader, &shot, sizeof shot);
    if (!reader.failed && shot.magic != STAGE_SNAPSHOT_MAGIC)
        return stn_refuse(STANCE_BAD_FILE, "this is not a snapshot of a stage");
    if (reader.failed || shot.size > size)
        return snapshot_is_short();
    stance_result result = prepare_restore(stage, &shot, reader);
    if (!result.ok) {
        stn_commit_abandon(stage);
        return result;
    }
    restore_world(&stage->world, &shot, &reader);
    for (uint32_t rank = 0; rank < stage->world.order_count; rank++)
        restore_group(stn_stage_group_at(stage, rank), &reader);
    stn_commit_apply(stage);
    stn_commit_announce(stage);
    return result;
}
