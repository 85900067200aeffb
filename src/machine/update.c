/* The order of one update, which is the same for a lone machine and for one in a crowd. */
#include "machine/update.h"

#include "base/number.h"
#include "machine/change.h"
#include "machine/clock.h"
#include "machine/deciding.h"
#include "machine/events.h"
#include "machine/locks.h"
#include "machine/observe.h"
#include "machine/queue.h"
#include "machine/rules.h"
#include "machine/statements.h"

#include <math.h>

static double scaled_step(const stn_frame *frame) {
    return stn_store_scaled_step(frame->store, frame->row);
}

static void try_queue_in(stn_frame *frame, stance_queue_phase phase) {
    const stn_row *row = stn_frame_row(frame);
    if (stn_row_has(row, STN_ENTRY_QUEUE) && stn_row_queue_phase(row) == phase &&
        !stn_frame_is_paused(frame) && !frame->is.halted) {
        stn_try_queue(frame);
        stn_settle(frame);
    }
}

static void poll_and_settle(stn_frame *frame, stn_poll_kind kind, uint32_t tried) {
    if (!frame->is.halted && !stn_frame_is_paused(frame) && stn_poll_rules(frame, kind, tried))
        stn_settle(frame);
}

/* The queue and the posted events. Returns how far the early rules have got among them. */
static STN_NOINLINE uint32_t take_what_waits(stn_frame *frame, bool calm) {
    stn_entry *queued = stn_entry_first(frame->store, frame->row, STN_ENTRY_QUEUE);
    if (queued)
        queued->flags |= STN_ENTRY_CURRENT;
    stn_mark_due_events(frame);
    stn_settle(frame);
    try_queue_in(frame, STANCE_QUEUE_BEFORE_UPDATE);
    /* An event that a hook has heard must not then lose to an early rule. */
    bool races = !frame->store->chart->event_hook;
    stn_race race = {.moves = frame->is.moves, .tried = races ? 0 : UINT32_MAX, .calm = calm};
    stn_deliver_posted(frame, STN_ENTRY_CURRENT, &race);
    if (frame->is.moves != race.moves)
        return UINT32_MAX;
    return races ? race.tried : 0;
}

void stn_update_age_parts(stn_frame *frame) {
    double seconds = scaled_step(frame);
    if (stn_frame_row(frame)->flags & STN_ROW_OWN_CLOCK)
        stn_advance_clocks(frame->store, frame->row, seconds);
    if (stn_row_has(stn_frame_row(frame), STN_ENTRY_EVENT))
        stn_count_down_events(frame->store, frame->row, seconds);
    if (stn_row_has(stn_frame_row(frame), STN_ENTRY_LOCK))
        stn_release_timed_locks(frame);
    if (!(stn_frame_row(frame)->flags & STN_ROW_COUNTING))
        return;
    stn_count_down_cooldowns(frame->store, frame->row, seconds);
    stn_entry *age = stn_entry_first(frame->store, frame->row, STN_ENTRY_AGE);
    if (age) {
        age->time += seconds;
        age->count += age->count < UINT32_MAX;
    }
}

STN_INLINE void run_first_half(stn_frame *frame, bool calm) {
    stn_store *store = frame->store;
    if (STN_UNLIKELY(stn_row_has(stn_frame_row(frame), STN_ENTRY_FREEZE)))
        stn_step_freeze(frame);
    uint32_t flags = stn_frame_row(frame)->flags;
    if (flags & STN_ROW_PAUSED)
        return;
    uint32_t tried = 0;
    if (flags & STN_ROW_WAITING)
        tried = take_what_waits(frame, calm);
    if ((store->chart->features & STN_HAS_EARLY_RULES) && tried != UINT32_MAX)
        poll_and_settle(frame, STN_POLL_EARLY, tried);
    stn_let_time_rise(frame);
}

void stn_update_early(stn_frame *frame) {
    run_first_half(frame, false);
}

void stn_update_early_calmly(stn_frame *frame) {
    run_first_half(frame, true);
}

static void age_queue(stn_frame *frame) {
    stn_entry *queued = stn_entry_first(frame->store, frame->row, STN_ENTRY_QUEUE);
    if (!queued || !(queued->flags & STN_ENTRY_CURRENT))
        return;
    queued->flags &= (uint16_t)~STN_ENTRY_CURRENT;
    stn_entry_count_down(queued, scaled_step(frame));
    if (stn_entry_has_run_out(queued))
        stn_dequeue(frame, "expired");
}

void stn_update_finish(stn_frame *frame, uint8_t moves) {
    const stance_chart *chart = frame->store->chart;
    try_queue_in(frame, STANCE_QUEUE_AFTER_UPDATE);
    if ((chart->features & STN_HAS_LATE_RULES) && frame->is.moves == moves) {
        stn_deliver_posted(frame, STN_ENTRY_LATE, NULL);
        if (frame->is.moves == moves)
            poll_and_settle(frame, STN_POLL_LATE, 0);
    }
    age_queue(frame);
}

void stn_update_late(stn_frame *frame) {
    if (stn_frame_is_paused(frame))
        return;
    uint8_t moves = frame->is.moves;
    if (frame->store->chart->features & STN_HAS_UPDATES)
        stn_update_states(frame, scaled_step(frame));
    stn_update_finish(frame, moves);
}

static void run_batches_of_one(stn_frame *frame) {
    /* On a stage the two halves of this update are separate calls, each with its own budget. */
    frame->is = (struct stn_frame_counts){.failure = frame->is.failure};
    stance_batch batch = {&frame->row, 1, scaled_step(frame), frame->store};
    for (uint32_t slot = 0; slot < frame->store->width; slot++) {
        const stn_state *state = stn_state_due_an_update(frame, slot);
        if (state && state->batch_update) {
            state->batch_update(&batch, state->data);
            stn_settle(frame);
        }
    }
}

static stance_result check_update(stance_machine *machine, double seconds) {
    stn_store *store = stn_machine_store(machine);
    if (stn_store_is_busy(store, stn_machine_row(machine)))
        return stn_machine_fault(machine, STANCE_REENTRANT,
                                 "a machine cannot be updated from one of its own callbacks");
    if (store->host)
        return stn_machine_fault(machine, STANCE_BAD_ARGUMENT,
                                 "a target's machine is updated by its stage alone");
    if (!(seconds >= 0) || !isfinite(seconds))
        return stn_machine_fault(machine, STANCE_BAD_ARGUMENT,
                                 "the time step must be finite and not negative, but is %s",
                                 stn_number_text(seconds).text);
    /* The outermost state has been active longest. */
    stn_clock longest = stn_store_row(store, 0)->slots[0].state ? store->clocks[0] : (stn_clock){0};
    stn_clock_add(&longest, seconds * stn_store_scale(store, 0));
    if (!isfinite(longest.seconds))
        return stn_machine_fault(machine, STANCE_BAD_ARGUMENT,
                                 "a time step of %s would overflow the state time",
                                 stn_number_text(seconds).text);
    return stn_ok();
}

stance_result stn_update_lone(stance_machine *machine, double seconds) {
    if (!machine)
        return stn_null_machine();
    STN_TRY(check_update(machine, seconds));
    stn_store *store = stn_machine_store(machine);
    if (store->observer_count > 0 && !stn_store_allows_update(store))
        return stn_accept(STANCE_DEFERRED);
    if (store->mailboxes)
        stn_store_deliver_mail(store);
    stn_frame frame;
    stn_frame_open(&frame, store, 0, machine);
    store->step = seconds;
    stn_update_early(&frame);
    store->risen = 0;
    store->ticks++;
    if (store->chart->features & STN_HAS_BATCHES)
        run_batches_of_one(&frame);
    stn_update_late(&frame);
    stance_result result = stn_frame_close(&frame, stn_ok());
    if (store->observer_count > 0)
        stn_store_pulse(store, STN_PULSE_UPDATED);
    return result;
}

static stn_value *batch_column(const stance_batch *batch, stance_variable_id variable,
                               bool integer) {
    const stn_store *store = batch ? batch->internal : NULL;
    if (store && variable - 1 < store->chart->variable_count &&
        store->chart->variables[variable - 1].integer == integer &&
        !store->chart->variables[variable - 1].shared)
        return stn_store_column(store, variable);
    stn_set_error("the batch has no %s variable number %u", integer ? "integer" : "float",
                  (unsigned)variable);
    return NULL;
}

float *stance_batch_floats(const stance_batch *batch, stance_variable_id variable) {
    return (float *)batch_column(batch, variable, false);
}

int32_t *stance_batch_integers(const stance_batch *batch, stance_variable_id variable) {
    return (int32_t *)batch_column(batch, variable, true);
}

stance_machine *stance_batch_machine(const stance_batch *batch, size_t index) {
    return batch && index < batch->count ? stn_store_machine(batch->internal, batch->rows[index])
                                         : NULL;
}
