/* The order of one tick. */
#include "stage/tick/tick.h"

#include "explain/invariants.h"
#include "machine/crowd/crowd.h"
#include "stage/cues/advance.h"
#include "stage/cues/instance.h"
#include "stage/sight/sight.h"
#include "stage/strikes/strikes.h"
#include "stage/tick/broadcast.h"
#include "stage/tick/host.h"
#include "stage/tick/input_queue.h"
#include "stage/tick/rigs.h"
#include "stage/world/columns.h"
#include "stage/world/contact.h"
#include "stage/world/reports.h"

static void take_mail(stance_stage *stage, stn_reader *recorded) {
    while (recorded && stn_reader_has_more(recorded)) {
        stn_command command;
        stn_command_room room;
        if (stn_command_read(stage, recorded, false, &command, &room).ok &&
            command.kind == STN_COMMAND_CALL)
            (void)stn_stage_execute(stage, &command);
    }
    stage->mail_depth = stage->depth;
    for (uint32_t rank = 0; !recorded && rank < stage->world.order_count; rank++)
        stn_store_deliver_mail(stn_stage_group_at(stage, rank)->store);
    stage->mail_depth = 0;
}

static void start_new_targets(stance_stage *stage) {
    bool any = false;
    for (uint32_t rank = 0; rank < stage->world.order_count; rank++) {
        stn_group *group = stn_stage_group_at(stage, rank);
        uint32_t end = group->parts.marked[STN_MARK_UNSTARTED] > 0 ? group->store->count : 0;
        any |= end > 0;
        STN_EACH_MARKED(row, group, STN_MARK_UNSTARTED, 0, end) {
            stn_target_start((stn_target_ref){group, row});
        }
    }
    if (any)
        stn_stage_look_at_places(stage);
}

static void post_what_waited(stance_stage *stage) {
    stn_world *world = &stage->world;
    /* The lists are taken first, so that what the first enters raise waits for the next tick. */
    stn_swap_lists(&world->inputs, &stage->spare_inputs);
    stn_stage_forget_waiting_input(stage);
    stn_swap_lists(&world->signals, &stage->spare_signals);
    start_new_targets(stage);
    stn_stage_execute_list(stage, &world->inputs, &stage->spare_inputs);
    stn_stage_begin_broadcasts(stage);
    stn_stage_execute_list(stage, &world->signals, &stage->spare_signals);
}

static void report_tick(stance_stage *stage, stance_report_kind kind) {
    if (stn_stage_is_observed(stage))
        stn_stage_report(stage, (stance_report){.kind = kind});
}

/* An observer that hears of a contact's end may remove another target in its turn. */
static void settle_and_prune(stance_stage *stage) {
    do {
        stn_stage_settle(stage);
        stn_stage_prune_contacts(stage);
    } while (stage->later.size > 0);
}

static void reverse_bytes(uint8_t *first, uint8_t *end) {
    while (end - first > 1) {
        uint8_t kept = *first;
        *first++ = *--end;
        *end = kept;
    }
}

/* A blow can land on the tick that its clip ends. Its event is put ahead of that `done`, so that
 * the state is still there to hear it. */
static void advance_and_strike(stance_stage *stage) {
    stn_writer *signals = &stage->world.signals;
    size_t before = signals->size;
    stn_stage_advance(stage);
    size_t between = signals->size;
    stn_stage_find_strikes(stage);
    if (between == before || between == signals->size)
        return;
    reverse_bytes(signals->bytes + before, signals->bytes + between);
    reverse_bytes(signals->bytes + between, signals->bytes + signals->size);
    reverse_bytes(signals->bytes + before, signals->bytes + signals->size);
}

static void check_target_invariants(stn_target_ref ref) {
    stance_machine *machine = stn_target_machine(ref);
    uint32_t count = ref.group->chart->invariant_count;
    uint32_t index = stn_next_broken_invariant(machine, 0);
    bool was_broken =
        stn_group_next_marked(ref.group, STN_MARK_BROKEN, ref.row, ref.row + 1) == ref.row;
    stn_target_mark(ref, STN_MARK_BROKEN, index < count);
    for (; !was_broken && index < count; index = stn_next_broken_invariant(machine, index + 1)) {
        stn_describe_broken_invariant(machine, index);
        (void)stn_machine_report(machine, STANCE_BROKEN_INVARIANT);
    }
}

static void check_stage_invariants(stance_stage *stage) {
    for (uint32_t rank = 0; !stage->desc.skip_invariants && rank < stage->world.order_count;
         rank++) {
        stn_target_ref ref = {stn_stage_group_at(stage, rank), 0};
        for (; ref.group->chart->invariant_count > 0 && ref.row < ref.group->store->count;
             ref.row++)
            if (stn_group_target(ref.group, ref.row))
                check_target_invariants(ref);
    }
}

stance_result stn_stage_run_tick(stance_stage *stage, stn_reader *mail) {
    STN_TRY(stn_stage_check_idle(stage, "tick"));
    stn_stage_sweep_rigs(stage);
    stn_hooks_tick_starts(&stage->hooks);
    stage->depth++;
    report_tick(stage, STANCE_REPORT_TICK_BEGINS);
    take_mail(stage, mail);
    settle_and_prune(stage);

    stn_stage_look(stage);
    stage->ticking = true;
    post_what_waited(stage);
    stn_crowd_options options = {stage->desc.simd, &stage->desc.tasks, stage->desc.batches_anywhere,
                                 &stage->changes};
    for (uint32_t rank = 0; rank < stage->world.order_count; rank++)
        stn_crowd_tick(stn_stage_group_at(stage, rank)->store, &options);
    advance_and_strike(stage);
    stn_stage_find_overlaps(stage);
    settle_and_prune(stage);
    check_stage_invariants(stage);
    report_tick(stage, STANCE_REPORT_TICK_ENDS);
    stn_stage_settle(stage);
    stage->ticking = stage->sight_is_fresh = false;

    stage->depth--;
    stage->world.ticks++;
    stn_hooks_tick_ended(&stage->hooks);
    return stn_ok();
}
