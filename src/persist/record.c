/* Recording. What the game writes through pointers is found by comparing with a copy. */
#include "persist/record.h"

#include "persist/save.h"
#include "stage/tick/command_format.h"

typedef struct {
    stn_value *values; /* a column of `rows` for each variable */
    uint8_t *data;
    uint32_t value_capacity, data_capacity, rows;
} group_shadow;

typedef struct stn_recorder {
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

static void write_recorded_command(stance_stage *stage, const stn_command *command) {
    stn_recorder *recorder = stage->recorder;
    if (open_chunk(recorder, stage->mail_depth ? STN_CHUNK_MAIL : STN_CHUNK_COMMANDS) &&
        !stn_command_write(stage, command, false, &recorder->out))
        fail_recording(recorder, STANCE_OUT_OF_MEMORY);
}

static void rig_binding_shadow(stn_group *group) {
    stn_recorder *recorder = group->stage->recorder;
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

static void rig_binding_shadows(stance_stage *stage) {
    for (uint32_t i = 0; !stage->recorder->failure && i < stage->group_count; i++)
        if (stage->groups[i]->lent)
            rig_binding_shadow(stage->groups[i]);
}

void stn_group_lend(stn_group *group) {
    if (group->lent)
        return;
    if (group->stage->recorder)
        rig_binding_shadow(group);
    group->lent = true;
}

static void record_raw_writes(stn_group *group, const group_shadow *shadow) {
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
            write_recorded_command(group->stage,
                                   &(stn_command){.kind = STN_COMMAND_CALL,
                                                  .target = stn_group_target(group, row),
                                                  .call = &set});
        }
    }
    uint32_t size = group->parts.sizes[STN_COLUMN_DATA];
    for (uint32_t row = 0; size > 0 && row < shadow->rows; row++) {
        stance_spawn with = {.data = group->parts.columns[STN_COLUMN_DATA] + (size_t)row * size};
        if (stn_group_target(group, row) &&
            memcmp(with.data, shadow->data + (size_t)row * size, size) != 0)
            write_recorded_command(group->stage,
                                   &(stn_command){.kind = STN_COMMAND_DATA,
                                                  .target = stn_group_target(group, row),
                                                  .number = size,
                                                  .spawn = &with});
    }
}

void stn_record_tick_start(stance_stage *stage) {
    for (uint32_t i = 0; !stage->recorder->failure && i < stage->group_count; i++)
        if (stage->groups[i]->lent)
            record_raw_writes(stage->groups[i], &stage->recorder->shadows[i]);
}

static bool command_sets_variable(const stn_command *command) {
    return command->kind == STN_COMMAND_CALL && command->call->kind == STN_CALL_SET;
}

/* These neither read variables nor run the game's code, so the comparing can wait. */
static bool command_is_inert(const stn_command *command) {
    return command_sets_variable(command) || command->kind == STN_COMMAND_INPUT ||
           command->kind >= STN_COMMAND_POSITION;
}

void stn_record_command(stance_stage *stage, const stn_command *command) {
    if (!stage->mail_depth && !command_is_inert(command))
        stn_record_tick_start(stage);
    write_recorded_command(stage, command);
}

void stn_record_command_done(stance_stage *stage, const stn_command *command,
                             stance_status status) {
    /* A replay would have the memory, and so would go another way from here. */
    if (status == STANCE_OUT_OF_MEMORY)
        fail_recording(stage->recorder, status);
    stn_target_ref ref = stn_stage_lookup(stage, command->target);
    if (!command_is_inert(command)) {
        rig_binding_shadows(stage);
    } else if (command_sets_variable(command) && ref.group && ref.group->lent &&
               !stage->recorder->failure) {
        const group_shadow *shadow = &stage->recorder->shadows[ref.group->index];
        stance_variable_id variable = command->call->variable;
        shadow->values[(size_t)(variable - 1) * shadow->rows + ref.row] =
            stn_store_column(ref.group->store, variable)[ref.row];
    }
}

void stn_record_tick_end(stance_stage *stage) {
    stn_recorder *recorder = stage->recorder;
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
    rig_binding_shadows(stage);
}

static void record_save(stance_stage *stage, const stance_attachment *attachment) {
    stn_recorder *recorder = stage->recorder;
    if (open_chunk(recorder, STN_CHUNK_SAVE))
        fail_recording(recorder, stn_stage_write_save(stage, attachment, &recorder->out).status);
    rig_binding_shadows(stage);
    flush_chunks(recorder);
}

void stn_record_jump(stance_stage *stage) {
    record_save(stage, NULL);
}

static stance_result end_recording(stance_stage *stage) {
    stn_recorder *recorder = stage->recorder;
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
    stage->recorder = NULL;
    if (failure == STANCE_IO_ERROR)
        return stn_refuse(failure, "the recording could not be written");
    return failure == STANCE_OUT_OF_MEMORY ? stn_out_of_memory()
           : failure                       ? stn_failure(failure)
                                           : stn_ok();
}

stance_result stance_stage_start_recording(stance_stage *stage, stance_sink sink,
                                           const stance_attachment *attachment) {
    STN_TRY(stn_stage_check_idle(stage, "record"));
    if (!sink.write)
        return stn_stage_missing(stage, "the sink's function");
    if (stage->recorder)
        return stn_refuse(STANCE_IN_USE, "the stage is already being recorded");
    stage->recorder = stn_allocate(stn_stage_allocator(stage), 1, sizeof *stage->recorder);
    if (!stage->recorder)
        return stn_out_of_memory();
    *stage->recorder = (stn_recorder){.sink = sink, .out.allocator = stn_stage_allocator(stage)};
    stn_write_bytes(&stage->recorder->out, STN_RECORDING_MAGIC, STN_MAGIC_SIZE);
    stn_write_u32(&stage->recorder->out, STN_RECORDING_VERSION);
    record_save(stage, attachment);
    return stage->recorder->failure ? end_recording(stage) : stn_ok();
}

stance_result stance_stage_stop_recording(stance_stage *stage) {
    STN_TRY(stn_stage_check_idle(stage, "stop recording"));
    if (!stage->recorder)
        return stn_ok();
    stn_record_tick_start(stage);
    open_chunk(stage->recorder, STN_CHUNK_END);
    flush_chunks(stage->recorder);
    return end_recording(stage);
}
