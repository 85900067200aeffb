/* The recorder follows a stage through its hooks. */
#include "persist/record.h"

#include "persist/chunks.h"
#include "persist/hash.h"
#include "persist/ledger.h"
#include "persist/save.h"
#include "persist/shadow.h"
#include "stage/tick/command_table.h"

/* A callback may read any target through a pointer that it has kept. So every shadow is compared
 * before each command, until this many bytes have been since the last tick. From there on, only
 * those of the targets that the command reaches. */
enum { MOST_BYTES_COMPARED = 1 << 16 };

typedef struct {
    stance_stage *stage;
    stn_hook hook;
    stn_chunk_writer chunks;
    stn_ledger ledger;
    stn_shadows shadows;
    /* The running command. It waits here, since writes that are found on its way came before it. */
    stn_writer command;
    bool in_command;
    uint64_t *marks; /* the key of each snapshot that has been marked */
    uint32_t mark_count, mark_capacity;
    bool jump_is_written;
    bool in_sink, is_stopped, failure_is_told;
} stn_recorder;

static stance_result outcome_of_recording(const stn_recorder *recorder) {
    stance_status failure = recorder->chunks.failure;
    if (failure == STANCE_IO_ERROR)
        return stn_refuse(failure, "the recording could not be written");
    if (failure == STANCE_OUT_OF_MEMORY)
        return stn_out_of_memory();
    return failure ? stn_failure(failure) : stn_ok();
}

static stance_result end_recording(stn_recorder *recorder) {
    const stance_allocator *allocator = stn_stage_allocator(recorder->stage);
    stance_result outcome = outcome_of_recording(recorder);
    stn_hooks_detach(&recorder->stage->hooks, &recorder->hook);
    stn_shadows_release(&recorder->shadows);
    stn_ledger_release(&recorder->ledger, allocator);
    stn_writer_release(&recorder->chunks.out);
    stn_writer_release(&recorder->command);
    stn_release(allocator, recorder->marks);
    stn_release(allocator, recorder);
    return outcome;
}

static void tell_of_failure(stn_recorder *recorder) {
    stance_status status = outcome_of_recording(recorder).status;
    recorder->failure_is_told = true;
    (void)stn_fault(&recorder->stage->faults, status, "on tick %llu the recording had to end: %s",
                    (unsigned long long)recorder->stage->world.ticks, stance_last_error());
}

/* Runs the game's code: the sink, if `flushes`, and the fault handler, if `tells`. */
static void call_out_of_recorder(stn_recorder *recorder, bool flushes, bool tells) {
    if (recorder->shadows.out_of_memory)
        stn_chunks_fail(&recorder->chunks, STANCE_OUT_OF_MEMORY);
    bool was_in_sink = stn_stage_enter_sink(recorder->stage);
    recorder->in_sink = true;
    if (flushes)
        stn_chunks_flush(&recorder->chunks);
    if (tells && recorder->chunks.failure && !recorder->failure_is_told)
        tell_of_failure(recorder);
    recorder->in_sink = false;
    stn_stage_leave_sink(recorder->stage, was_in_sink);
}

/* The last step of a hook, since the game's code may have stopped the recording. */
static void settle_recorder(stn_recorder *recorder, bool flushes) {
    call_out_of_recorder(recorder, flushes, true);
    if (recorder->is_stopped)
        (void)end_recording(recorder);
}

/* ---- Commands, and writes through pointers ---- */

static void write_found_command(void *data, const stn_command *command) {
    stn_recorder *recorder = data;
    stn_chunk_kind kind = recorder->stage->mail_depth ? STN_CHUNK_MAIL : STN_CHUNK_COMMANDS;
    if (stn_chunks_open(&recorder->chunks, kind) &&
        !stn_command_write(recorder->stage, command, false, &recorder->chunks.out))
        stn_chunks_fail(&recorder->chunks, STANCE_OUT_OF_MEMORY);
}

static bool command_may_run_callbacks(const stn_command *command) {
    bool sets_variable = command->kind == STN_COMMAND_CALL && command->call->kind == STN_CALL_SET;
    return !sets_variable && !stn_command_type_of(command)->is_inert;
}

static void record_command(void *data, const stn_command *command) {
    stn_recorder *recorder = data;
    if (recorder->stage->mail_depth) {
        write_found_command(recorder, command);
        return;
    }
    recorder->in_command = true;
    if (!stn_command_write(recorder->stage, command, false, &recorder->command))
        stn_chunks_fail(&recorder->chunks, STANCE_OUT_OF_MEMORY);
    if (command_may_run_callbacks(command) && recorder->shadows.spent < MOST_BYTES_COMPARED)
        stn_shadows_use_all(&recorder->shadows);
    if (command->kind == STN_COMMAND_CALL)
        stn_shadows_use(&recorder->shadows, command->call->other);
}

static void record_command_end(void *data, const stn_command *command, stance_status status) {
    (void)command;
    stn_recorder *recorder = data;
    /* A replay would have the memory, and so would go another way from here. */
    if (status == STANCE_OUT_OF_MEMORY)
        stn_chunks_fail(&recorder->chunks, status);
    if (stn_chunks_open(&recorder->chunks, STN_CHUNK_COMMANDS))
        stn_write_bytes(&recorder->chunks.out, recorder->command.bytes, recorder->command.size);
    recorder->command.size = 0;
    recorder->in_command = false;
    stn_shadows_end_use(&recorder->shadows);
    settle_recorder(recorder, false);
}

static void record_lending(void *data, stn_group *group) {
    stn_recorder *recorder = data;
    if (recorder->in_command)
        stn_shadows_use_all(&recorder->shadows);
    stn_shadows_take_group(&recorder->shadows, group);
}

static void record_reach(void *data, stance_target target) {
    stn_recorder *recorder = data;
    if (recorder->in_command && target == STANCE_EVERY_TARGET)
        stn_shadows_use_all(&recorder->shadows);
    else if (recorder->in_command)
        stn_shadows_use(&recorder->shadows, target);
}

static void record_admission(void *data, stance_target target) {
    stn_recorder *recorder = data;
    stn_shadows_admit(&recorder->shadows, stn_stage_lookup(recorder->stage, target));
    record_reach(recorder, target);
}

/* ---- Ticks ---- */

static void record_raw_writes(void *data) {
    stn_recorder *recorder = data;
    stn_shadows_compare(&recorder->shadows);
}

static void write_changed_hashes(stn_recorder *recorder) {
    stance_stage *stage = recorder->stage;
    stn_writer *out = &recorder->chunks.out;
    uint64_t whole = stn_stage_hash_world(stage);
    for (uint32_t rank = 0; rank < stage->world.order_count; rank++) {
        stn_target_ref ref = {stn_stage_group_at(stage, rank), 0};
        uint32_t *hashes = stn_ledger_open(&recorder->ledger, stage, rank);
        out->failed |= !hashes;
        for (stn_hash_block block; hashes && ref.row < ref.group->store->count; ref.row++) {
            uint64_t hash = stn_next_target_hash(&block, ref);
            whole = stn_hash_mix(whole, hash);
            if (hashes[ref.row] == (uint32_t)hash)
                continue;
            hashes[ref.row] = (uint32_t)hash;
            stn_write_uint(out, rank + 1);
            stn_write_uint(out, ref.row);
            stn_write_uint(out, (uint32_t)stn_group_target(ref.group, ref.row));
            stn_write_u32(out, (uint32_t)hash);
        }
    }
    stn_write_uint(out, 0);
    stn_write_u64(out, whole);
}

static void record_tick(void *data) {
    stn_recorder *recorder = data;
    if (stn_chunks_open(&recorder->chunks, STN_CHUNK_TICK))
        write_changed_hashes(recorder);
    stn_shadows_take(&recorder->shadows);
    recorder->shadows.spent = 0;
    settle_recorder(recorder, true);
}

/* ---- Snapshots, restores and loads ---- */

static void write_save_chunk(stn_recorder *recorder, const stance_attachment *attachment) {
    stn_chunk_writer *chunks = &recorder->chunks;
    if (stn_chunks_open(chunks, STN_CHUNK_SAVE))
        stn_chunks_fail(chunks,
                        stn_stage_write_save(recorder->stage, attachment, &chunks->out).status);
}

static void write_mark_chunk(stn_recorder *recorder, uint64_t key) {
    if (!stn_chunks_open(&recorder->chunks, STN_CHUNK_MARK))
        return;
    if (stn_reserve(stn_stage_allocator(recorder->stage), &recorder->marks,
                    &recorder->mark_capacity, (size_t)recorder->mark_count + 1, sizeof key))
        recorder->marks[recorder->mark_count++] = key;
    else
        stn_chunks_fail(&recorder->chunks, STANCE_OUT_OF_MEMORY);
}

static void write_restore(stn_recorder *recorder, uint64_t key) {
    uint32_t after = recorder->mark_count;
    while (after > 0 && recorder->marks[after - 1] != key)
        after--;
    if (after == 0) {
        write_save_chunk(recorder, NULL);
        write_mark_chunk(recorder, key);
    } else if (stn_chunks_open(&recorder->chunks, STN_CHUNK_REWIND)) {
        stn_write_uint(&recorder->chunks.out, after - 1);
    }
}

/* A replay takes the same snapshots itself, so a restore need only say which one it was. */
static void record_copy(void *data, const void *snapshot, size_t size, bool restored) {
    stn_recorder *recorder = data;
    uint64_t key = stn_snapshot_key(snapshot, size);
    recorder->jump_is_written = restored;
    if (restored) {
        write_restore(recorder, key);
        return;
    }
    record_raw_writes(recorder);
    write_mark_chunk(recorder, key);
    settle_recorder(recorder, false);
}

static void record_jump(void *data) {
    stn_recorder *recorder = data;
    if (!recorder->jump_is_written)
        write_save_chunk(recorder, NULL);
    recorder->jump_is_written = false;
    stn_shadows_take(&recorder->shadows);
    settle_recorder(recorder, true);
}

/* ---- Starting and stopping ---- */

static stance_result finish_recording(stn_recorder *recorder, bool tells) {
    record_raw_writes(recorder);
    stn_chunks_open(&recorder->chunks, STN_CHUNK_END);
    call_out_of_recorder(recorder, true, tells);
    return end_recording(recorder);
}

static void close_recording_with_stage(void *data) {
    (void)finish_recording(data, true);
}

static const stn_hook_calls recorder_hook_calls = {.tick_starts = record_raw_writes,
                                                   .tick_ended = record_tick,
                                                   .command_starts = record_command,
                                                   .command_ended = record_command_end,
                                                   .lending = record_lending,
                                                   .reaching = record_reach,
                                                   .admitted = record_admission,
                                                   .copied = record_copy,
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
    const stance_allocator *allocator = stn_stage_allocator(stage);
    stn_recorder *recorder = stn_allocate(allocator, 1, sizeof *recorder);
    if (!recorder)
        return stn_out_of_memory();
    *recorder =
        (stn_recorder){.stage = stage,
                       .chunks = {.sink = sink, .out.allocator = allocator},
                       .shadows = {.stage = stage, .found = write_found_command, .data = recorder},
                       .command.allocator = allocator};
    stn_hooks_attach(&stage->hooks, &recorder->hook, &recorder_hook_calls, recorder);
    stn_write_preamble(&recorder->chunks.out, STN_RECORDING_MAGIC);
    write_save_chunk(recorder, attachment);
    stn_shadows_take(&recorder->shadows);
    call_out_of_recorder(recorder, true, false);
    return recorder->chunks.failure || recorder->is_stopped ? end_recording(recorder) : stn_ok();
}

stance_result stance_stage_stop_recording(stance_stage *stage) {
    stn_recorder *recorder = stage ? stn_hooks_find(&stage->hooks, &recorder_hook_calls) : NULL;
    /* The sink is not called again, since the game may close its file next. */
    if (recorder && recorder->in_sink) {
        recorder->is_stopped = true;
        return outcome_of_recording(recorder);
    }
    STN_TRY(stn_stage_check_idle(stage, "stop recording"));
    return recorder ? finish_recording(recorder, false) : stn_ok();
}
