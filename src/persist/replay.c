/* Plays a recording back, and compares each tick with what it says. */
#include "persist/format.h"
#include "persist/hash.h"
#include "persist/ledger.h"
#include "persist/load.h"
#include "persist/record.h"
#include "stage/tick/command_table.h"
#include "stage/tick/spawn.h"
#include "stage/tick/tick.h"
#include "stage/world/fields.h"

typedef struct {
    stn_chunk_kind kind;
    stn_reader body;
    bool sound; /* its checksum matches */
} replay_chunk;

/* A snapshot that the recording marks. It is kept only while a later chunk rewinds to it. */
typedef struct {
    uint32_t rewinds;
    void *snapshot;
    size_t size;
} replay_mark;

typedef struct {
    stance_stage *stage;
    replay_mark *marks;
    uint32_t mark_count, mark_capacity, marks_passed;
    stance_replay_outcome outcome;
    stn_ledger ledger;
    stn_reader mail;
    bool altered; /* this tick's calls are not the ones that were recorded */
    bool ended;
} replay_run;

/* False when the recording stops before the chunk does. */
static bool next_chunk(stn_reader *reader, replay_chunk *chunk) {
    size_t start = reader->at;
    chunk->body = stn_read_sized(reader);
    size_t covered = reader->at - start;
    uint64_t checksum = stn_read_u64(reader);
    if (reader->failed)
        return false;
    chunk->kind = (stn_chunk_kind)stn_read_up_to(&chunk->body, STN_CHUNK_KINDS - 1);
    chunk->sound =
        !chunk->body.failed && checksum == stn_hash_bytes(0, reader->bytes + start, covered);
    return true;
}

static stance_result open_recording(stn_reader *reader, stn_reader *save, uint32_t *version) {
    replay_chunk chunk;
    STN_TRY(stn_read_preamble(reader, STN_RECORDING_MAGIC, "recording", version));
    if (!next_chunk(reader, &chunk))
        return stn_refuse(STANCE_BAD_FILE, "the recording is cut short before its first tick");
    if (!chunk.sound || chunk.kind != STN_CHUNK_SAVE)
        return stn_refuse(STANCE_BAD_FILE,
                          "the recording is damaged: the checksum of its start does not match");
    *save = (stn_reader){.bytes = chunk.body.bytes + chunk.body.at,
                         .size = chunk.body.size - chunk.body.at};
    return stn_ok();
}

stance_result stance_attachment_find(const void *bytes, size_t size,
                                     stance_attachment *attachment) {
    if (!attachment || (!bytes && size > 0))
        return stn_fault(NULL, STANCE_BAD_ARGUMENT, "the bytes or the attachment is null");
    stn_reader reader = {.bytes = bytes, .size = size}, save = reader, body;
    *attachment = (stance_attachment){0};
    bool is_save = size >= STN_MAGIC_SIZE && memcmp(bytes, STN_SAVE_MAGIC, STN_MAGIC_SIZE) == 0;
    if (!is_save &&
        (size < STN_MAGIC_SIZE || memcmp(bytes, STN_RECORDING_MAGIC, STN_MAGIC_SIZE) != 0))
        return stn_refuse(STANCE_BAD_FILE, "this is not a Stance save or recording");
    uint32_t version;
    if (!is_save)
        STN_TRY(open_recording(&reader, &save, &version));
    return stn_open_save(save.bytes, save.size, attachment, &body, &version);
}

static stance_result recording_is_damaged(const replay_run *run) {
    return stn_refuse(STANCE_BAD_FILE, "the recording is damaged at tick %llu",
                      (unsigned long long)run->stage->world.ticks);
}

/* A call that is refused here was refused then too, or else it shows in the tick's hashes. */
static stance_result replay_commands(replay_run *run, stn_reader *commands) {
    while (stn_reader_has_more(commands)) {
        stn_command command;
        stn_command_room room;
        stance_result result = stn_command_read(run->stage, commands, false, &command, &room);
        if (result.status == STANCE_BAD_FILE || command.kind == STN_COMMAND_USER)
            return recording_is_damaged(run);
        if (!result.ok && command.kind == STN_COMMAND_SPAWN)
            return stn_refuse(result.status, "the recording cannot be played: %s",
                              stance_last_error());
        if (result.ok)
            result = command.kind == STN_COMMAND_SPAWN
                         ? stn_stage_spawn_command(run->stage, &command)
                         : stn_stage_submit(run->stage, &command);
        if (result.status == STANCE_OUT_OF_MEMORY)
            return result;
    }
    return stn_ok();
}

typedef struct {
    uint32_t rank, row; /* the rank is 1 higher, and 0 after the last */
    stance_target target;
    uint32_t hash;
} recorded_hash;

static recorded_hash next_recorded_hash(stn_reader *reader) {
    recorded_hash next = {.rank = stn_read_up_to(reader, STANCE_MAX_CHARTS)};
    if (next.rank) {
        next.row = stn_read_up_to(reader, STANCE_MAX_TARGETS);
        next.target = (stance_target)stn_read_up_to(reader, INT32_MAX);
        next.hash = stn_read_u32(reader);
    }
    return next;
}

static stance_result report_difference(replay_run *run, stance_target target) {
    const char *name = stance_target_name(run->stage, target);
    run->outcome.differs = true;
    run->outcome.tick = run->stage->world.ticks - 1;
    run->outcome.target = target;
    stn_set_error("tick %llu differs from the recording", (unsigned long long)run->outcome.tick);
    if (*name)
        stn_append_error(", first in %s", name);
    else if (target)
        stn_append_error(", first in target %ld", (long)target);
    if (run->altered)
        stn_append_error("; the calls recorded for it have been changed");
    else if (run->outcome.earlier_version)
        stn_append_error("; an earlier version of Stance made the recording, and a correction may "
                         "have changed its course (see \"Upgrading\" in the manual)");
    return stn_failure(STANCE_MISMATCH);
}

static stance_result compare_tick(replay_run *run, stn_reader *recorded) {
    stance_stage *stage = run->stage;
    uint64_t whole = stn_stage_hash_world(stage);
    recorded_hash next = next_recorded_hash(recorded);
    for (uint32_t rank = 0; rank < stage->world.order_count; rank++) {
        stn_target_ref ref = {stn_stage_group_at(stage, rank), 0};
        uint32_t *hashes = stn_ledger_open(&run->ledger, stage, rank);
        if (!hashes)
            return stn_out_of_memory();
        for (stn_hash_block block; ref.row < ref.group->store->count; ref.row++) {
            stance_target target = stn_group_target(ref.group, ref.row), then = 0;
            uint64_t hash = stn_next_target_hash(&block, ref);
            whole = stn_hash_mix(whole, hash);
            if (next.rank == rank + 1 && next.row == ref.row) {
                hashes[ref.row] = next.hash;
                then = next.target;
                next = next_recorded_hash(recorded);
            }
            if (hashes[ref.row] != (uint32_t)hash)
                return report_difference(run, target ? target : then);
        }
        if (next.rank == rank + 1)
            break;
    }
    if (next.rank || stn_read_u64(recorded) != whole)
        return report_difference(run, next.target);
    return stn_ok();
}

static stance_result replay_tick(replay_run *run, stn_reader *recorded) {
    STN_TRY(stn_stage_run_tick(run->stage, &run->mail));
    run->mail = (stn_reader){0};
    STN_TRY(compare_tick(run, recorded));
    if (run->altered)
        return recording_is_damaged(run);
    run->outcome.ticks++;
    return stn_ok();
}

/* Counts the rewinds to each mark. Damage is left for the replay to find in its place. */
static stance_result survey_marks(replay_run *run, stn_reader reader) {
    for (replay_chunk chunk; next_chunk(&reader, &chunk) && chunk.sound;) {
        if (chunk.kind == STN_CHUNK_MARK &&
            !stn_reserve(stn_stage_allocator(run->stage), &run->marks, &run->mark_capacity,
                         (size_t)++run->mark_count, sizeof *run->marks))
            return stn_out_of_memory();
        uint64_t mark = chunk.kind == STN_CHUNK_REWIND ? stn_read_uint(&chunk.body) : UINT64_MAX;
        if (mark < run->mark_count)
            run->marks[mark].rewinds++;
    }
    return stn_ok();
}

static stance_result replay_snapshot(replay_run *run) {
    uint32_t number = run->marks_passed++;
    if (number >= run->mark_count || run->marks[number].rewinds == 0)
        return stn_ok();
    replay_mark *mark = &run->marks[number];
    mark->size = stance_stage_snapshot_size(run->stage);
    mark->snapshot = stn_allocate(stn_stage_allocator(run->stage), mark->size, 1);
    return mark->snapshot ? stance_stage_snapshot(run->stage, mark->snapshot, mark->size)
                          : stn_out_of_memory();
}

static stance_result replay_rewind(replay_run *run, uint64_t number) {
    replay_mark *mark = number < run->mark_count ? &run->marks[number] : NULL;
    if (!mark || !mark->snapshot)
        return recording_is_damaged(run);
    STN_TRY(stance_stage_restore(run->stage, mark->snapshot, mark->size));
    if (--mark->rewinds == 0) {
        stn_release(stn_stage_allocator(run->stage), mark->snapshot);
        mark->snapshot = NULL;
    }
    return stn_ok();
}

static void release_replay(replay_run *run) {
    const stance_allocator *allocator = stn_stage_allocator(run->stage);
    for (uint32_t i = 0; i < run->mark_capacity; i++)
        stn_release(allocator, run->marks[i].snapshot);
    stn_release(allocator, run->marks);
    stn_ledger_release(&run->ledger, allocator);
}

/* Calls that fail their checksum are still tried, so as to name the target that they affect. */
static stance_result replay_chunk_body(replay_run *run, replay_chunk *chunk) {
    stn_reader *body = &chunk->body;
    if (!chunk->sound && (body->failed || chunk->kind != STN_CHUNK_COMMANDS))
        return recording_is_damaged(run);
    run->altered |= !chunk->sound;
    switch (chunk->kind) {
    case STN_CHUNK_SAVE:
        return stance_stage_load(run->stage, body->bytes + body->at, body->size - body->at);
    case STN_CHUNK_COMMANDS:
        return replay_commands(run, body);
    case STN_CHUNK_MAIL:
        run->mail = *body;
        return stn_ok();
    case STN_CHUNK_TICK:
        return replay_tick(run, body);
    case STN_CHUNK_MARK:
        return replay_snapshot(run);
    case STN_CHUNK_REWIND:
        return replay_rewind(run, stn_read_uint(body));
    default:
        run->ended = true;
        return stn_ok();
    }
}

static stance_result replay_recording(replay_run *run, const void *bytes, size_t size) {
    stn_reader reader = {.bytes = bytes, .size = size}, save;
    STN_TRY(stn_stage_check_idle(run->stage, "replay on"));
    if (!bytes && size > 0)
        return stn_stage_missing(run->stage, "the recording");
    if (stn_stage_is_recorded(run->stage))
        return stn_refuse(STANCE_IN_USE, "a stage cannot replay while it is being recorded");
    uint32_t version;
    STN_TRY(open_recording(&reader, &save, &version));
    run->outcome.earlier_version = version < STN_FORMAT_VERSION;
    STN_TRY(survey_marks(run, reader));
    STN_TRY(stance_stage_load(run->stage, save.bytes, save.size));
    for (replay_chunk chunk; !run->ended && next_chunk(&reader, &chunk);)
        STN_TRY(replay_chunk_body(run, &chunk));
    run->outcome.cut_short = !run->ended;
    return run->altered || (run->ended && reader.at != size) ? recording_is_damaged(run) : stn_ok();
}

stance_result stance_stage_replay(stance_stage *stage, const void *bytes, size_t size,
                                  stance_replay_outcome *outcome) {
    replay_run run = {.stage = stage};
    stance_result result = replay_recording(&run, bytes, size);
    if (stage)
        release_replay(&run);
    if (outcome)
        *outcome = run.outcome;
    return result;
}
