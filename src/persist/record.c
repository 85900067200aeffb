/* Recording. What the game writes through pointers is found by comparing with a copy. */
#include "persist/record.h"

#include "persist/format.h"
#include "persist/save.h"
#include "stage/tick/command_table.h"
#include "stage/world/fields.h"

typedef struct {
    stn_value *values; /* a column of `rows` for each variable */
    uint8_t *data;
    uint32_t value_capacity, data_capacity, rows;
} group_shadow;

typedef struct {
    stance_stage *stage;
    stn_hook hook;
    stance_sink sink;
    stn_writer out;
    size_t chunk_at; /* where the open chunk starts */
    stn_chunk_kind chunk_kind;
    bool chunk_is_open;
    stance_status failure;
    stn_ledger ledger;
    group_shadow *shadows; /* by a group's index */
    uint32_t shadow_capacity;
} stn_recorder;

uint32_t *stn_ledger_open(stn_ledger *ledger, const stance_stage *stage, uint32_t rank) {
    const stance_allocator *allocator = stn_stage_allocator(stage);
    if (!stn_reserve(allocator, &ledger->pages, &ledger->capacity, (size_t)rank + 1,
                     sizeof *ledger->pages))
        return NULL;
    stn_ledger_page *page = &ledger->pages[rank];
    size_t rows = (size_t)stn_stage_group_at(stage, rank)->store->count + 1;
    return stn_reserve(allocator, &page->hashes, &page->capacity, rows, sizeof *page->hashes)
               ? page->hashes
               : NULL;
}

void stn_ledger_release(stn_ledger *ledger, const stance_allocator *allocator) {
    for (uint32_t i = 0; i < ledger->capacity; i++)
        stn_release(allocator, ledger->pages[i].hashes);
    stn_release(allocator, ledger->pages);
}

static void fail_recording(stn_recorder *recorder, stance_status status) {
    if (!recorder->failure)
        recorder->failure = status;
}

static void close_chunk(stn_recorder *recorder) {
    stn_writer *out = &recorder->out;
    if (!recorder->chunk_is_open)
        return;
    recorder->chunk_is_open = false;
    stn_patch_size(out, recorder->chunk_at);
    if (!out->failed)
        stn_write_u64(out, stn_hash_bytes(0, out->bytes + recorder->chunk_at,
                                          out->size - recorder->chunk_at));
}

/* False once the recording has had to end. */
static bool open_chunk(stn_recorder *recorder, stn_chunk_kind kind) {
    if (!recorder->failure && !(recorder->chunk_is_open && recorder->chunk_kind == kind)) {
        close_chunk(recorder);
        recorder->chunk_is_open = true;
        recorder->chunk_kind = kind;
        recorder->chunk_at = recorder->out.size;
        stn_write_u32(&recorder->out, 0);
        stn_write_uint(&recorder->out, kind);
    }
    if (recorder->out.failed)
        fail_recording(recorder, STANCE_OUT_OF_MEMORY);
    return !recorder->failure;
}

static void flush_chunks(stn_recorder *recorder) {
    close_chunk(recorder);
    if (recorder->out.failed)
        fail_recording(recorder, STANCE_OUT_OF_MEMORY);
    if (!recorder->failure &&
        !recorder->sink.write(recorder->out.bytes, recorder->out.size, recorder->sink.data))
        fail_recording(recorder, STANCE_IO_ERROR);
    recorder->out.size = 0;
}

static void write_recorded_command(stn_recorder *recorder, const stn_command *command) {
    stance_stage *stage = recorder->stage;
    if (open_chunk(recorder, stage->mail_depth ? STN_CHUNK_MAIL : STN_CHUNK_COMMANDS) &&
        !stn_command_write(stage, command, false, &recorder->out))
        fail_recording(recorder, STANCE_OUT_OF_MEMORY);
}

static void take_shadow(void *hook_data, stn_group *group) {
    stn_recorder *recorder = hook_data;
    const stance_allocator *allocator = stn_stage_allocator(group->stage);
    size_t rows = group->store->count, variables = group->chart->variable_count;
    size_t data = rows * group->parts.sizes[STN_COLUMN_DATA];
    group_shadow *shadow = stn_reserve(allocator, &recorder->shadows, &recorder->shadow_capacity,
                                       (size_t)group->index + 1, sizeof *shadow)
                               ? &recorder->shadows[group->index]
                               : NULL;
    if (!shadow ||
        !stn_reserve(allocator, &shadow->values, &shadow->value_capacity, rows * variables,
                     sizeof(stn_value)) ||
        !stn_reserve(allocator, &shadow->data, &shadow->data_capacity, data, 1)) {
        fail_recording(recorder, STANCE_OUT_OF_MEMORY);
        return;
    }
    shadow->rows = (uint32_t)rows;
    for (uint32_t i = 0; rows > 0 && i < variables; i++)
        memcpy(shadow->values + i * rows, stn_store_column(group->store, i + 1),
               rows * sizeof(stn_value));
    if (data > 0)
        memcpy(shadow->data, group->parts.columns[STN_COLUMN_DATA], data);
}

static void take_shadows(stn_recorder *recorder) {
    stance_stage *stage = recorder->stage;
    for (uint32_t i = 0; !recorder->failure && i < stage->group_count; i++)
        if (stage->groups[i]->lent)
            take_shadow(recorder, stage->groups[i]);
}

static void record_raw_writes(stn_recorder *recorder, stn_group *group,
                              const group_shadow *shadow) {
    for (stance_variable_id variable = 1;
         shadow->rows > 0 && variable <= group->chart->variable_count; variable++) {
        const stn_value *now = stn_store_column(group->store, variable),
                        *then = shadow->values + (size_t)(variable - 1) * shadow->rows;
        for (uint32_t row = 0; row < shadow->rows; row++) {
            if (now[row].integer == then[row].integer || !stn_group_target(group, row))
                continue;
            stn_call set = {.kind = STN_CALL_SET,
                            .variable = variable,
                            .number = stn_store_get(group->store, row, variable)};
            write_recorded_command(recorder, &(stn_command){.kind = STN_COMMAND_CALL,
                                                            .target = stn_group_target(group, row),
                                                            .call = &set});
        }
    }
    uint32_t size = group->parts.sizes[STN_COLUMN_DATA];
    for (uint32_t row = 0; size > 0 && row < shadow->rows; row++) {
        stance_spawn with = {.data = group->parts.columns[STN_COLUMN_DATA] + (size_t)row * size};
        if (stn_group_target(group, row) &&
            memcmp(with.data, shadow->data + (size_t)row * size, size) != 0)
            write_recorded_command(recorder, &(stn_command){.kind = STN_COMMAND_DATA,
                                                            .target = stn_group_target(group, row),
                                                            .number = size,
                                                            .spawn = &with});
    }
}

static void record_all_raw_writes(void *data) {
    stn_recorder *recorder = data;
    stance_stage *stage = recorder->stage;
    for (uint32_t i = 0; !recorder->failure && i < stage->group_count; i++)
        if (stage->groups[i]->lent)
            record_raw_writes(recorder, stage->groups[i], &recorder->shadows[i]);
}

static bool command_sets_variable(const stn_command *command) {
    return command->kind == STN_COMMAND_CALL && command->call->kind == STN_CALL_SET;
}

/* These neither read variables nor run the game's code, so the comparing can wait. */
static bool command_is_inert(const stn_command *command) {
    return command_sets_variable(command) || command->kind == STN_COMMAND_INPUT ||
           command->kind >= STN_COMMAND_POSITION;
}

static void record_command(void *data, const stn_command *command) {
    stn_recorder *recorder = data;
    stance_stage *stage = recorder->stage;
    if (!stage->mail_depth && !command_is_inert(command))
        record_all_raw_writes(recorder);
    write_recorded_command(recorder, command);
}

static void record_command_end(void *data, const stn_command *command, stance_status status) {
    stn_recorder *recorder = data;
    stance_stage *stage = recorder->stage;
    /* A replay would have the memory, and so would go another way from here. */
    if (status == STANCE_OUT_OF_MEMORY)
        fail_recording(recorder, status);
    stn_target_ref ref = stn_stage_lookup(stage, command->target);
    if (!command_is_inert(command)) {
        take_shadows(recorder);
    } else if (command_sets_variable(command) && ref.group && ref.group->lent &&
               !recorder->failure) {
        const group_shadow *shadow = &recorder->shadows[ref.group->index];
        stance_variable_id variable = command->call->variable;
        shadow->values[(size_t)(variable - 1) * shadow->rows + ref.row] =
            stn_store_column(ref.group->store, variable)[ref.row];
    }
}

static void record_tick(void *data) {
    stn_recorder *recorder = data;
    stance_stage *stage = recorder->stage;
    if (!open_chunk(recorder, STN_CHUNK_TICK))
        return;
    uint64_t whole = stn_stage_hash_world(stage);
    for (uint32_t rank = 0; rank < stage->world.order_count; rank++) {
        stn_target_ref ref = {stn_stage_group_at(stage, rank), 0};
        uint32_t *hashes = stn_ledger_open(&recorder->ledger, stage, rank);
        recorder->out.failed |= !hashes;
        for (; hashes && ref.row < ref.group->store->count; ref.row++) {
            stance_target target = stn_group_target(ref.group, ref.row);
            uint64_t hash = target ? stn_target_hash(ref) : 0;
            whole = stn_hash_mix(whole, hash);
            if (hashes[ref.row] == (uint32_t)hash)
                continue;
            hashes[ref.row] = (uint32_t)hash;
            stn_write_uint(&recorder->out, rank + 1);
            stn_write_uint(&recorder->out, ref.row);
            stn_write_uint(&recorder->out, (uint32_t)target);
            stn_write_u32(&recorder->out, (uint32_t)hash);
        }
    }
    stn_write_uint(&recorder->out, 0);
    stn_write_u64(&recorder->out, whole);
    flush_chunks(recorder);
    take_shadows(recorder);
}

static void record_save(stn_recorder *recorder, const stance_attachment *attachment) {
    stance_stage *stage = recorder->stage;
    if (open_chunk(recorder, STN_CHUNK_SAVE))
        fail_recording(recorder, stn_stage_write_save(stage, attachment, &recorder->out).status);
    take_shadows(recorder);
    flush_chunks(recorder);
}

static void record_jump(void *data) {
    record_save(data, NULL);
}

static stance_result end_recording(stn_recorder *recorder) {
    stance_stage *stage = recorder->stage;
    stn_hooks_detach(&stage->hooks, &recorder->hook);
    const stance_allocator *allocator = stn_stage_allocator(stage);
    stance_status failure = recorder->failure;
    for (uint32_t i = 0; i < recorder->shadow_capacity; i++) {
        stn_release(allocator, recorder->shadows[i].values);
        stn_release(allocator, recorder->shadows[i].data);
    }
    stn_release(allocator, recorder->shadows);
    stn_ledger_release(&recorder->ledger, allocator);
    stn_writer_release(&recorder->out);
    stn_release(allocator, recorder);
    if (failure == STANCE_IO_ERROR)
        return stn_refuse(failure, "the recording could not be written");
    return failure == STANCE_OUT_OF_MEMORY ? stn_out_of_memory()
           : failure                       ? stn_failure(failure)
                                           : stn_ok();
}

static stance_result finish_recording(stn_recorder *recorder) {
    record_all_raw_writes(recorder);
    open_chunk(recorder, STN_CHUNK_END);
    flush_chunks(recorder);
    return end_recording(recorder);
}

static void close_recording_with_stage(void *data) {
    (void)finish_recording(data);
}

static const stn_hook_calls recorder_hook_calls = {.tick_starts = record_all_raw_writes,
                                                   .tick_ended = record_tick,
                                                   .command_starts = record_command,
                                                   .command_ended = record_command_end,
                                                   .lending = take_shadow,
                                                   .jumped = record_jump,
                                                   .closing = close_recording_with_stage};

bool stn_stage_is_recorded(const stance_stage *stage) {
    return stn_hooks_find(&stage->hooks, &recorder_hook_calls) != NULL;
}

stance_result stance_stage_start_recording(stance_stage *stage, stance_sink sink,
                                           const stance_attachment *attachment) {
    STN_TRY(stn_stage_check_idle(stage, "record"));
    if (!sink.write)
        return stn_stage_missing(stage, "the sink's function");
    if (stn_stage_is_recorded(stage))
        return stn_refuse(STANCE_IN_USE, "the stage is already being recorded");
    stn_recorder *recorder = stn_allocate(stn_stage_allocator(stage), 1, sizeof *recorder);
    if (!recorder)
        return stn_out_of_memory();
    *recorder =
        (stn_recorder){.stage = stage, .sink = sink, .out.allocator = stn_stage_allocator(stage)};
    stn_hooks_attach(&stage->hooks, &recorder->hook, &recorder_hook_calls, recorder);
    stn_write_preamble(&recorder->out, STN_RECORDING_MAGIC);
    record_save(recorder, attachment);
    return recorder->failure ? end_recording(recorder) : stn_ok();
}

stance_result stance_stage_stop_recording(stance_stage *stage) {
    STN_TRY(stn_stage_check_idle(stage, "stop recording"));
    stn_recorder *recorder = stn_hooks_find(&stage->hooks, &recorder_hook_calls);
    return recorder ? finish_recording(recorder) : stn_ok();
}
