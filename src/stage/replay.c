/* Plays a recording back, and compares each tick with what it says. */
#include "stage/lasting.h"

typedef struct {
    stn_reel_kind kind;
    stn_reader body;
    bool sound; /* its checksum matches */
} replay_reel;

typedef struct {
    stance_stage *stage;
    stance_replay_outcome outcome;
    stn_ledger ledger;
    stn_reader mail;
    bool altered; /* this tick's calls are not the ones that were recorded */
    bool ended;
} replay_run;

/* False when the recording stops before the reel does. */
static bool next_reel(stn_reader *reader, replay_reel *reel) {
    size_t start = reader->at;
    reel->body = stn_read_sized(reader);
    size_t covered = reader->at - start;
    uint64_t checksum = stn_read_u64(reader);
    if (reader->failed)
        return false;
    reel->kind = (stn_reel_kind)stn_read_up_to(&reel->body, STN_REEL_END);
    reel->sound =
        !reel->body.failed && checksum == stn_hash_bytes(0, reader->bytes + start, covered);
    return true;
}

static stance_result open_recording(stn_reader *reader, stn_reader *save) {
    replay_reel reel;
    STN_TRY(stn_read_preamble(reader, STN_RECORDING_MAGIC, STN_RECORDING_VERSION, "recording"));
    if (!next_reel(reader, &reel))
        return stn_refuse(STANCE_BAD_FILE, "the recording is cut short before its first tick");
    if (!reel.sound || reel.kind != STN_REEL_SAVE)
        return stn_refuse(STANCE_BAD_FILE,
                          "the recording is damaged: the checksum of its start does not match");
    *save = (stn_reader){.bytes = reel.body.bytes + reel.body.at,
                         .size = reel.body.size - reel.body.at};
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
    if (!is_save)
        STN_TRY(open_recording(&reader, &save));
    return stn_open_save(save.bytes, save.size, attachment, &body);
}

static stance_result recording_is_damaged(const replay_run *run) {
    return stn_refuse(STANCE_BAD_FILE, "the recording is damaged at tick %llu",
                      (unsigned long long)run->stage->world.ticks);
}

/* A call that is refused here was refused then too, or else it shows in the tick's hashes. */
static stance_result replay_orders(replay_run *run, stn_reader *orders) {
    while (stn_reader_has_more(orders)) {
        stn_order order;
        stn_order_room room;
        stance_result result = stn_order_read(run->stage, orders, false, &order, &room);
        if (result.status == STANCE_BAD_FILE || order.kind == STN_ORDER_USER)
            return recording_is_damaged(run);
        if (!result.ok && order.kind == STN_ORDER_SPAWN)
            return stn_refuse(result.status, "the recording cannot be played: %s",
                              stance_last_error());
        if (result.ok)
            result = order.kind == STN_ORDER_SPAWN ? stn_stage_spawn_order(run->stage, &order)
                                                   : stn_stage_submit(run->stage, &order);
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
    return stn_failure(STANCE_MISMATCH);
}

static stance_result compare_tick(replay_run *run, stn_reader *recorded) {
    stance_stage *stage = run->stage;
    uint64_t whole = stn_stage_hash_world(stage);
    recorded_hash next = next_recorded_hash(recorded);
    for (uint32_t rank = 0; rank < stage->world.order_count; rank++) {
        stn_seat seat = {stn_stage_group_at(stage, rank), 0};
        uint32_t *hashes = stn_ledger_open(&run->ledger, stage, rank);
        if (!hashes)
            return stn_out_of_memory();
        for (; seat.row < seat.group->store->count; seat.row++) {
            stance_target target = stn_group_target(seat.group, seat.row), then = 0;
            uint64_t hash = target ? stn_seat_hash(seat) : 0;
            whole = stn_hash_mix(whole, hash);
            if (next.rank == rank + 1 && next.row == seat.row) {
                hashes[seat.row] = next.hash;
                then = next.target;
                next = next_recorded_hash(recorded);
            }
            if (hashes[seat.row] != (uint32_t)hash)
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

/* Calls that fail their checksum are still tried, so as to name the target that they affect. */
static stance_result replay_reel_body(replay_run *run, replay_reel *reel) {
    stn_reader *body = &reel->body;
    if (!reel->sound && (body->failed || reel->kind != STN_REEL_ORDERS))
        return recording_is_damaged(run);
    run->altered |= !reel->sound;
    switch (reel->kind) {
    case STN_REEL_SAVE:
        return stance_stage_load(run->stage, body->bytes + body->at, body->size - body->at);
    case STN_REEL_ORDERS:
        return replay_orders(run, body);
    case STN_REEL_MAIL:
        run->mail = *body;
        return stn_ok();
    case STN_REEL_TICK:
        return replay_tick(run, body);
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
    if (run->stage->recorder)
        return stn_refuse(STANCE_IN_USE, "a stage cannot replay while it is being recorded");
    STN_TRY(open_recording(&reader, &save));
    STN_TRY(stance_stage_load(run->stage, save.bytes, save.size));
    for (replay_reel reel; !run->ended && next_reel(&reader, &reel);)
        STN_TRY(replay_reel_body(run, &reel));
    run->outcome.cut_short = !run->ended;
    return run->altered || (run->ended && reader.at != size) ? recording_is_damaged(run) : stn_ok();
}

stance_result stance_stage_replay(stance_stage *stage, const void *bytes, size_t size,
                                  stance_replay_outcome *outcome) {
    replay_run run = {.stage = stage};
    stance_result result = replay_recording(&run, bytes, size);
    if (stage)
        stn_ledger_release(&run.ledger, stn_stage_allocator(stage));
    if (outcome)
        *outcome = run.outcome;
    return result;
}
