#include "stage/tick/command.h"

static stance_result run_command_with(stn_command_fn *run, stance_stage *stage,
                                      const stn_command *command) {
    stn_target_ref ref = stn_stage_lookup(stage, command->target);
    if (!ref.group && stn_command_type_of(command)->addressee == STN_FOR_ONE)
        return stn_stage_stale(command->target);
    if (stage->hooks.hear_commands && ref.group)
        stn_hooks_reaching(&stage->hooks, command->target);
    bool turns_itself = command->kind == STN_COMMAND_YAW && ref.group &&
                        stn_store_is_busy(ref.group->store, ref.row);
    if (command->kind != STN_COMMAND_CALL && !turns_itself)
        stn_stage_note_change(stage);
    stance_result result = run(stage, ref, command);
    /* A removal runs exits, which may look at the stage before the target has gone. */
    stage->sight_is_fresh &= command->kind == STN_COMMAND_CALL;
    return result;
}

stance_result stn_stage_execute(stance_stage *stage, const stn_command *command) {
    return run_command_with(stn_command_type_of(command)->run, stage, command);
}

/* Nobody is there to be told of a refusal, so those that mean a loss are reported as faults. */
static void report_lost_command(stance_stage *stage, const stn_command *command,
                                stance_status status) {
    static const stance_status losses[] = {
        STANCE_FULL,         STANCE_TOO_LARGE,    STANCE_OUT_OF_MEMORY, STANCE_UNKNOWN_STATE,
        STANCE_UNKNOWN_NAME, STANCE_UNKNOWN_CLIP, STANCE_BAD_FILE,      STANCE_MISMATCH};
    stn_target_ref ref = stn_stage_lookup(stage, command->target);
    for (size_t i = 0; i < STN_COUNT(losses); i++) {
        if (status != losses[i])
            continue;
        if (ref.group)
            (void)stn_machine_report(stn_target_machine(ref), status);
        else
            stn_report_fault(&stage->faults, status);
    }
}

static stance_result resume_command(stance_stage *stage, const stn_command *command) {
    stn_command_fn *resume = stn_command_type_of(command)->resume;
    if (!resume)
        return stn_refuse(STANCE_BAD_FILE, "a call that waited for this tick is damaged");
    return run_command_with(resume, stage, command);
}

void stn_swap_lists(stn_writer *a, stn_writer *b) {
    stn_writer kept = *a;
    *a = *b;
    *b = kept;
}

enum { COMMANDS_FETCHED = 16 };

/* The targets of a list lie anywhere in memory, so those of several commands are fetched together.
 */
static void fetch_addressees(const stance_stage *stage, stn_reader *list) {
    const stn_handle_table *handles = &stage->world.handles;
    stn_target_ref refs[COMMANDS_FETCHED];
    size_t count = 0;
    for (size_t i = 0; i < COMMANDS_FETCHED && stn_reader_has_more(list); i++) {
        uint32_t entry = handles->entries[(uint32_t)stn_command_pass_over(list) & handles->mask];
        if (entry == 0 || (entry & STN_ROW_AWAITED) == STN_ROW_AWAITED)
            continue;
        stn_target_ref ref = refs[count++] =
            (stn_target_ref){stage->groups[(entry >> STN_ROW_BITS) - 1], entry & STN_ROW_AWAITED};
        STN_PREFETCH(stn_store_row(ref.group->store, ref.row));
        STN_PREFETCH(stn_target_column(ref, STN_COLUMN_INSTANCES));
        STN_PREFETCH(stn_target_column(ref, STN_COLUMN_VISIT));
    }
    for (size_t i = 0; i < count; i++) {
        const stn_store *store = refs[i].group->store;
        STN_PREFETCH(stn_entry_at(store, stn_store_row(store, refs[i].row)->entries));
    }
}

void stn_stage_execute_list(stance_stage *stage, stn_writer *list, stn_writer *taken) {
    bool within_tick = list == &stage->later;
    stn_reader reader = {.bytes = taken->bytes, .size = taken->size};
    stn_reader ahead = reader;
    for (size_t done = 0; stn_reader_has_more(&reader); done++) {
        if (done % COMMANDS_FETCHED == 0)
            fetch_addressees(stage, &ahead);
        stn_command command;
        stn_command_room room;
        stance_result result = stn_command_read(stage, &reader, within_tick, &command, &room);
        if (result.ok)
            result =
                within_tick ? stn_stage_execute(stage, &command) : resume_command(stage, &command);
        if (stn_call_was_refused(result))
            report_lost_command(stage, &command, result.status);
    }
    taken->size = 0;
    /* The list goes back to the larger buffer, so that only one of the two has to grow. */
    if (taken->capacity > list->capacity) {
        stn_write_bytes(taken, list->bytes, list->size);
        list->size = 0;
        stn_swap_lists(list, taken);
    }
}

void stn_stage_settle(stance_stage *stage) {
    while (stage->later.size > 0) {
        stn_swap_lists(&stage->later, &stage->spare_later);
        stn_stage_execute_list(stage, &stage->later, &stage->spare_later);
    }
}

/* Where a command from a callback waits, or NULL if it need not. */
static stn_writer *list_for_command(stance_stage *stage, const stn_command *command) {
    const stn_command_type *type = stn_command_type_of(command);
    stn_command_timing timing = type->timing_of ? type->timing_of(command) : type->timing;
    if (timing == STN_NEVER_WAITS)
        return NULL;
    if (timing == STN_WAITS_FOR_END)
        return &stage->later;
    stn_target_ref ref = stn_stage_lookup(stage, command->target);
    if (!ref.group)
        return stage->ticking && timing == STN_WAITS_FOR_TICK ? &stage->world.signals
                                                              : &stage->later;
    bool waits = stage->ticking && timing != STN_WAITS_FOR_SPAWN &&
                 !stn_store_is_busy(ref.group->store, ref.row);
    return waits ? &stage->world.signals : NULL;
}

/* Targets that each answer one call with several would otherwise use up all memory. */
static stance_result check_room_to_wait(const stance_stage *stage) {
    enum { SHARED_ROOM = 32 << 20, ROOM_PER_TARGET = 1024 };
    uint64_t room = SHARED_ROOM + (uint64_t)stage->world.handles.count * ROOM_PER_TARGET;
    if (stage->world.signals.size < room)
        return stn_ok();
    return stn_refuse(STANCE_FULL,
                      "the calls that wait for the next tick fill their %llu bytes; targets may be "
                      "answering each call with several",
                      (unsigned long long)room);
}

stance_result stn_stage_submit(stance_stage *stage, const stn_command *command) {
    STN_TRY(stn_stage_check_not_frozen(stage));
    if (!stn_command_is_for_all(command) && !stn_stage_group_of(stage, command->target))
        return stn_stage_stale(command->target);
    bool outside = stage->depth == 0;
    stn_writer *list = outside ? NULL : list_for_command(stage, command);
    if (list == &stage->world.signals)
        STN_TRY(check_room_to_wait(stage));
    if (list)
        return stn_command_write(stage, command, list == &stage->later, list)
                   ? stn_accept(STANCE_DEFERRED)
                   : stn_out_of_memory();
    if (stage->hooks.hear_commands && stage->depth == stage->mail_depth)
        stn_hooks_command_starts(&stage->hooks, command);
    stage->depth++;
    stance_result result = stn_stage_execute(stage, command);
    if (outside)
        stn_stage_settle(stage);
    stage->depth--;
    if (stage->hooks.hear_commands && outside)
        stn_hooks_command_ended(&stage->hooks, command, result.status);
    return result;
}
