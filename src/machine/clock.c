/* State time. A row on the stage's clock keeps only its tick of entry. A lone, paused or scaled one
 * sums its own steps exactly, so both read the same to the bit. */
#include "machine/clock.h"

#include "machine/observe.h"

#include <float.h>

double stn_store_scale(const stn_store *store, uint32_t row) {
    const stn_entry *entry = stn_entry_first(store, row, STN_ENTRY_SCALE);
    return entry ? entry->time : 1;
}

/* A lone update that overflows the clock is refused. A tick cannot be, so its step is capped. */
double stn_store_scaled_step(const stn_store *store, uint32_t row) {
    double seconds = store->step * stn_store_scale(store, row);
    return store->host && seconds > FLT_MAX ? FLT_MAX : seconds;
}

bool stn_store_need_clocks(stn_store *store) {
    if (!store->clocks)
        store->clocks = stn_allocate(&store->allocator, (size_t)store->capacity * store->width,
                                     sizeof *store->clocks);
    return store->clocks != NULL;
}

static bool take_own_clock(stn_store *store, uint32_t row) {
    stn_row *record = stn_store_row(store, row);
    if (record->flags & STN_ROW_OWN_CLOCK)
        return true;
    if (!stn_store_need_clocks(store))
        return false;
    for (uint32_t slot = 0; slot < store->width; slot++) {
        uint32_t updates = stn_store_updates(store, row, slot);
        stn_store_clocks(store, row)[slot] =
            (stn_clock){.seconds = updates * store->step, .updates = updates};
    }
    record->flags |= STN_ROW_OWN_CLOCK;
    return true;
}

/* Lets the row back into the fast scan once its time is a whole number of ticks again. */
static void rejoin_stage_clock(stn_store *store, uint32_t row) {
    stn_row *record = stn_store_row(store, row);
    const stn_clock *clocks = stn_store_clocks(store, row);
    if (stn_row_has(record, STN_ENTRY_SCALE) || (record->flags & STN_ROW_PAUSED))
        return;
    for (uint32_t slot = 0; slot < store->width; slot++) {
        double error = clocks[slot].seconds - clocks[slot].updates * store->step;
        if (record->slots[slot].state && (error > 1e-9 || error < -1e-9))
            return;
    }
    for (uint32_t slot = 0; slot < store->width; slot++)
        record->slots[slot].entered = stn_store_now(store, row) - clocks[slot].updates;
    record->flags &= ~(uint32_t)STN_ROW_OWN_CLOCK;
}

void stn_advance_clocks(stn_store *store, uint32_t row, double seconds) {
    const stn_row *record = stn_store_row(store, row);
    stn_clock *clocks = stn_store_clocks(store, row);
    for (uint32_t slot = 0; slot < store->width; slot++) {
        if (record->slots[slot].state) {
            stn_clock_add(&clocks[slot], seconds);
            clocks[slot].updates += clocks[slot].updates < UINT32_MAX;
        }
    }
    if (store->host)
        rejoin_stage_clock(store, row);
}

stance_result stn_set_time_scale(stn_frame *frame, double scale) {
    stn_store *store = frame->store;
    stn_entry *entry = stn_entry_first(store, frame->row, STN_ENTRY_SCALE);
    if (scale == 1) {
        stn_entry_remove_all(store, frame->row, STN_ENTRY_SCALE);
        return stn_ok();
    }
    if (!entry && take_own_clock(store, frame->row))
        entry = stn_entry_add(store, frame->row, &(stn_entry){.kind = STN_ENTRY_SCALE});
    if (!entry)
        return stn_out_of_memory();
    entry->time = scale + 0; /* makes a negative zero plain */
    return stn_ok();
}

/* A freeze holds its row as a pause does, so that all that waits for the one waits for the other.
 */
static bool hold_row(stn_frame *frame, bool held) {
    if (held && !take_own_clock(frame->store, frame->row))
        return false;
    stn_row *row = stn_frame_row(frame);
    row->flags = (row->flags & ~(uint32_t)STN_ROW_PAUSED) | (held ? STN_ROW_PAUSED : 0U);
    return true;
}

stance_result stn_set_paused(stn_frame *frame, bool paused) {
    stn_entry *freeze = stn_entry_first(frame->store, frame->row, STN_ENTRY_FREEZE);
    if (!hold_row(frame, paused || (freeze && (freeze->flags & STN_ENTRY_CURRENT))))
        return stn_out_of_memory();
    if (freeze)
        freeze->flags =
            (uint16_t)((freeze->flags & ~STN_ENTRY_PAUSED) | (paused ? STN_ENTRY_PAUSED : 0));
    return stn_ok();
}

static bool freeze_is_over(const stn_entry *freeze) {
    return freeze->time <= STN_TIME_SLACK && freeze->count == 0;
}

stance_result stn_freeze(stn_frame *frame, stn_duration duration) {
    stn_entry asked = {.kind = STN_ENTRY_FREEZE,
                       .flags = STN_ENTRY_TIMED | STN_ENTRY_COUNTED,
                       .time = duration.seconds,
                       .count = duration.updates};
    stn_entry *freeze = stn_entry_first(frame->store, frame->row, STN_ENTRY_FREEZE);
    if (freeze) {
        freeze->time = fmax(freeze->time, asked.time);
        freeze->count = freeze->count > asked.count ? freeze->count : asked.count;
        return stn_ok();
    }
    if (stn_frame_is_paused(frame))
        asked.flags |= STN_ENTRY_PAUSED;
    if (freeze_is_over(&asked))
        return stn_ok();
    return stn_store_need_clocks(frame->store) && stn_entry_add(frame->store, frame->row, &asked)
               ? stn_ok()
               : stn_out_of_memory();
}

void stn_step_freeze(stn_frame *frame) {
    stn_entry *freeze = stn_entry_first(frame->store, frame->row, STN_ENTRY_FREEZE);
    if (freeze->flags & STN_ENTRY_PAUSED)
        return;
    bool goes_on = !freeze_is_over(freeze);
    if (!hold_row(frame, goes_on))
        stn_frame_fail(frame, STANCE_OUT_OF_MEMORY);
    freeze->flags |= STN_ENTRY_CURRENT;
    stn_entry_count_down(freeze, frame->store->step);
    if (!goes_on)
        stn_entry_remove(frame->store, frame->row, freeze);
}
