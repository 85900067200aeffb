/* One traced machine: its coming and going, and what is looked at as each frame ends. */
#include "trace/targets.h"

#include "explain/ask.h"
#include "machine/store/entries.h"
#include "stage/tick/host.h"
#include "trace/charts.h"
#include "trace/clips.h"
#include "trace/notices.h"
#include "trace/output.h"
#include "trace/probes.h"
#include "trace/stage.h"

#include <math.h>
#include <string.h>

/* A large stage passes its records on during a tick too, to keep few in memory. */
enum { TRACE_SEND_BYTES = 1 << 16 };

void stn_traced_target_put(stn_traced_target *traced, stn_trace_kind kind,
                           const stn_trace_field *fields) {
    stance_trace *trace = traced->group->trace;
    if (trace->selected != traced) {
        if (stn_trace_writer(trace)->size > TRACE_SEND_BYTES)
            stn_trace_send(trace);
        STN_TRACE_PUT(trace, STN_TRACE_SELECT, {traced->number});
        trace->selected = traced;
        trace->frame_has_records = true;
    }
    stn_trace_write_record(stn_trace_writer(trace), kind, fields);
}

void stn_traced_target_mark(stn_traced_target *traced, const char *lane, const char *text,
                            stance_target other) {
    STN_TRACED_TARGET_PUT(traced, STN_TRACE_MARK, {.text = lane}, {.text = text},
                          {.integer = other});
}

/* No value has these bits, so the next to be read is written. */
#define GAUGE_UNREAD UINT64_MAX

static void write_gauge_words(stn_traced_target *traced, uint32_t index, double value) {
    const stn_traced_group *group = traced->group;
    const stn_gauge *gauge = &group->gauges[index];
    stn_node variable = {.id = index + 1};
    const stn_node *node = gauge->kind == STN_GAUGE_VARIABLE ? &variable : gauge->node;
    stn_shown_value room;
    const char *words = node ? stn_gauge_words(stn_store_machine(group->store, traced->row),
                                               gauge->kind, node, value, &room)
                             : NULL;
    if (words)
        STN_TRACED_TARGET_PUT(traced, STN_TRACE_WORDS, {traced->turn}, {index}, {.text = words});
}

void stn_traced_target_read_gauge(stn_traced_target *traced, uint32_t gauge, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    traced->readings[gauge].asked = true;
    if (traced->readings[gauge].bits == bits)
        return;
    traced->readings[gauge].bits = bits;
    if (fabs(value) < 0x1p52 && value == (double)(int64_t)value)
        STN_TRACED_TARGET_PUT(traced, STN_TRACE_INTEGER, {traced->turn}, {gauge},
                              {.integer = (int64_t)value});
    else
        STN_TRACED_TARGET_PUT(traced, STN_TRACE_REAL, {traced->turn}, {gauge}, {.real = value});
    write_gauge_words(traced, gauge, value);
}

void stn_traced_target_read_variables(stn_traced_target *traced) {
    const stn_store *store = traced->group->store;
    for (uint32_t i = 0; i < store->chart->variable_count; i++)
        stn_traced_target_read_gauge(traced, i, stn_store_get(store, traced->row, i + 1));
}

/* A word's value is known only on the ticks when a condition asks for it. */
static void forget_unasked_gauges(stn_traced_target *traced) {
    const stn_traced_group *group = traced->group;
    for (uint32_t i = group->chart->variable_count; i < group->gauge_count; i++) {
        stn_reading *reading = &traced->readings[i];
        if (!reading->asked && reading->bits != GAUGE_UNREAD) {
            STN_TRACED_TARGET_PUT(traced, STN_TRACE_UNREAD, {i});
            reading->bits = GAUGE_UNREAD;
        }
        reading->asked = false;
    }
}

/* True if it is not where a reader would put it, as when the target was frozen. */
static bool follow_target_clock(stn_traced_target *traced, double step) {
    const stn_store *store = traced->group->store;
    bool runs = step >= 0 && !traced->paused;
    double seconds = traced->seconds + (runs ? step * traced->scale : 0);
    uint32_t updates = traced->updates + runs;
    traced->seconds = stn_store_seconds(store, traced->row, 0);
    traced->updates = stn_store_updates(store, traced->row, 0);
    bool began_now = traced->entered && traced->updates <= 1;
    return !began_now && (traced->updates != updates || fabs(traced->seconds - seconds) > 1e-6);
}

/* True if it has changed. */
static bool follow_target_pace(stn_traced_target *traced) {
    const stn_store *store = traced->group->store;
    const stn_row *row = stn_store_row(store, traced->row);
    bool paused = stn_store_is_paused(store, traced->row);
    double scale = stn_row_has(row, STN_ENTRY_SCALE) ? stn_store_scale(store, traced->row) : 1;
    if (paused == traced->paused && scale == traced->scale)
        return false;
    traced->paused = paused;
    traced->scale = scale;
    STN_TRACED_TARGET_PUT(traced, STN_TRACE_PACE, {.real = scale}, {paused});
    return true;
}

static void write_target_clocks(stn_traced_target *traced, stn_trace_kind kind,
                                uint32_t most_updates) {
    const stn_store *store = traced->group->store;
    for (uint32_t slot = 0; slot < store->width; slot++) {
        stance_state_id state = stn_store_row(store, traced->row)->slots[slot].state;
        uint32_t updates = state ? stn_store_updates(store, traced->row, slot) : 0;
        if (state && updates <= most_updates)
            STN_TRACED_TARGET_PUT(traced, kind, {state}, {updates},
                                  {.real = stn_store_seconds(store, traced->row, slot)});
    }
}

static void write_target_identity(stn_traced_target *traced) {
    stance_trace *trace = traced->group->trace;
    const stn_traced_group *group = traced->group;
    stn_shown_value room;
    const char *name = group->name ? group->name : group->chart->name;
    if (trace->stage)
        name = stn_show_target(trace->stage, traced->target, &room);
    STN_TRACE_PUT(trace, STN_TRACE_TARGET, {traced->number},
                  {.integer = trace->stage ? traced->target : group->handle}, {group->number},
                  {.text = *name ? name : "Machine"});
    trace->selected = traced;
    trace->frame_has_records = true;
}

void stn_traced_target_introduce(stn_traced_target *traced) {
    stn_traced_group *group = traced->group;
    const stn_store *store = group->store;
    traced->turn = traced->tried = traced->trial_count = 0;
    traced->fade_count = traced->fact_count = 0;
    traced->trials_differ = traced->paused = false;
    traced->scale = 1;
    for (uint32_t i = 0; i < group->gauge_count; i++)
        traced->readings[i] = (stn_reading){.bits = GAUGE_UNREAD};

    stn_traced_group_present(group);
    write_target_identity(traced);
    follow_target_pace(traced);
    follow_target_clock(traced, -1);
    write_target_clocks(traced, STN_TRACE_ACTIVE, UINT32_MAX);
    STN_EACH_ENTRY(lock, store, traced->row, STN_ENTRY_LOCK)
        STN_TRACED_TARGET_PUT(traced, STN_TRACE_LOCKED, {lock->state},
                              {.text = stn_entry_name(store, lock)});
    STN_EACH_ENTRY(request, store, traced->row, STN_ENTRY_QUEUE)
        STN_TRACED_TARGET_PUT(traced, STN_TRACE_QUEUED, {request->state}, {0});
    stn_traced_target_read_variables(traced);
    if (group->trace->stage)
        stn_traced_target_introduce_on_stage(traced);
    stn_traced_target_put(traced, STN_TRACE_INTRODUCED, NULL);
}

/* Numbers are used again, so that they stay short. There is always room to give one back. */
static bool take_target_number(stance_trace *trace, uint32_t *number) {
    if (!stn_reserve(&trace->allocator, &trace->spare_numbers, &trace->spare_capacity,
                     (size_t)trace->target_numbers + 1, sizeof *number))
        return false;
    *number =
        trace->spare_count ? trace->spare_numbers[--trace->spare_count] : trace->target_numbers++;
    return true;
}

static void make_target(stn_traced_group *group, uint32_t row) {
    stance_trace *trace = group->trace;
    if (trace->listener &&
        trace->target_numbers - trace->spare_count >= trace->listener->most_targets)
        return;
    stn_observer observer = stn_traced_group_observer(group, row);
    stn_traced_target *traced = NULL;
    uint32_t number;
    if (stn_reserve(&trace->allocator, &group->targets, &group->target_capacity, (size_t)row + 1,
                    sizeof(stn_traced_target *)) &&
        take_target_number(trace, &number))
        traced = stn_allocate(&trace->allocator, 1,
                              sizeof *traced + group->gauge_count * sizeof *traced->readings);
    if (!traced || (trace->chosen_only && !stn_store_add_observer(group->store, &observer))) {
        stn_release(&trace->allocator, traced);
        stn_trace_fail(trace, STANCE_OUT_OF_MEMORY);
        return;
    }
    traced->group = group;
    traced->row = row;
    traced->number = number;
    traced->target = trace->stage ? stn_store_row(group->store, row)->id : 0;
    group->targets[row] = traced;
    stn_traced_target_introduce(traced);
}

void stn_traced_target_free(stn_traced_target *traced) {
    stn_traced_group *group = traced->group;
    stance_trace *trace = group->trace;
    stn_observer observer = stn_traced_group_observer(group, traced->row);
    if (trace->chosen_only)
        stn_store_remove_observer(group->store, &observer);
    if (trace->selected == traced)
        trace->selected = NULL;
    trace->spare_numbers[trace->spare_count++] = traced->number;
    group->targets[traced->row] = NULL;
    stn_release(&trace->allocator, traced->trials);
    trace->posed_count -= traced->posed;
    stn_release(&trace->allocator, traced->facts);
    stn_release(&trace->allocator, traced->fades);
    stn_release(&trace->allocator, traced);
}

void stn_traced_target_retire(stn_traced_target *traced, stn_trace_parting parting) {
    stn_traced_target_write_trials(traced);
    STN_TRACED_TARGET_PUT(traced, STN_TRACE_GONE, {parting});
    stn_traced_target_free(traced);
}

static bool target_is_gone(const stn_traced_target *traced) {
    const stn_row *row = stn_store_row(traced->group->store, traced->row);
    return traced->target && (row->flags & STN_ROW_FREE || row->id != traced->target);
}

/* Its observer stays as it is, since the machine may be going through its observers. */
static void refit_target(stn_traced_target *traced) {
    stn_traced_group *group = traced->group;
    stance_trace *trace = group->trace;
    stn_traced_target *fitted = stn_allocate(
        &trace->allocator, 1, sizeof *traced + group->gauge_count * sizeof *traced->readings);
    if (!fitted) {
        stn_trace_fail(trace, STANCE_OUT_OF_MEMORY);
        return;
    }
    memcpy(fitted, traced, sizeof *traced);
    group->targets[traced->row] = fitted;
    stn_release(&trace->allocator, traced);
    stn_traced_target_introduce(fitted);
}

void stn_traced_group_keep_up(stn_traced_group *group) {
    const stance_chart *chart = group->store->chart;
    if (group->trace->failure || (group->chart == chart && group->revision == chart->revision))
        return;
    uint32_t number = group->number;
    if (!stn_traced_group_study(group))
        stn_trace_fail(group->trace, STANCE_OUT_OF_MEMORY);
    for (uint32_t row = 0; row < group->target_capacity && number != group->number; row++) {
        stn_traced_target *traced = group->trace->failure ? NULL : group->targets[row];
        if (traced && target_is_gone(traced))
            stn_traced_target_retire(traced, STN_TRACE_REMOVED);
        else if (traced)
            refit_target(traced);
    }
}

void stn_traced_group_add_traced_target(stn_traced_group *group, uint32_t row) {
    if (!group)
        return;
    if (row < group->target_capacity && group->targets[row])
        stn_traced_target_retire(group->targets[row], STN_TRACE_REMOVED);
    stn_traced_group_keep_up(group);
    if (!group->trace->failure)
        make_target(group, row);
}

void stn_traced_target_write_trials(stn_traced_target *traced) {
    if (traced->trials_differ || traced->tried != traced->trial_count) {
        stn_writer *list = &traced->group->trace->scratch;
        list->size = 0;
        for (uint32_t i = 0; i < traced->tried; i++) {
            stn_write_uint(list, traced->trials[i].rule);
            stn_write_uint(list, traced->trials[i].source);
            stn_write_uint(list, traced->trials[i].outcome);
        }
        if (list->failed)
            stn_trace_fail(traced->group->trace, STANCE_OUT_OF_MEMORY);
        STN_TRACED_TARGET_PUT(traced, STN_TRACE_VERDICTS, {.block = {list->bytes, list->size}});
    }
    traced->trial_count = traced->tried;
    traced->turn = traced->tried = 0;
    traced->trials_differ = false;
}

void stn_traced_target_end_frame(stn_traced_target *traced, double step) {
    bool ticked = step >= 0;
    if (target_is_gone(traced)) {
        stn_traced_target_retire(traced, STN_TRACE_REMOVED);
        return;
    }
    stn_traced_target_read_variables(traced);
    stn_traced_target_write_trials(traced);
    if (ticked)
        forget_unasked_gauges(traced);
    bool strayed = follow_target_clock(traced, step);
    /* A reader takes it that a state entered in a tick has had that tick's update. */
    if (follow_target_pace(traced) || strayed)
        write_target_clocks(traced, STN_TRACE_CLOCK, UINT32_MAX);
    else if (traced->entered && ticked)
        write_target_clocks(traced, STN_TRACE_CLOCK, 0);
    traced->entered = false;
    if (traced->target)
        stn_traced_target_follow_clips(traced);
    stn_traced_target_probe(traced);
}
